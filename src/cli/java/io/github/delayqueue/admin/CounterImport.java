package io.github.delayqueue.admin;

import io.github.delayqueue.QueueStats;

/**
 * Guards an import into a counter queue, where anything that is put twice counts twice. The queue
 * must be empty, and hands out nothing until the import is complete. An empty queue may also be one
 * that workers have drained, so it remembers that an import has begun, and then which file it took.
 */
public final class CounterImport {
  /** What to do about an import that has begun and not ended. */
  public static final String ADVICE =
      "An import that is not complete leaves a counter queue paused, so that nothing of it is counted. Do not resume the queue: delete it, and import the file again.";

  private static final String BEGUN = "begun";

  private final StoredQueue queue;
  private final String fileDigest;
  private final String lastMark;
  private final boolean wasPaused;

  /** Writes nothing yet. It refuses a queue in which the file could count twice. */
  public CounterImport(StoredQueue queue, String fileDigest) {
    this.queue = queue;
    this.fileDigest = fileDigest;
    lastMark = queue.overview().importMark();
    QueueStats stats = queue.api().stats();
    wasPaused = stats.isPaused();
    if (lastMark.equals(BEGUN)) {
      throw Failure.badInput("An import into " + queue + " is still running, or was cut off.")
          .followedBy(ADVICE);
    } else if (stats.pending() + stats.inFlight() + stats.dead() > 0) {
      throw Failure.badInput(
          "A counter queue must be empty for an import, or increments could count twice. But "
              + queue
              + " has "
              + Words.count(stats.pending() + stats.inFlight(), "id")
              + " and "
              + Words.count(stats.dead(), "dead letter")
              + ". Nothing was imported.");
    } else if (lastMark.equals(fileDigest)) {
      throw Failure.badInput(
          "This file has been imported into "
              + queue
              + " already, and its increments would count twice. Nothing was imported.");
    }
  }

  public void begin() {
    mark(lastMark, BEGUN);
    queue.api().pause();
  }

  /** Follows the last write. */
  public void complete() {
    mark(BEGUN, fileDigest);
  }

  /** Leaves the queue paused only if it was so before. */
  public void endPause() {
    if (!wasPaused) {
      queue.api().resume();
    }
  }

  private void mark(String expected, String mark) {
    if (!queue.shards.get(0).markImport(expected, mark)) {
      throw new Failure(
          Failure.Kind.FAILED, "Another process has imported into " + queue + ", or deleted it.");
    }
  }
}
