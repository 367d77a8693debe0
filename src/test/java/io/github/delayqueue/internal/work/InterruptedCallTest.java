package io.github.delayqueue.internal.work;

import static java.lang.StackWalker.Option.RETAIN_CLASS_REFERENCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.DeadLetter;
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
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import org.junit.jupiter.api.Test;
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

  @Test
  void aThreadThatStalledAfterItsClaimDoesNotStopTheLaterCall() throws Exception {
    DelayQueue queue = open(stepped().leaseTime(HOUR).maxPollInterval(MS));
    List<String> steps = new CopyOnWriteArrayList<>();
    CountDownLatch mayEnd = new CountDownLatch(1);
    TaskHandler handler =
        task -> {
          steps.add("begin " + task.attempt());
          mayEnd.await();
          steps.add("end " + task.attempt());
        };
    // A worker reads its thread's class loader between the claim and the call, and sets it after.
    ThreadFactory stalling =
        work ->
            new Thread(work) {
              @Override
              public ClassLoader getContextClassLoader() {
                if (StackWalker.getInstance(RETAIN_CLASS_REFERENCE).getCallerClass()
                        == WorkerLoop.class
                    && steps.isEmpty()) {
                  steps.add("stalls");
                  eventually().until(() -> steps.contains("begin 2"));
                }
                return super.getContextClassLoader();
              }

              @Override
              public void setContextClassLoader(ClassLoader loader) {
                steps.add("gives up");
              }
            };
    queue.add("a");
    queue.taskWorker(handler).threadFactory(stalling).start();
    eventually().until(() -> steps.contains("stalls"));

    advance(HOUR);
    queue.taskWorker(handler).start();
    eventually().until(() -> steps.size() > 2);
    mayEnd.countDown();

    awaitEmpty(queue);
    assertThat(steps).containsExactly("stalls", "begin 2", "gives up", "end 2");
  }

  @Test
  void handlersAreStillInterruptedAfterAnErrorOfTheThreadThatWatchesThem() {
    DelayQueue queue = open(realTime().retry(RetryPolicy.fixed(MS).withMaxAttempts(1)));
    CountDownLatch hasThrown = new CountDownLatch(1);
    ThreadFactory throwsOnce =
        work ->
            new Thread(work) {
              @Override
              public void interrupt() {
                if (hasThrown.getCount() > 0) {
                  hasThrown.countDown();
                  throw new StackOverflowError();
                }
                super.interrupt();
              }
            };
    queue.addBatch(List.of("a", "b"));

    queue
        .taskWorker(task -> (task.id().equals("a") ? hasThrown : new CountDownLatch(1)).await())
        .threadFactory(throwsOnce)
        .maxHandlingTime(Duration.ofMillis(200))
        .start();

    awaitEmpty(queue);
    assertThat(queue.deadLetters().list(0, 2)).extracting(DeadLetter::id).containsExactly("b");
  }
}
