package io.github.delayqueue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import ch.qos.logback.classic.Level;
import io.github.delayqueue.support.CapturedLog;
import io.github.delayqueue.support.Numbers;
import io.github.delayqueue.support.QueueCase;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** Typed payloads, and what becomes of those that cannot be decoded. */
class TypedQueueTest extends QueueCase {
  private static final Codec<Integer> NUMBERS = new Numbers();
  private static final RetryPolicy WITH_BREAKER = RetryPolicy.fixed(HOUR).withCircuitBreaker();

  private final List<List<String>> calls = new CopyOnWriteArrayList<>();

  private void record(List<TypedMessage<Integer>> batch) {
    calls.add(batch.stream().map(TypedMessage::id).toList());
  }

  private void fail(List<TypedMessage<Integer>> batch) throws IOException {
    record(batch);
    throw new IOException("down");
  }

  private DelayQueue queue(RetryPolicy retry) {
    return open(stepped().retry(retry).maxPollInterval(MS));
  }

  private static List<DeadLetter> letters(DelayQueue queue, int count) {
    eventually().until(queue::stats, stats -> stats.dead() == count && stats.inFlight() == 0);
    return queue.deadLetters().list(0, count);
  }

  @Test
  void onlyTheCodecsBytesAreStoredAndTheNewestValueComesBack() {
    DelayQueue queue = queue();
    TypedQueue<Integer> numbers = queue.typed(NUMBERS);
    queue.add(numbers.item("a", 1));
    queue.add(numbers.item("a", 2).withVersion(7));
    assertThat(queue.find("a").map(Message::text)).contains("2");
    assertThat(numbers.latest("a")).contains(2);

    List<TypedMessage<Integer>> tasks = new CopyOnWriteArrayList<>();
    numbers.taskWorker(tasks::add).start();
    awaitEmpty(queue);
    assertThat(tasks)
        .extracting(TypedMessage::id, TypedMessage::value, t -> t.message().version().getAsLong())
        .containsExactly(tuple("a", 2, 7L));
    assertThat(numbers.latest("a")).isEmpty();
  }

  @Test
  void latestIsEmptyWithoutAPayloadAndThrowsForABadOne() {
    DelayQueue queue = queue();
    queue.addAll(List.of(Item.of("bare"), item("bad", "x")));
    assertThat(queue.typed(NUMBERS).latest("bare")).isEmpty();
    assertThatThrownBy(() -> queue.typed(NUMBERS).latest("bad"))
        .isInstanceOf(IllegalStateException.class)
        .hasCauseInstanceOf(NumberFormatException.class);
    assertThat(queue.size()).isEqualTo(2);
  }

  @Test
  void aValueThatCannotBeEncodedIsRefusedWithTheCause() {
    RuntimeException cause = new ArithmeticException();
    Codec<Integer> broken =
        new Numbers() {
          @Override
          public byte[] encode(Integer value) {
            throw cause;
          }
        };
    TypedQueue<Integer> numbers = queue().typed(broken);
    assertThatThrownBy(() -> numbers.item("a", 1))
        .isInstanceOf(IllegalArgumentException.class)
        .hasCause(cause);
    assertThatThrownBy(() -> numbers.item("a", null)).hasMessage("value must not be null");
  }

  @Test
  void eachKindOfBadPayloadDiesWithItsCauseWhichIsNotLogged() throws Exception {
    DelayQueue queue = queue();
    List<String> errors = errorsOf(queue);
    queue.addAll(List.of(Item.of("a"), item("b", "secret"), item("c", "null"), item("d", "4")));
    try (CapturedLog log = new CapturedLog()) {
      assertThat(queue.typed(NUMBERS).flush(this::record, MINUTE)).isTrue();
      assertThat(log.linesAt(Level.WARN)).isNotEmpty().noneMatch(line -> line.contains("secret"));
    }

    assertThat(calls).containsExactly(List.of("d"));
    assertThat(letters(queue, 3))
        .allMatch(letter -> letter.attempts() == 1)
        .extracting(letter -> letter.id() + "=" + letter.text() + " " + letter.lastError())
        .satisfiesExactlyInAnyOrder(
            a -> assertThat(a).startsWith("a= ").endsWith("the payload is missing"),
            b -> assertThat(b).startsWith("b=secret ").contains("NumberFormatException"),
            c -> assertThat(c).startsWith("c=null ").endsWith("must not be null"));
    assertThat(errors).hasSize(3);
  }

  @Test
  void aPartialFailureDecidesOnlyForTheIdsThatTheHandlerGot() {
    DelayQueue queue = queue(RetryPolicy.fixed(HOUR));
    queue.addAll(List.of(item("ack", "1"), item("bad", "x"), item("no", "2"), item("wait", "3")));
    Map<String, Exception> failures =
        Map.of("no", new IOException(), "wait", new SnoozeException(MINUTE));
    queue
        .typed(NUMBERS)
        .worker(
            batch -> {
              throw new PartialFailureException(failures);
            })
        .start();

    assertThat(letters(queue, 1)).extracting(DeadLetter::id).containsExactly("bad");
    assertThat(queue.list(9).messages())
        .extracting(Message::id, Message::attempt, Message::dueAt)
        .containsExactly(tuple("wait", 1, START.plus(MINUTE)), tuple("no", 2, START.plus(HOUR)));
  }

  @Test
  void aBadPayloadDiesWhileItsBatchIsSnoozed() {
    DelayQueue queue = queue();
    queue.addAll(List.of(item("a", "1"), item("bad", "x")));
    queue
        .typed(NUMBERS)
        .worker(
            batch -> {
              throw new SnoozeException(MINUTE);
            })
        .start();

    assertThat(letters(queue, 1)).extracting(DeadLetter::id).containsExactly("bad");
    assertThat(queue.find("a").map(Message::attempt)).contains(1);
  }

  @Test
  void aBadPayloadDiesAtOnceWhileItsBatchIsSplitToFindABadRow() {
    DelayQueue queue = queue(RetryPolicy.fixed(NOW).withMaxAttempts(8));
    TypedQueue<Integer> numbers = queue.typed(NUMBERS);
    ids(40).forEach(id -> queue.add(numbers.item(id, 1)));
    queue.addAll(List.of(item("bad", "x"), numbers.item("row", -1)));
    numbers
        .worker(
            batch -> {
              if (batch.stream().anyMatch(message -> message.value() < 0)) {
                throw new IOException("a bad row");
              }
              record(batch);
            })
        .start();

    assertThat(letters(queue, 2))
        .extracting(DeadLetter::id, DeadLetter::attempts)
        .containsExactlyInAnyOrder(tuple("bad", 1), tuple("row", 8));
    awaitEmpty(queue);
    assertThat(calls.stream().flatMap(List::stream)).containsExactlyInAnyOrderElementsOf(ids(40));
  }

  @Test
  void badPayloadsNeitherOpenTheBreakerNorCloseItAndDieWhileItIsOpen() {
    DelayQueue queue = queue(WITH_BREAKER);
    queue.typed(NUMBERS).taskWorker(task -> fail(List.of(task))).start();
    ids(4).forEach(id -> queue.add(item(id, "1")));
    eventually().until(() -> calls.size() == 4);
    queue.addBatch(anyIds(10));
    letters(queue, 10);
    assertThat(queue.isCircuitOpen()).isFalse();

    queue.add(item("fifth", "1"));
    eventually().until(queue::isCircuitOpen);
    queue.add(item("bad", "x"));
    letters(queue, 11);
    assertThat(queue.isCircuitOpen()).isTrue();
    assertThat(calls).hasSize(5);
  }

  @Test
  void aBadPayloadDiesInTheBatchWhoseFailureIsFree() {
    DelayQueue queue = queue(WITH_BREAKER);
    queue.typed(NUMBERS).worker(this::fail).start();
    for (int i = 1; i <= 5; i++) {
      queue.addAll(List.of(item("good" + i, "1"), item("bad", "x")));
      letters(queue, i);
    }

    assertThat(queue.isCircuitOpen()).isTrue();
    assertThat(queue.list(9).messages())
        .extracting(Message::attempt)
        .containsExactly(2, 2, 2, 2, 1);
  }

  @Test
  void aProbeWithABadPayloadDoesNotDelayTheNextProbe() {
    // With a pause of 200 ms after each probe, these letters would take a minute.
    DelayQueue queue = queue(RetryPolicy.fixed(Duration.ofSeconds(2)).withCircuitBreaker());
    queue.typed(NUMBERS).worker(this::fail).start();
    for (String id : ids(5)) {
      queue.add(item(id, "1"));
      eventually().until(() -> calls.contains(List.of(id)));
    }
    eventually().until(queue::isCircuitOpen);
    queue.addBatch(anyIds(300));

    letters(queue, 300);
    assertThat(queue.isCircuitOpen()).isTrue();
  }

  @Test
  void aSeriesGoesOnAfterABadPayload() {
    DelayQueue queue = queue();
    queue.add(item("bad", "x"));
    queue.typed(NUMBERS).worker(this::record).recur(run -> Optional.of(START.plus(HOUR))).start();

    letters(queue, 1);
    assertThat(queue.find("bad").map(Message::dueAt)).contains(START.plus(HOUR));
    assertThat(calls).isEmpty();
  }

  @Test
  void aSeriesWhoseFunctionCannotReadThePayloadStopsAloneUntilItsRedrive() {
    DelayQueue queue = queue(RetryPolicy.fixed(NOW).withMaxAttempts(1));
    queue.addAll(List.of(item("a", "60"), item("bad", "x")));
    Worker worker =
        queue
            .typed(NUMBERS)
            .worker(this::record)
            .recur(run -> Optional.of(START.plusSeconds(Integer.parseInt(run.text()))))
            .start();
    assertThat(letters(queue, 1).get(0).lastError()).contains("cannot be decoded");
    assertThat(queue.list(9).messages()).extracting(Message::id).containsExactly("a");
    worker.close();

    queue.deadLetters().redriveAll();
    assertThat(queue.contains("bad")).isTrue();
  }

  @Test
  void theLetterOfACounterKeepsItsIncrements() throws Exception {
    DelayQueue queue = open(stepped().counters());
    TypedQueue<Integer> numbers = queue.typed(NUMBERS);
    queue.addAll(
        List.of(numbers.item("a", 5).increment("n", 2), item("bad", "x").increment("n", 3)));
    List<TypedMessage<Integer>> seen = new CopyOnWriteArrayList<>();
    numbers.flush(seen::addAll, MINUTE);

    assertThat(seen)
        .extracting(TypedMessage::value, one -> one.message().increments())
        .containsExactly(tuple(5, Map.of("n", 2L)));
    assertThat(letters(queue, 1).get(0).increments()).isEqualTo(Map.of("n", 3L));
  }

  @Test
  void aBadPayloadFreesTheSlotOfItsGroupAndBatchesAreStillRefused() {
    DelayQueue queue = open(stepped().groupBy(':').maxInFlightPerGroup(1));
    TypedQueue<Integer> numbers = queue.typed(NUMBERS);
    queue.addAll(List.of(item("acme:1", "x"), numbers.item("acme:2", 2)));
    numbers.taskWorker(task -> record(List.of(task))).start();

    awaitEmpty(queue);
    assertThat(calls).containsExactly(List.of("acme:2"));
    assertThatThrownBy(() -> numbers.worker(this::record))
        .isInstanceOf(UnsupportedOperationException.class);
    assertThatThrownBy(() -> numbers.flush(this::record, NOW))
        .isInstanceOf(UnsupportedOperationException.class);
  }

  @Test
  void aBadPayloadDiesAlthoughTheHandlerOfItsBatchIsStuck() {
    DelayQueue queue = open(realTime().leaseTime(SECOND).retry(RetryPolicy.fixed(HOUR)));
    queue.addAll(List.of(item("a", "1"), item("bad", "x")));
    Semaphore end = new Semaphore(0);
    closing(() -> end.release(9));
    queue
        .typed(NUMBERS)
        .worker(batch -> end.acquireUninterruptibly())
        .maxHandlingTime(SECOND)
        .start();

    assertThat(letters(queue, 1).get(0).lastError()).contains("cannot be decoded");
    assertThat(queue.find("a").map(Message::attempt)).contains(2);
  }

  @Test
  void aCodecThatIsInterruptedOrBrokenKillsNothing() {
    DelayQueue queue = open(realTime().retry(RetryPolicy.fixed(NOW)));
    AtomicBoolean hangs = new AtomicBoolean(true);
    AtomicBoolean lacksAClass = new AtomicBoolean(true);
    Codec<Integer> codec =
        new Numbers() {
          @Override
          public Integer decode(byte[] bytes) throws Exception {
            try {
              new CountDownLatch(hangs.getAndSet(false) ? 1 : 0).await();
            } catch (InterruptedException e) {
              throw new IOException("hides the interrupt", e);
            }
            if (lacksAClass.getAndSet(false)) {
              throw new NoClassDefFoundError();
            }
            return super.decode(bytes);
          }
        };
    queue.add(item("a", "1"));
    queue.typed(codec).worker(this::record).maxHandlingTime(Duration.ofMillis(200)).start();

    awaitEmpty(queue);
    assertThat(calls).containsExactly(List.of("a"));
    assertThat(queue.stats().dead()).isZero();
  }

  @Test
  void aTestCanMakeATypedMessageWhoseTextHidesTheValue() {
    Message message = Message.of(Item.of("car-7")).withAttempt(3);
    TypedMessage<String> typed = TypedMessage.of(message, "secret");
    assertThat(typed)
        .extracting(TypedMessage::id, TypedMessage::value, TypedMessage::message)
        .containsExactly("car-7", "secret", message);
    assertThat(typed.toString()).contains("car-7").doesNotContain("secret");
  }
}
