/** A distributed, de-duplicating delay queue on Redis. */
@NullMarked
package io.github.delayqueue;

import org.jspecify.annotations.NullMarked;
