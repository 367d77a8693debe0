/** The way of a claim or a poll: waiting for a turn, looking at the shards, and settling. */
@NullMarked
package io.github.delayqueue.internal.consume;

import org.jspecify.annotations.NullMarked;
