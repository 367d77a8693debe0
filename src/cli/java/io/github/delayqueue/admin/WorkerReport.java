package io.github.delayqueue.admin;

import io.github.delayqueue.internal.store.Table;
import io.github.delayqueue.internal.store.WorkerState;
import java.time.Duration;

/**
 * What a running worker last said of itself.
 *
 * @param version the release of its library
 * @param age the time since it said so
 */
public record WorkerReport(
    Holder process,
    String version,
    boolean isTaskWorker,
    int threads,
    int busy,
    Duration linger,
    boolean isBreakerOpen,
    Duration age) {
  static WorkerReport of(Table row) {
    WorkerState state = WorkerState.parse(row.text("state"));
    return new WorkerReport(
        Holder.parse(state.process()),
        state.version(),
        state.isTaskWorker(),
        state.threads(),
        state.busy(),
        Duration.ofMillis(state.lingerMillis()),
        state.isBreakerOpen(),
        Duration.ofMillis(Math.max(0, row.number("age"))));
  }
}
