package io.github.delayqueue.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.gson.JsonObject;
import io.github.delayqueue.DeadLetter;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Lease;
import io.github.delayqueue.Message;
import io.github.delayqueue.PermanentFailureException;
import io.github.delayqueue.RetryPolicy;
import io.github.delayqueue.SnoozeException;
import io.github.delayqueue.TaskHandler;
import io.github.delayqueue.Worker;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The tool runs, shows and carries a daily series of the id "a", whose version is remembered. */
class SeriesToolTest extends ToolCase {
  private static final Duration DAY = Duration.ofDays(1);

  /** The test's clock starts in the past, so that what is due by it is due for the tool too. */
  private static final Instant FIRST = Instant.parse("2020-01-01T00:00:00Z");

  private static final Instant SECOND_RUN = FIRST.plus(DAY);
  private static final TaskHandler SUCCEEDS = run -> {};
  private static final TaskHandler DIES =
      run -> {
        throw new PermanentFailureException(null);
      };

  enum Way {
    EXPORT,
    MOVE
  }

  private DelayQueue queue;

  @BeforeEach
  void openQueue() {
    clock.set(FIRST.toEpochMilli());
    queue = openAt(name, 1);
  }

  @Test
  void runMakesAPendingIdDueAndSaysWhyItCannot() throws Exception {
    DelayQueue live = open(realTime());
    live.add("a", LATER);
    assertThat(Tool.values(tool().json("run", name, "a"), "queue", "id", "due"))
        .containsExactly(name, "a", "true");
    claim(live);
    tool().run("run", name, "a").failsWith(5, "running already");
    tool().run("run", name, "b").failsWith(3, "\"b\" is neither");
    tool().run("run", name, "").failsWith(2, "empty");
  }

  @Test
  void runGivesASeriesAnExtraRunThatShowNames() {
    firstRun(SUCCEEDS);
    queue.reschedule("a", LATER);
    tool().out("run", name, "a");

    JsonObject shown = tool().json("show", name, "a");
    assertThat(Tool.values(shown.getAsJsonObject("waiting"), "extra", "payload"))
        .containsExactly("true", "digest");
    assertThat(Tool.values(shown.getAsJsonObject("pending"), "recurs", "dueAt"))
        .containsExactly("true", LATER.toString());
    assertThat(tool().out("show", name, "a")).contains("an extra run", "the next run");
  }

  @Test
  void aSeriesWhoseWorkerClosedDuringItsSecondRunSurvivesExportClearAndImport() throws Exception {
    firstRun(SUCCEEDS);
    advance(DAY);
    CountDownLatch started = new CountDownLatch(1);
    Worker worker =
        queue
            .taskWorker(
                run -> {
                  started.countDown();
                  new CountDownLatch(1).await();
                })
            .recur(SeriesToolTest::daily)
            .start();
    started.await();
    worker.close(NOW);
    eventually().until(() -> queue.contains("a"));

    String export = tool().out("export", name);
    queue.clear();
    assertThat(Tool.values(tool().typing(export).json("import", name, "-"), "added", "stale"))
        .containsExactly("1", "0");

    assertThat(work(queue, SUCCEEDS, SeriesToolTest::daily)).hasSize(1);
    assertThat(dueOf(queue)).isEqualTo(SECOND_RUN.plus(DAY));
  }

  @ParameterizedTest
  @EnumSource
  void theNextRunStaysTheNextRun(Way way) {
    firstRun(SUCCEEDS);
    DelayQueue copy = carry(way, "\"recurs\":true");
    copy.runNow("a");
    assertOneExtraRun(copy, SECOND_RUN);
  }

  @ParameterizedTest
  @EnumSource
  void aRetriedRunStaysInItsSeries(Way way) throws Exception {
    firstRun(SUCCEEDS);
    advance(DAY);
    claim(queue).retry(NOW);
    assertDiesAsARunOfTheSeries(carry(way, "\"series\":true"));
  }

  @ParameterizedTest
  @EnumSource
  void aWaitingAttemptStaysInItsSeries(Way way) throws Exception {
    firstRun(SUCCEEDS);
    advance(DAY);
    Lease lease = claim(queue);
    queue.add("a", LATER);
    lease.release();

    DelayQueue copy = carry(way, "\"series\":true");
    copy.runNow("a");
    assertThat(dueOf(copy)).isEqualTo(LATER);
    assertDiesAsARunOfTheSeries(copy);
  }

  @ParameterizedTest
  @EnumSource
  void anExtraRunKeepsItsOwnTriesBesideTheNextRun(Way way) throws Exception {
    firstRun(SUCCEEDS);
    queue.runNow("a");
    claim(queue).retry(HOUR);
    advance(HOUR);

    DelayQueue copy = carry(way, "\"extra\":true");
    assertThat(assertOneExtraRun(copy, SECOND_RUN))
        .extracting(Message::attempt, Message::firstDueAt, Message::text)
        .containsExactly(2, FIRST, "digest");
  }

  @ParameterizedTest
  @EnumSource
  void anExtraRunRevivesNoCancelledSeries(Way way) {
    firstRun(DIES);
    queue.cancel("a");
    queue.deadLetters().redriveAll();

    DelayQueue copy = carry(way, "\"extra\":true");
    assertThat(work(copy, SUCCEEDS, SeriesToolTest::daily)).hasSize(1);
    assertThat(copy.latest("a")).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aLetterOfASeriesRevivesNoCancelledSeries(Way way) {
    firstRun(DIES);
    queue.cancel("a");

    DelayQueue copy = carry(way, "\"series\":true");
    assertThat(copy.deadLetters().redriveAll()).isOne();
    assertThat(work(copy, SUCCEEDS, SeriesToolTest::daily)).hasSize(1);
    assertThat(copy.latest("a")).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aStoppedSeriesResumesWithItsOldTimes(Way way) {
    firstRun(SUCCEEDS);
    for (int attempt = 1; attempt <= 2; attempt++) {
      advance(attempt == 1 ? DAY : HOUR);
      work(
          queue,
          SUCCEEDS,
          run -> {
            throw new IllegalStateException("no next run");
          });
    }
    assertThat(tool().out("show", name, "a")).contains("The series has stopped");

    DelayQueue copy = carry(way, "\"resumesAt\":\"" + SECOND_RUN);
    assertThat(copy.deadLetters().redriveAll()).isOne();
    assertThat(work(copy, SUCCEEDS, SeriesToolTest::daily)).hasSize(1);
    assertThat(dueOf(copy)).isEqualTo(SECOND_RUN.plus(DAY));
  }

  @ParameterizedTest
  @EnumSource
  void aSnoozedIdKeepsItsFirstDueTime(Way way) throws Exception {
    queue.addBatch(List.of("a", "b"));
    Lease lease = claim(queue);
    queue.add("b", LATER);
    lease.retry(new SnoozeException(HOUR));
    assertThat(Tool.values(tool().json("show", name, "a"), "firstDueAt"))
        .containsExactly(FIRST.toString());

    DelayQueue copy = carry(way, "\"firstDueAt\"");
    advance(HOUR);
    assertThat(drain(copy))
        .extracting(Message::attempt, Message::firstDueAt)
        .containsExactly(tuple(1, FIRST), tuple(1, FIRST));
  }

  @Test
  void anExtraRunThatMeetsAnotherAttemptBecomesOneLetter() throws Exception {
    queue.add("a");
    claim(queue);
    String line = "{\"id\":\"a\",\"dueAt\":\"" + FIRST + "\",\"payload\":\"x\",\"extra\":true}";
    tool().typing(line + "\n" + line).out("import", name, "-");
    assertThat(queue.size()).isZero();
    assertThat(queue.deadLetters().list(0, 9)).extracting(DeadLetter::text).containsExactly("x");
  }

  @Test
  void redriveReportsALetterThatMustStay() throws Exception {
    firstRun(DIES);
    advance(DAY);
    Lease lease = claim(queue);
    queue.cancel("a");

    assertThat(Tool.values(tool().json("redrive", name, "--all", "-y"), "letters", "kept"))
        .containsExactly("0", "1");
    assertThat(tool().out("redrive", name, "a", "-y")).contains("Kept 1 dead letter");
    lease.release();
    assertThat(Tool.values(tool().json("redrive", name, "a", "-y"), "letters", "kept"))
        .containsExactly("1", "0");
  }

  private DelayQueue openAt(String queueName, int shards) {
    return open(
        DelayQueue.builder(redis(), queueName)
            .shards(shards)
            .clock(testTime)
            .delay(NOW)
            .maxPollInterval(Duration.ofMillis(10))
            .retry(RetryPolicy.steps(HOUR))
            .rememberVersions(Duration.ofDays(36_500)));
  }

  private void firstRun(TaskHandler handler) {
    queue.add(item("a", "digest").withVersion(1));
    work(queue, handler, SeriesToolTest::daily);
    assertThat(dueOf(queue)).isEqualTo(SECOND_RUN);
  }

  /** Brings all to a new queue, which must export the same. An import is made twice. */
  private DelayQueue carry(Way way, String mark) {
    String copy = name + "-copy";
    String export = tool().out("export", name);
    assertThat(export).contains(mark);
    if (way == Way.MOVE) {
      tool().out("move", name, copy, "--shards", "3", "-y");
      assertThat(lastingKeys()).allMatch(key -> key.contains(copy));
    } else {
      tool().typing(export).out("import", copy, "-", "--shards", "3");
      tool().typing(export).out("import", copy, "-");
    }
    assertThat(tool().out("export", copy).lines())
        .containsExactlyInAnyOrderElementsOf(export.lines().toList());
    return openAt(copy, 3);
  }

  private Message assertOneExtraRun(DelayQueue in, Instant next) {
    List<Message> runs = work(in, SUCCEEDS, SeriesToolTest::daily);
    assertThat(runs).hasSize(1);
    assertThat(dueOf(in)).isEqualTo(next);
    return runs.get(0);
  }

  /** In a consumer without {@code recur}, only the mark gives a letter of the series. */
  private void assertDiesAsARunOfTheSeries(DelayQueue copy) throws InterruptedException {
    Lease lease = claim(copy);
    assertThat(only(lease.batch()).firstDueAt()).isEqualTo(SECOND_RUN);
    lease.fail(new IllegalStateException());
    assertThat(Tool.column(tool().json("dead", name + "-copy"), "letters", "series"))
        .containsExactly("true");
  }

  private static Optional<Instant> daily(Message run) {
    return Optional.of(run.firstDueAt().plus(DAY));
  }

  private static Instant dueOf(DelayQueue in) {
    return in.find("a").orElseThrow().dueAt();
  }

  /** Runs a worker until nothing is due, and returns what its handler got. */
  private static List<Message> work(
      DelayQueue in, TaskHandler handler, Function<Message, Optional<Instant>> next) {
    List<Message> runs = new CopyOnWriteArrayList<>();
    TaskHandler recording =
        run -> {
          runs.add(run);
          handler.handle(run);
        };
    Worker worker = in.taskWorker(recording).recur(next).start();
    eventually()
        .until(
            () -> in.peekBatch().isEmpty() && in.sizeInFlight() == 0 && in.peekBatch().isEmpty());
    worker.close();
    return runs;
  }
}
