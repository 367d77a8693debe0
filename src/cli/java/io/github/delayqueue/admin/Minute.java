package io.github.delayqueue.admin;

import java.time.Instant;

/**
 * What all processes of a queue have counted in one minute. Each add is in one of the first three
 * counts.
 *
 * @param added the adds that made an id pending
 * @param merged the adds that joined a pending id
 * @param stale the adds that were ignored because of their version
 */
public record Minute(
    Instant start, long added, long merged, long stale, long acked, long retried, long died) {}
