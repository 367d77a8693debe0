package io.github.delayqueue.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.delayqueue.Batch;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.Message;
import io.github.delayqueue.TaskHandler;
import io.github.delayqueue.support.ThreadShortage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.scheduling.annotation.Async;

/** Which methods become workers, and when those start and stop. */
class QueueWorkerTest extends SpringCase {
  static class Batches {
    final List<List<String>> seen = new CopyOnWriteArrayList<>();

    @QueueWorker("${queue:fleet}")
    void write(Batch batch) {
      seen.add(batch.ids());
    }
  }

  static class Tasks {
    final List<Message> seen = new CopyOnWriteArrayList<>();
    volatile TaskHandler work = message -> {};

    @QueueWorker("fleet")
    void run(Message message) throws Exception {
      seen.add(message);
      work.handle(message);
    }
  }

  @Test
  void aMethodThatTakesABatchGetsBatchesEvenOnALazyBean() {
    open(realTime()).addBatch(List.of("a", "b"));
    context.registerBean(Batches.class, bean -> bean.setLazyInit(true));
    DelayQueue queue = startFleet();
    awaitEmpty(queue);
    assertThat(context.getBean(Batches.class).seen).containsExactly(List.of("a", "b"));
  }

  @Test
  void aQueueThatTheApplicationBuiltCanHaveAWorkerToo() {
    context.registerBean("own", DelayQueue.class, () -> realTime().build());
    context.registerBean(Batches.class);
    start("queue=own");
    DelayQueue queue = context.getBean(DelayQueue.class);
    queue.add("a");
    awaitEmpty(queue);
    assertThat(context.getBean(Batches.class).seen).containsExactly(List.of("a"));
  }

  @Test
  void aMethodThatTakesAMessageRunsTasksOnTheThreadsThatThePropertiesAskFor() {
    CyclicBarrier allThree = new CyclicBarrier(3);
    Set<String> threads = ConcurrentHashMap.newKeySet();
    Tasks tasks =
        tasks(
            message -> {
              threads.add(Thread.currentThread().getName());
              allThree.await();
            });
    context.registerBean("named", ThreadFactory.class, () -> task -> new Thread(task, "mine"));
    DelayQueue queue =
        startFleet(FLEET + "worker.threads=3", FLEET + "worker.thread-factory=named");
    queue.addBatch(List.of("a", "b", "c"));
    awaitEmpty(queue);
    assertThat(tasks.seen).extracting(Message::id).containsExactlyInAnyOrder("a", "b", "c");
    assertThat(threads).containsExactly("mine");
  }

  @Test
  void theHandlingTimeInterruptsAndTheMethodsOwnExceptionIsKept() {
    tasks(message -> new CountDownLatch(1).await());
    DelayQueue queue =
        startFleet(FLEET + "worker.max-handling-time=50ms", FLEET + "retry.max-attempts=1");
    queue.add("a");
    await().until(() -> queue.stats().dead() == 1);
    assertThat(queue.deadLetters().list(0, 1).get(0).lastError())
        .endsWith("ran for over 50 ms; caused by java.lang.InterruptedException");
  }

  @Configuration(proxyBeanMethods = false)
  static class Schedule {
    @Bean
    Function<Message, Optional<Instant>> nextRun() {
      return message -> Optional.of(START.plus(Duration.ofDays(36_500)));
    }

    @Bean
    Function<String, String> somethingElse() {
      return String::strip;
    }
  }

  @Test
  void recurNamesTheBeanThatGivesTheNextRun() {
    tasks(message -> {});
    context.register(Schedule.class);
    DelayQueue queue = startFleet(FLEET + "worker.recur=nextRun");
    queue.add("a");
    Optional<Instant> next = Optional.of(START.plus(Duration.ofDays(36_500)));
    await().untilAsserted(() -> assertThat(queue.find("a").map(Message::dueAt)).isEqualTo(next));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "threads=0",
        "max-handling-time=0",
        "recur=somethingElse",
        "thread-factory=nextRun"
      })
  void aBadWorkerPropertyIsNamed(String property) {
    tasks(message -> {});
    context.register(Schedule.class);
    assertThat(failureOf(() -> startFleet(FLEET + "worker." + property)))
        .contains(FLEET + "worker." + property.substring(0, property.indexOf('=')));
  }

  @Test
  void aWorkerCanBeSwitchedOff() {
    tasks(message -> {});
    DelayQueue queue = startFleet(FLEET + "worker.enabled=false");
    queue.add("a");
    assertThat(context.getBean(WorkerLifecycle.class).isRunning()).isFalse();
    assertThat(queue.pollBatch().ids()).containsExactly("a");
  }

  /** Stands for a connection factory, which is a lifecycle bean of phase 0. */
  class Connections implements SmartLifecycle {
    volatile boolean running;
    boolean workersRanAtStart;

    @Override
    public void start() {
      workersRanAtStart = context.getBean(WorkerLifecycle.class).isRunning();
      running = true;
    }

    @Override
    public void stop() {
      running = false;
    }

    @Override
    public boolean isRunning() {
      return running;
    }

    @Override
    public int getPhase() {
      return 0;
    }
  }

  @Test
  void workersStartAfterConnectionsAndFinishBeforeThoseStop() {
    Connections connections = new Connections();
    context.registerBean(Connections.class, () -> connections);
    AtomicBoolean connectedAtTheEnd = new AtomicBoolean();
    AtomicReference<WorkerLifecycle> workers = new AtomicReference<>();
    Tasks tasks =
        tasks(
            message -> {
              await().until(() -> !workers.get().isRunning());
              connectedAtTheEnd.set(connections.running);
            });
    DelayQueue queue = startFleet();
    workers.set(context.getBean(WorkerLifecycle.class));
    queue.add("a");
    await().until(() -> !tasks.seen.isEmpty());
    context.close();

    assertThat(connections.workersRanAtStart).isFalse();
    assertThat(connectedAtTheEnd).isTrue();
    assertThat(open(realTime()).latest("a")).isEmpty();
  }

  @Test
  void atTheShutdownTimeoutAnUnfinishedTaskIsGivenBack() {
    Tasks tasks = tasks(message -> new CountDownLatch(1).await());
    startFleet("spring.lifecycle.timeout-per-shutdown-phase=1s").add("a");
    await().until(() -> !tasks.seen.isEmpty());
    context.close();
    DelayQueue other = open(realTime());
    await().untilAsserted(() -> assertThat(other.find("a").map(Message::attempt)).contains(1));
  }

  @Test
  void aStoppedContextHandlesNothingUntilItIsStartedAgain() {
    Tasks tasks = tasks(message -> {});
    DelayQueue queue = startFleet();
    context.stop();
    queue.add("polled");
    assertThat(queue.pollBatch().ids()).containsExactly("polled");
    queue.add("handled");
    context.start();
    awaitEmpty(queue);
    assertThat(tasks.seen).extracting(Message::id).containsExactly("handled");
  }

  @Test
  void workersStopAlsoIfNoThreadCanBeStarted() {
    Tasks tasks = tasks(message -> {});
    DelayQueue queue = startFleet();
    closing(new ThreadShortage()).begin("stop");

    context.stop();

    assertThat(context.getBean(WorkerLifecycle.class).isRunning()).isFalse();
    queue.add("polled");
    assertThat(queue.pollBatch().ids()).containsExactly("polled");
    assertThat(tasks.seen).isEmpty();
  }

  @Test
  void aQueueSendsItsLastAddsBeforeTheApplicationsClientCloses() {
    DelayQueue queue = startFleet();
    List<CompletableFuture<Boolean>> adds =
        IntStream.range(0, 5000).mapToObj(i -> queue.addAsync(Item.of("id" + i))).toList();
    assertThat(context.getBeanFactory().getDependentBeans("redis")).contains("fleet");
    context.close();
    assertThat(adds).allMatch(CompletableFuture::join);
  }

  static class TakesText {
    @QueueWorker("fleet")
    void run(String id) {}
  }

  static class ReturnsAFuture {
    @QueueWorker("fleet")
    CompletableFuture<Void> run(Batch batch) {
      return new CompletableFuture<>();
    }
  }

  static class IsAsync {
    @Async
    @QueueWorker("fleet")
    void run(Batch batch) {}
  }

  static class NamesNoQueue {
    @QueueWorker("flet")
    void run(Batch batch) {}
  }

  static class HasTwo extends Batches {
    @QueueWorker("fleet")
    void run(Batch batch) {}
  }

  static class IsFinal {
    @QueueWorker("fleet")
    final void run(Batch batch) {}
  }

  static Stream<Arguments> badMethods() {
    return Stream.of(
        Arguments.of(new TakesText(), "exactly one parameter"),
        Arguments.of(new ReturnsAFuture(), "must not return a CompletableFuture"),
        Arguments.of(new IsAsync(), "must not be @Async"),
        Arguments.of(new NamesNoQueue(), "name one of [fleet]"),
        Arguments.of(new HasTwo(), "A queue has one handler"),
        Arguments.of(new ProxyFactory(new IsFinal()).getProxy(), "neither private nor final"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("badMethods")
  void aMethodThatCannotWorkStopsTheStartAndIsNamed(Object bean, String problem) {
    context.getBeanFactory().registerSingleton("handler", bean);
    assertThat(failureOf(this::startFleet)).contains(".run", problem);
  }

  private Tasks tasks(TaskHandler work) {
    Tasks tasks = new Tasks();
    tasks.work = work;
    context.registerBean(Tasks.class, () -> tasks);
    return tasks;
  }
}
