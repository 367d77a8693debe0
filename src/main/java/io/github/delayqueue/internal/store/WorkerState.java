package io.github.delayqueue.internal.store;

/**
 * What a worker says of itself. A later release may add words before the process, which comes last.
 *
 * @param process as {@code pid@host}
 */
public record WorkerState(
    String version,
    boolean isTaskWorker,
    int threads,
    int busy,
    long lingerMillis,
    boolean isBreakerOpen,
    String process) {
  /** Bounds the memory that the reports take in Redis. */
  private static final int LONGEST_PROCESS = 72;

  public static WorkerState parse(String text) {
    String[] words = text.split(" ", -1);
    return new WorkerState(
        words[0],
        words[1].equals("task"),
        Integer.parseInt(words[2]),
        Integer.parseInt(words[3]),
        Long.parseLong(words[4]),
        words[5].equals("open"),
        words[words.length - 1]);
  }

  public String text() {
    return String.join(
        " ",
        version,
        isTaskWorker ? "task" : "batch",
        Integer.toString(threads),
        Integer.toString(busy),
        Long.toString(lingerMillis),
        isBreakerOpen ? "open" : "closed",
        process.substring(0, Math.min(process.length(), LONGEST_PROCESS)).replace(' ', '_'));
  }
}
