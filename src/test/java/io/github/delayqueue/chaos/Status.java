package io.github.delayqueue.chaos;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A process's running counts, which it prints as a line so that the parent can watch it. */
final class Status {
  enum Count {
    ACKNOWLEDGED_ADDS,
    HANDLED_BATCHES,
    HANDLED_TASKS,
    HANDLED_JOBS,
    OPENED_BREAKERS,
    CLOSED_BREAKERS,
    /** The last token of a task that failed in an outage, beside another call of its worker. */
    TASKS_CLAIMED_UP_TO,
    /** The same for a job. */
    JOBS_CLAIMED_UP_TO,
    /** A time. Every call of the queue that began before it has ended, and so has its future. */
    CALLS_ENDED_UP_TO
  }

  private final AtomicLongArray counts = new AtomicLongArray(Count.values().length);
  private final List<Long> openCalls = new ArrayList<>();

  static long read(String line, Count count) {
    return Arrays.stream(line.split(" ", -1)).mapToLong(Long::parseLong).toArray()[place(count)];
  }

  void add(Count count, long more) {
    counts.addAndGet(place(count), more);
  }

  void raise(Count count, long value) {
    counts.accumulateAndGet(place(count), value, Math::max);
  }

  /** Returns the step that ends the call. */
  synchronized Runnable beginCall() {
    Long began = Journal.now();
    openCalls.add(began);
    return () -> endCall(began);
  }

  private synchronized void endCall(Long began) {
    openCalls.remove(began);
  }

  synchronized String line() {
    counts.set(
        place(Count.CALLS_ENDED_UP_TO), openCalls.isEmpty() ? Journal.now() : openCalls.get(0));
    return IntStream.range(0, counts.length())
        .mapToObj(i -> Long.toString(counts.get(i)))
        .collect(Collectors.joining(" "));
  }

  @SuppressWarnings("EnumOrdinal") // The writer and the reader have the same class.
  private static int place(Count count) {
    return count.ordinal();
  }
}
