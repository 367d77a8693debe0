/** Metrics for Micrometer, which only this package needs on the class path. */
@NullMarked
package io.github.delayqueue.micrometer;

import org.jspecify.annotations.NullMarked;
