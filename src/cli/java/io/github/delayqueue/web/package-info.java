/**
 * The dashboard. It parses requests, and shows the records of the package admin. These classes are
 * not released.
 *
 * <p>A request passes the {@code Guard}, and the {@code Router} gives it to a page. A page asks its
 * {@code Visit} for what it shows, and returns records for the template of its name. No request's
 * thread talks to Redis: {@code Readings} reads, and {@code Changes} writes.
 */
@NullMarked
package io.github.delayqueue.web;

import org.jspecify.annotations.NullMarked;
