package io.github.delayqueue.spring;

import io.github.delayqueue.BatchHandler;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Worker;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/** Starts and stops a worker for each {@link QueueWorker} method. It can start them again. */
final class WorkerLifecycle implements SmartInitializingSingleton, SmartLifecycle {
  /**
   * Later phases start last and stop first. This one is after those of the web server, of Spring's
   * executors, and of the connection factories of Spring Data Redis.
   */
  private static final int PHASE = SmartLifecycle.DEFAULT_PHASE - 512;

  /** The default of {@link Worker.Builder#maxHandlingTime}. */
  private static final Duration DEFAULT_TIME_LIMIT = Duration.ofMinutes(10);

  private static final Logger LOG = LoggerFactory.getLogger(DelayQueue.class);
  private static final String SHUTDOWN_TIMEOUT = "spring.lifecycle.timeout-per-shutdown-phase";
  private static final String TRANSACTION_LISTENER =
      "org.springframework.transaction.TransactionExecutionListener";

  private final ConfigurableListableBeanFactory beans;
  private final Environment environment;
  private final WorkerFinder finder;

  /** Both by the name of the queue's bean. */
  private final Map<String, Worker.Builder> builders = new ConcurrentHashMap<>();

  private final Map<String, Worker> workers = new ConcurrentHashMap<>();

  WorkerLifecycle(
      ConfigurableListableBeanFactory beans, Environment environment, WorkerFinder finder) {
    this.beans = beans;
    this.environment = environment;
    this.finder = finder;
  }

  @Override
  public void afterSingletonsInstantiated() {
    List<WorkerMethod> methods = finder.search();
    boolean hasTransactions =
        !methods.isEmpty()
            && ClassUtils.isPresent(TRANSACTION_LISTENER, beans.getBeanClassLoader());
    if (hasTransactions) {
      TransactionWatch.listenIn(beans);
    }
    Map<String, DeclaredQueue> declared = DeclaredQueues.in(environment);
    Map<String, WorkerMethod> byQueue = new HashMap<>();
    for (WorkerMethod method : methods) {
      WorkerMethod other = byQueue.put(method.queue(), method);
      if (other != null) {
        throw method.invalid("would share the ids with " + other + ". A queue has one handler");
      }
      prepare(method, settingsOf(method.queue(), declared), hasTransactions);
    }
    List<String> idle = new ArrayList<>();
    for (String queue : beans.getBeanNamesForType(DelayQueue.class, true, false)) {
      if (!byQueue.containsKey(queue)
          && settingsOf(queue, declared).map(QueueSettings::isWorkerEnabled).orElse(true)) {
        idle.add(queue);
      }
    }
    finder.warnOfHiddenMethods(idle);
  }

  private Optional<QueueSettings> settingsOf(String queue, Map<String, DeclaredQueue> declared) {
    return Optional.ofNullable(declared.get(queue))
        .map(properties -> new QueueSettings(properties, environment, beans));
  }

  private DelayQueue queueOf(WorkerMethod method) {
    String name = method.queue();
    if (!beans.containsBean(name) || !beans.isTypeMatch(name, DelayQueue.class)) {
      throw method.invalid(
          "names no DelayQueue bean. Set a property such as delay-queue.queues.%s.delay, or name one of %s"
              .formatted(name, Arrays.toString(beans.getBeanNamesForType(DelayQueue.class))));
    }
    return beans.getBean(name, DelayQueue.class);
  }

  private void prepare(
      WorkerMethod method, Optional<QueueSettings> settings, boolean hasTransactions) {
    Duration timeLimit =
        settings.flatMap(QueueSettings::maxHandlingTime).orElse(DEFAULT_TIME_LIMIT);
    DelayQueue queue = queueOf(method);
    ObservationRegistry observations =
        beans.getBeanProvider(ObservationRegistry.class).getIfUnique();
    UnaryOperator<BatchHandler> around =
        handler -> {
          BatchHandler guarded = hasTransactions ? new GuardedHandler(handler, timeLimit) : handler;
          return observations == null
              ? guarded
              : new ObservedHandler(guarded, queue.name(), observations);
        };
    Worker.Builder worker = method.workerOn(queue, new JsonCodecs(beans), around);
    if (worker == null) {
      LOG.info("@QueueWorker on {} does not run, because its queue is a mock", method);
      return;
    }
    settings.ifPresent(given -> given.configure(worker));
    if (settings.map(QueueSettings::isWorkerEnabled).orElse(true)) {
      builders.put(method.queue(), worker);
    }
  }

  /** What this process runs for a queue, in the words of the health indicator. */
  String stateOf(String queue) {
    Worker worker = workers.get(queue);
    if (worker != null && worker.isRunning()) {
      return "running";
    }
    return builders.containsKey(queue) ? "stopped" : "none";
  }

  @Override
  public void start() {
    if (workers.isEmpty()) {
      builders.forEach((queue, builder) -> workers.put(queue, builder.start()));
    }
  }

  /** Closes the workers side by side, so that none goes on claiming while another finishes. */
  @Override
  public void stop() {
    Duration timeout =
        Binder.get(environment)
            .bind(SHUTDOWN_TIMEOUT, Duration.class)
            .orElseGet(() -> Duration.ofSeconds(30));
    List<CompletableFuture<Void>> closes = new ArrayList<>();
    for (Worker worker : workers.values()) {
      closes.add(
          CompletableFuture.runAsync(() -> worker.close(timeout), WorkerLifecycle::runApart));
    }
    workers.clear();
    closes.forEach(CompletableFuture::join);
  }

  /** If the system has no thread to give, the workers close one after another. */
  private static void runApart(Runnable close) {
    try {
      new Thread(close, "delay-queue-stop").start();
    } catch (OutOfMemoryError noMoreThreads) {
      close.run();
    }
  }

  @Override
  public boolean isRunning() {
    return !workers.isEmpty();
  }

  @Override
  public int getPhase() {
    return PHASE;
  }
}
