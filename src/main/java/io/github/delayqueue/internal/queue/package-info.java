/** What producers and consumers share: shards, fan-out, and reading and controlling a queue. */
@NullMarked
package io.github.delayqueue.internal.queue;

import org.jspecify.annotations.NullMarked;
