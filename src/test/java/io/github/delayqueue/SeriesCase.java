package io.github.delayqueue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.internal.queue.Shards;
import io.github.delayqueue.internal.store.Keys;
import io.github.delayqueue.support.Contract;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** A daily series of the id "a", whose runs a test hands to a worker one step at a time. */
abstract class SeriesCase extends Contract {
  static final Duration DAY = Duration.ofDays(1);
  static final Instant TOMORROW = START.plus(DAY);
  static final Function<Message, Optional<Instant>> DAILY =
      run -> Optional.of(run.firstDueAt().plus(DAY));
  static final TaskHandler SUCCEEDS = run -> {};
  static final TaskHandler DIES =
      run -> {
        throw new PermanentFailureException(null);
      };

  /** Two attempts, an hour apart. */
  DelayQueue.Builder settings() {
    return stepped().maxPollInterval(Duration.ofMillis(10)).retry(RetryPolicy.steps(HOUR));
  }

  /** Its first run has ended in this way, and the next one is due tomorrow. */
  DelayQueue series(DelayQueue.Builder builder, TaskHandler firstRun) {
    DelayQueue queue = open(builder);
    queue.add(item("a", "digest").withVersion(1));
    work(queue, firstRun, DAILY);
    assertNextRun(queue, TOMORROW);
    return queue;
  }

  /** Runs a worker until nothing is due, and returns what its handler got. */
  static List<Message> work(
      DelayQueue queue, TaskHandler handler, Function<Message, Optional<Instant>> next) {
    List<Message> runs = new CopyOnWriteArrayList<>();
    Worker worker =
        queue
            .taskWorker(
                run -> {
                  runs.add(run);
                  handler.handle(run);
                })
            .recur(next)
            .start();
    eventually().until(() -> isIdle(queue));
    worker.close();
    return runs;
  }

  /** A claim counts as in flight before its id stops being due, so these reads miss nothing. */
  private static boolean isIdle(DelayQueue queue) {
    return queue.peekBatch().isEmpty() && queue.sizeInFlight() == 0 && queue.peekBatch().isEmpty();
  }

  static List<Message> work(DelayQueue queue) {
    return work(queue, SUCCEEDS, DAILY);
  }

  static void assertNextRun(DelayQueue queue, Instant due) {
    assertThat(queue.find("a").orElseThrow())
        .extracting(Message::dueAt, Message::firstDueAt, Message::attempt)
        .containsExactly(due, due, 1);
  }

  /** Only a marked next run stays where it is. */
  static void assertRunNowIsExtra(DelayQueue queue, Instant next) {
    assertThat(queue.runNow("a")).isTrue();
    assertThat(work(queue)).hasSize(1);
    assertNextRun(queue, next);
  }

  void assertNothingIsLeft(DelayQueue queue) {
    assertThat(queue.latest("a")).isEmpty();
    assertThat(List.of("notes", "stopped", "waiting", "flight", "leases", "payloads", "marks"))
        .noneMatch(this::exists);
  }

  private boolean exists(String suffix) {
    int shard = Shards.shardOf("a".getBytes(UTF_8), topology().shards);
    return redis()
        .exists(Keys.ofShard(name, shard, topology().shards).lock().replaceFirst("lock$", suffix));
  }
}
