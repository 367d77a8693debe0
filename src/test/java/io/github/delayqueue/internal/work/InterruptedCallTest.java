package io.github.delayqueue.internal.work;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.PartialFailureException;
import io.github.delayqueue.PermanentFailureException;
import io.github.delayqueue.RetryPolicy;
import io.github.delayqueue.TaskHandler;
import io.github.delayqueue.support.QueueCase;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A worker interrupts a handler whose time is over, or whose id it has taken again. */
class InterruptedCallTest extends QueueCase {
  @ParameterizedTest
  @ValueSource(strings = {"plain", "wrapped", "permanent", "partial"})
  void theLetterOfAHandlerThatRanOutOfTimeNamesTheLimit(String kind) {
    DelayQueue queue = open(realTime().retry(RetryPolicy.fixed(MS).withMaxAttempts(1)));
    queue.add("a");
    queue
        .worker(
            batch -> {
              try {
                Thread.sleep(HOUR.toMillis());
              } catch (InterruptedException e) {
                throw switch (kind) {
                  case "wrapped" -> new IOException(e);
                  case "permanent" -> new PermanentFailureException(e);
                  case "partial" -> new PartialFailureException(batch.ids(), e);
                  default -> e;
                };
              }
            })
        .maxHandlingTime(Duration.ofMillis(200))
        .start();
    awaitEmpty(queue);

    assertThat(queue.deadLetters().list(0, 1).get(0).lastError())
        .startsWith(
            "java.util.concurrent.TimeoutException: the handler ran for over 200 ms; caused by")
        .endsWith("sleep interrupted");
  }

  @ParameterizedTest
  @ValueSource(strings = {"same worker", "another worker", "claim"})
  void afterAStepOfTheServersClockTheEarlierCallEndsFirst(String taker) throws Exception {
    // No renewal comes during the test, so only the new claim shows that the lease is over.
    DelayQueue queue = open(stepped().leaseTime(HOUR).maxPollInterval(MS));
    List<String> steps = new CopyOnWriteArrayList<>();
    TaskHandler handler =
        task -> {
          steps.add("begin " + task.attempt());
          try {
            Thread.sleep(task.attempt() == 1 ? HOUR.toMillis() : 0);
          } finally {
            steps.add("end " + task.attempt());
          }
        };
    queue.add("a");
    queue.taskWorker(handler).threads(taker.equals("same worker") ? 2 : 1).start();
    eventually().until(() -> !steps.isEmpty());
    advance(HOUR);
    if (taker.equals("another worker")) {
      queue.worker(batch -> handler.handle(only(batch))).start();
    } else if (taker.equals("claim")) {
      handler.handle(only(claim(queue).batch()));
    }

    eventually().until(() -> steps.contains("end 2"));
    assertThat(steps).containsExactly("begin 1", "end 1", "begin 2", "end 2");
  }
}
