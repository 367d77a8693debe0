/** A fleet of vehicles whose position reports reach a database through the queue. */
@NullMarked
package io.github.delayqueue.demo;

import org.jspecify.annotations.NullMarked;
