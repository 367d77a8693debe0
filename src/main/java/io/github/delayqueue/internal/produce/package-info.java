/** The way of an add: checks, merge windows, group commit, ordered writes, and the answers. */
@NullMarked
package io.github.delayqueue.internal.produce;

import org.jspecify.annotations.NullMarked;
