package io.github.delayqueue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.github.delayqueue.support.Numbers;
import io.github.delayqueue.support.QueueCase;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

/** What a listener hears of each call of a handler. */
class HandledTest extends QueueCase {
  private record Call(List<String> ids, Duration took, Throwable failure) {}

  private final List<Call> calls = new CopyOnWriteArrayList<>();

  private DelayQueue watched(DelayQueue.Builder builder) {
    DelayQueue queue = open(builder.retry(RetryPolicy.fixed(HOUR)));
    queue.addListener(
        new QueueListener() {
          @Override
          public void handled(Batch batch, Duration took, Throwable failure) {
            calls.add(new Call(batch.ids(), took, failure));
          }
        });
    return queue;
  }

  @Test
  void eachTaskIsToldOnceWithWhatItThrewAndHowLongItTook() {
    DelayQueue queue = watched(stepped());
    Exception failure = new IOException();
    Exception snooze = new SnoozeException(HOUR);
    queue.addBatch(List.of("done", "failed", "snoozed"));
    Worker worker =
        queue
            .taskWorker(
                task -> {
                  Thread.sleep(20);
                  if (!task.id().equals("done")) {
                    throw task.id().equals("failed") ? failure : snooze;
                  }
                })
            .start();
    eventually().until(() -> calls.size() >= 3);
    worker.close();

    assertThat(calls)
        .allMatch(call -> call.took().toMillis() >= 19)
        .extracting(Call::ids, Call::failure)
        .containsExactly(
            tuple(List.of("done"), null),
            tuple(List.of("failed"), failure),
            tuple(List.of("snoozed"), snooze));
  }

  @Test
  void idsThatNoHandlerGotAreNotTold() throws Exception {
    DelayQueue queue = watched(stepped());
    TypedQueue<Integer> numbers = queue.typed(new Numbers());
    queue.add("claimed");
    claim(queue).ack();
    queue.add("bare");
    numbers.flush(batch -> {}, MINUTE);
    queue.addAll(List.of(item("bad", "x"), numbers.item("good", 1)));
    numbers.flush(batch -> {}, MINUTE);

    assertThat(calls).extracting(Call::ids).containsExactly(List.of("good"));
  }

  @Test
  void aHandlerThatWasGivenUpIsToldWhenItReturnsAtLast() {
    DelayQueue queue = watched(realTime().leaseTime(SECOND));
    Semaphore end = new Semaphore(0);
    closing(() -> end.release(9));
    queue.add("a");
    queue.worker(b -> end.acquireUninterruptibly()).maxHandlingTime(SECOND).start();
    eventually().until(() -> queue.find("a").filter(retry -> retry.attempt() == 2).isPresent());
    assertThat(calls).isEmpty();

    end.release();
    eventually().until(() -> calls.size() == 1);
    assertThat(calls.get(0).took()).isGreaterThan(SECOND);
  }
}
