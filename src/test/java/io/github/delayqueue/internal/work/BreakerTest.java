package io.github.delayqueue.internal.work;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import io.github.delayqueue.Batch;
import io.github.delayqueue.DeadLetter;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.PartialFailureException;
import io.github.delayqueue.PermanentFailureException;
import io.github.delayqueue.QueueListener;
import io.github.delayqueue.RetryAfterException;
import io.github.delayqueue.RetryPolicy;
import io.github.delayqueue.TaskHandler;
import io.github.delayqueue.Worker;
import io.github.delayqueue.support.CapturedLog;
import io.github.delayqueue.support.QueueCase;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BreakerTest extends QueueCase {
  /** The default policy, 1,000 times as fast. */
  private static final RetryPolicy QUICK = RetryPolicy.exponential(MS, Duration.ofMillis(300));

  private final List<String> changes = new CopyOnWriteArrayList<>();
  private final List<Integer> writes = new CopyOnWriteArrayList<>();
  private final List<Batch> refused = new CopyOnWriteArrayList<>();
  private volatile boolean down = true;

  private DelayQueue watched(DelayQueue.Builder builder) {
    DelayQueue queue = open(builder);
    queue.addListener(
        new QueueListener() {
          @Override
          public void circuitOpened() {
            changes.add("opened");
          }

          @Override
          public void circuitClosed() {
            changes.add("closed");
          }
        });
    return queue;
  }

  private void write(Batch batch) throws IOException {
    if (down) {
      refused.add(batch);
      throw new IOException("down");
    }
    writes.add(batch.size());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFleetOutlastsAnOutageAndComesBackInFullBatches(boolean limitsAttempts) {
    RetryPolicy policy = limitsAttempts ? QUICK.withMaxAttempts(6) : QUICK.withUnlimitedAttempts();
    DelayQueue queue = watched(realTime().retry(policy.withCircuitBreaker()));
    queue.addBatch(anyIds(2000));
    queue.worker(this::write).threads(2).start();
    eventually().until(() -> refused.size() > 50);

    down = false;
    awaitEmpty(queue);

    assertThat(queue.deadLetters().count()).isZero();
    assertThat(refused.subList(7, 50))
        .allMatch(probe -> probe.size() == 1 && only(probe).attempt() <= 2);
    assertThat(writes).hasSizeLessThanOrEqualTo(11);
    eventually().untilAsserted(() -> assertThat(changes).containsExactly("opened", "closed"));
  }

  @Test
  void withDefaultSettingsADayOfOutageKillsNothing() {
    DelayQueue queue = watched(stepped().maxPollInterval(Duration.ofMillis(20)));
    queue.addBatch(anyIds(2000));
    queue.worker(this::write).start();
    eventually().until(() -> changes.contains("opened"));

    advance(Duration.ofDays(1));
    eventually().until(() -> refused.size() > 5);
    assertThat(queue.stats().failingFor()).isEqualTo(Duration.ofDays(1));
    down = false;
    awaitEmpty(queue);

    assertThat(queue.deadLetters().count()).isZero();
    assertThat(writes).hasSize(11);
  }

  @Test
  void aSingleBatchOpensItOnceItHasBeenSplit() {
    DelayQueue queue = watched(realTime().retry(QUICK.withCircuitBreaker()));
    queue.addBatch(anyIds(200));
    queue.worker(this::write).start();
    eventually().until(() -> changes.contains("opened"));

    down = false;
    awaitEmpty(queue);

    assertThat(writes).hasSizeLessThanOrEqualTo(5);
  }

  @Test
  void aPolicyThatAUserBuiltHasNoBreaker() {
    DelayQueue queue = watched(realTime().batchSize(1).retry(QUICK.withMaxAttempts(2)));
    queue.addBatch(anyIds(20));
    queue.worker(this::write).start();

    awaitEmpty(queue);

    assertThat(queue.deadLetters().count()).isEqualTo(20);
    assertThat(changes).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 200})
  void onePoisonIdNeverOpensItAndDiesOnTime(int ids) {
    DelayQueue queue = watched(realTime().retry(RetryPolicy.fixed(MS).withCircuitBreaker()));
    queue.addBatch(anyIds(ids));
    queue.worker(batch -> failIf(batch.ids().contains(anyIds(1).get(0)))).start();

    awaitEmpty(queue);

    assertThat(queue.deadLetters().list(0, 5)).extracting(DeadLetter::attempts).containsExactly(25);
    assertThat(changes).isEmpty();
  }

  @Test
  void badIdsAtTheHeadDoNotHideAHealthyDatabase() {
    DelayQueue queue =
        watched(realTime().batchSize(1).retry(QUICK.withMaxAttempts(3).withCircuitBreaker()));
    queue.addBatch(IntStream.range(0, 20).mapToObj(i -> "bad" + i).toList(), Instant.EPOCH);
    queue.addBatch(anyIds(100));
    Set<String> good = ConcurrentHashMap.newKeySet();
    queue
        .worker(
            batch -> {
              failIf(only(batch).id().startsWith("bad"));
              good.addAll(batch.ids());
            })
        .start();

    eventually().until(() -> good.size() == 100);

    assertThat(changes).startsWith("opened", "closed");
  }

  @Test
  void aFailureThatNamesItsIdsOrItsCureShowsThatTheDatabaseIsUp() {
    DelayQueue queue =
        watched(realTime().batchSize(1).retry(QUICK.withMaxAttempts(3).withCircuitBreaker()));
    queue.addBatch(anyIds(30));
    queue
        .worker(
            batch -> {
              throw switch (only(batch).attempt()) {
                case 1 -> new PartialFailureException(batch.ids(), new IOException());
                case 2 -> new RetryAfterException(MS, new IOException());
                default -> new PermanentFailureException(new IOException());
              };
            })
        .start();

    awaitEmpty(queue);

    assertThat(queue.deadLetters().count()).isEqualTo(30);
    assertThat(changes).isEmpty();
  }

  @Test
  void tasksOutlastAnOutageToo() {
    DelayQueue queue = watched(realTime().retry(QUICK.withMaxAttempts(3).withCircuitBreaker()));
    queue.addBatch(anyIds(500));
    AtomicInteger calls = new AtomicInteger();
    queue.taskWorker(task -> failIf(calls.incrementAndGet() < 100)).threads(8).start();

    awaitEmpty(queue);

    assertThat(queue.deadLetters().count()).isZero();
    eventually().untilAsserted(() -> assertThat(changes).containsExactly("opened", "closed"));
  }

  @Test
  void quickFailuresAmongSlowSuccessesHoldNoTaskBack() {
    DelayQueue queue = watched(realTime().retry(RetryPolicy.fixed(HOUR).withCircuitBreaker()));
    List<String> ids = anyIds(1500);
    Random random = new Random(5);
    Set<String> bad = ids.stream().filter(id -> random.nextInt(10) < 7).collect(Collectors.toSet());
    queue.addBatch(ids);
    queue
        .taskWorker(
            task -> {
              failIf(bad.contains(task.id()));
              Thread.sleep(20);
            })
        .threads(32)
        .start();
    eventually().until(queue::stats, stats -> stats.due() + stats.inFlight() == 0);
    assertThat(queue.size()).isEqualTo(bad.size());
  }

  @ParameterizedTest
  @CsvSource({"true, 50", "false, 9", "false, 500"})
  void oneSuccessInAnOutageKillsNothing(boolean tasks, int ids) {
    RetryPolicy policy = RetryPolicy.exponential(MS.multipliedBy(20), MS.multipliedBy(100));
    DelayQueue queue = watched(realTime().retry(policy.withMaxAttempts(8).withCircuitBreaker()));
    queue.addBatch(anyIds(ids));
    AtomicInteger calls = new AtomicInteger();
    AtomicBoolean succeedsOnce = new AtomicBoolean();
    TaskHandler handler =
        task -> {
          calls.incrementAndGet();
          failIf(down && !succeedsOnce.getAndSet(false));
        };
    (tasks ? queue.taskWorker(handler) : queue.worker(batch -> handler.handle(null))).start();
    eventually().until(() -> changes.contains("opened"));
    succeedsOnce.set(true);
    eventually().until(() -> changes.size() == 3);
    int goal = calls.get() + (tasks ? 1000 : 100);
    eventually().until(() -> calls.get() > goal);

    assertThat(changes).containsExactly("opened", "closed", "opened");
    down = false;
    awaitEmpty(queue);
    assertThat(queue.deadLetters().count()).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFreeFailureDoesNotKillAtTheLastAttempt(boolean tasks) {
    DelayQueue queue = watched(realTime().retry(QUICK.withMaxAttempts(1).withCircuitBreaker()));
    queue.addBatch(anyIds(20));
    (tasks ? queue.taskWorker(task -> write(Batch.of(task))) : queue.worker(this::write)).start();
    eventually().until(() -> refused.size() > 40);
    assertThat(queue.deadLetters().count()).as("those that failed before it opened").isEqualTo(4);
  }

  @Test
  void aProbeThatHangsDoesNotHoldBackTheNext() {
    DelayQueue queue = watched(realTime().retry(QUICK.withCircuitBreaker()));
    queue.addBatch(anyIds(1000));
    CountDownLatch hanging = new CountDownLatch(1);
    Worker worker =
        queue
            .worker(
                batch -> {
                  if (changes.contains("opened") && batch.size() == 1 && hanging.getCount() == 1) {
                    hanging.countDown();
                    new CountDownLatch(1).await();
                  }
                  write(batch);
                })
            .threads(4)
            .start();
    eventually().until(() -> hanging.getCount() == 0);
    down = false;
    eventually().until(() -> writes.stream().mapToInt(size -> size).sum() == 999);
    worker.close(SECOND);
  }

  @Test
  void everySecondProbeIsTheNewestDueId() {
    DelayQueue queue = watched(stepped().batchSize(1).retry(QUICK.withCircuitBreaker()));
    queue.addBatch(anyIds(1000), START.minus(HOUR));
    queue.add("newest");
    queue.worker(this::write).start();
    eventually().until(() -> refused.size() >= 25);

    List<String> probes =
        refused.stream().skip(5).limit(20).map(probe -> only(probe).id()).toList();
    for (int i = 0; i < probes.size(); i += 2) {
      assertThat(probes.get(i + 1)).isEqualTo("newest");
    }
    assertThat(Set.copyOf(probes)).hasSize(11);
  }

  @ParameterizedTest
  @ValueSource(ints = {6, 8})
  void theOtherProbesReachEveryOlderIdAndNeverTheNewest(int older) {
    DelayQueue queue = watched(stepped().batchSize(1).retry(QUICK.withCircuitBreaker()));
    queue.addBatch(anyIds(older), START.minus(HOUR));
    queue.add("newest");
    queue.worker(this::write).start();
    eventually().until(() -> refused.size() >= 25);

    assertThat(IntStream.range(0, 10).mapToObj(i -> only(refused.get(5 + 2 * i)).id()))
        .hasSameElementsAs(anyIds(older).subList(5, older));
  }

  @Test
  void aBadIdThatIsLeftAfterAnOutageDoesNotKeepItsNeighbours() {
    DelayQueue queue = watched(realTime().retry(QUICK.withCircuitBreaker()));
    queue.addBatch(anyIds(200));
    queue
        .worker(
            batch -> {
              failIf(batch.ids().contains(anyIds(1).get(0)));
              write(batch);
            })
        .start();
    eventually().until(() -> changes.contains("opened"));
    down = false;
    eventually().until(() -> writes.stream().mapToInt(size -> size).sum() == 199);
  }

  @Test
  void manyBadIdsInOneBatchDoNotKeepTheGoodOnes() {
    DelayQueue queue =
        watched(realTime().retry(QUICK.withUnlimitedAttempts().withCircuitBreaker()));
    queue.addBatch(anyIds(200));
    down = false;
    queue
        .worker(
            batch -> {
              failIf(batch.ids().stream().anyMatch(id -> id.hashCode() % 3 == 0));
              write(batch);
            })
        .start();
    long good = anyIds(200).stream().filter(id -> id.hashCode() % 3 != 0).count();
    eventually().until(() -> writes.stream().mapToInt(size -> size).sum() == good);
  }

  @Test
  void aBreakerThatOpensAgainAndAgainIsLoggedOnce() {
    CapturedLog log = closing(new CapturedLog());
    DelayQueue queue = watched(stepped().retry(RetryPolicy.fixed(HOUR).withCircuitBreaker()));
    queue.addBatch(anyIds(1200));
    AtomicInteger calls = new AtomicInteger();
    queue.taskWorker(task -> failIf(calls.incrementAndGet() % 6 != 0)).start();

    eventually().until(() -> changes.size() == 400);

    assertThat(log.linesAt(Level.WARN)).filteredOn(line -> line.contains("breaker")).hasSize(1);
    assertThat(log.linesAt(Level.INFO)).filteredOn(line -> line.contains("breaker")).hasSize(1);
  }

  @Test
  void listenersHearOfTheOpeningFirstIfTheThreadThatClosesItIsFaster() {
    DelayQueue queue = watched(stepped().retry(RetryPolicy.fixed(HOUR).withCircuitBreaker()));
    AtomicInteger errors = new AtomicInteger();
    queue.addListener(
        new QueueListener() {
          @Override
          public void error(Throwable error) {
            if (errors.incrementAndGet() == 5) {
              queue.add("good");
              eventually().until(() -> !changes.isEmpty());
            }
          }
        });
    queue.taskWorker(task -> failIf(!task.id().equals("good"))).threads(2).start();

    for (String id : anyIds(5)) {
      int before = errors.get();
      queue.add(id);
      eventually().until(() -> errors.get() > before);
    }

    eventually().until(() -> changes.size() == 2);
    assertThat(changes).containsExactly("opened", "closed");
  }

  @ParameterizedTest
  @CsvSource({"1, 4", "3, 0"})
  void anOutageOfTheFunctionOfASeriesKillsNoMoreThanOneOfTheHandler(int attempts, int deaths) {
    RetryPolicy policy = RetryPolicy.fixed(MINUTE).withMaxAttempts(attempts).withCircuitBreaker();
    DelayQueue queue = watched(stepped().maxPollInterval(MS).leaseTime(HOUR).retry(policy));
    queue.addBatch(anyIds(20));
    Instant next = START.plus(Duration.ofDays(1));
    queue
        .taskWorker(task -> {})
        .recur(
            task -> {
              if (down) {
                throw new IllegalStateException("down");
              }
              return Optional.of(next);
            })
        .start();

    for (int minute = 0; minute < 8; minute++) {
      down = minute < 7;
      advance(MINUTE);
      eventually().until(queue::stats, stats -> stats.due() + stats.inFlight() == 0);
    }

    assertThat(queue.deadLetters().count()).isEqualTo(deaths);
    assertThat(queue.list(100).messages())
        .hasSize(20 - deaths)
        .allMatch(run -> run.dueAt().equals(next));
  }

  private static void failIf(boolean fails) throws IOException {
    if (fails) {
      throw new IOException("failed");
    }
  }
}
