package io.github.delayqueue.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.toMap;
import static org.awaitility.Awaitility.await;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Worker;
import io.github.delayqueue.chaos.History.Holder;
import io.github.delayqueue.support.ReleasedJar;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import javax.management.JMException;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.RedisClusterClient;
import redis.clients.jedis.UnifiedJedis;

/**
 * A process of the run. Arguments: its role, the setup, the history's directory, a seed, and
 * node=proxy pairs. It prints where it has the library from, and then its {@link Status}. It reads
 * commands from standard input.
 */
public final class Child {
  enum Role {
    PRODUCER,
    /** Has a merge window, and a small pool. */
    MERGING_PRODUCER,
    /** Adds, cancels, runs and redrives jobs. */
    SCHEDULER,
    /** Runs a batch worker, a task worker and a worker for jobs. */
    WORKER,
    /** The same with a typed batch worker, except on a counter queue. */
    TYPED_WORKER,
    /** Adds, and runs a batch worker, with that release's jar. */
    FIRST_RELEASE,
    LAST_RELEASE
  }

  static final String READY = "ready ";

  /** The command to finish the rounds that have begun, close the queue and exit. */
  static final String STOP = "stop";

  /** The command to save a thread dump. The answer is this word and the file. */
  static final String DUMP = "dump";

  static final int BREAKERS_OF_A_WORKER = 3;
  private static final Duration MERGE_WINDOW = Duration.ofMillis(80);
  static final Duration SOCKET_TIMEOUT = Duration.ofMillis(500);
  private static final int SMALL_POOL = 2;
  private static final long ROUND_NANOS = 100_000_000;

  private final Setup setup;
  private final Path directory;
  private final Random random;
  private final Status status = new Status();
  private final List<Runnable> stepsToStop = new ArrayList<>();
  private volatile boolean stopping;

  private Child(Setup setup, Path directory, long seed) {
    this.setup = setup;
    this.directory = directory;
    random = new Random(seed);
  }

  public static void main(String[] args) throws IOException, JMException {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, error) -> {
          error.printStackTrace();
          Runtime.getRuntime().halt(1);
        });
    Child child = new Child(Setup.valueOf(args[1]), Path.of(args[2]), Long.parseLong(args[3]));
    Map<HostAndPort, HostAndPort> proxies =
        Arrays.stream(args, 4, args.length)
            .map(pair -> pair.split("=", 2))
            .collect(toMap(pair -> HostAndPort.from(pair[0]), pair -> HostAndPort.from(pair[1])));
    Role role = Role.valueOf(args[0]);
    UnifiedJedis redis = child.connect(role, proxies);
    child.play(role, redis);
    System.out.println(READY + ReleasedJar.libraryInUse());
    new Thread(child::printStatus).start();
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    // Standard input ends with the parent, however that dies.
    for (String line = commands.readLine(); line != null; line = commands.readLine()) {
      if (line.equals(STOP)) {
        new Thread(child::stop).start();
      } else {
        System.out.println(DUMP + " " + ThreadDump.save(child.directory, role.name(), redis));
      }
    }
    Runtime.getRuntime().halt(0);
  }

  private UnifiedJedis connect(Role role, Map<HostAndPort, HostAndPort> proxies) {
    DefaultJedisClientConfig.Builder config =
        DefaultJedisClientConfig.builder().timeoutMillis((int) SOCKET_TIMEOUT.toMillis());
    ConnectionPoolConfig pool = new ConnectionPoolConfig();
    if (role == Role.MERGING_PRODUCER) {
      pool.setMaxTotal(SMALL_POOL);
    }
    if (setup.isCluster) {
      return RedisClusterClient.builder()
          .nodes(proxies.keySet())
          .poolConfig(pool)
          .clientConfig(config.hostAndPortMapper(proxies::get).build())
          .build();
    }
    Switches switches = new Switches(directory);
    return RedisClient.builder()
        .hostAndPort(switches.endpoint())
        .poolConfig(pool)
        .clientConfig(config.hostAndPortMapper(name -> proxies.get(switches.endpoint())).build())
        .build();
  }

  private void play(Role role, UnifiedJedis redis) {
    switch (role) {
      case PRODUCER -> produce(setup.queue(redis).build(), 2, role);
      case MERGING_PRODUCER ->
          produce(setup.queue(redis).mergeWindow(MERGE_WINDOW).build(), 2, role);
      case SCHEDULER -> schedule(setup.jobs(redis));
      case WORKER, TYPED_WORKER -> {
        // Each worker has a queue object of its own, and so its own listener.
        workOnBatches(
            setup.queue(redis).build(),
            Holder.BATCH_WORKER,
            role == Role.TYPED_WORKER && !setup.isFormat2);
        workOnTasks(setup.queue(redis).build());
        workOnJobs(setup.jobs(redis));
      }
      case FIRST_RELEASE ->
          addAndWork(setup.firstReleaseQueue(redis).build(), role, Holder.FIRST_RELEASE);
      case LAST_RELEASE -> addAndWork(setup.queue(redis).build(), role, Holder.LAST_RELEASE);
    }
  }

  private void addAndWork(DelayQueue queue, Role role, Holder holder) {
    produce(queue, 1, role);
    workOnBatches(queue, holder, /* isTyped= */ false);
  }

  private void produce(DelayQueue queue, int threads, Role role) {
    boolean hasWindow = role == Role.MERGING_PRODUCER;
    Syncs syncs = (hasWindow || role == Role.PRODUCER) ? new Syncs(queue) : null;
    for (int i = 0; i < threads; i++) {
      Sender sender = new Sender(queue, new Journal(directory), status);
      long seed = random.nextLong();
      repeat(
          setup.isFormat2
              ? new Incrementer(sender, hasWindow, seed)
              : new Producer(sender, syncs, seed));
    }
    stepsToStop.add(queue::close);
  }

  private void schedule(DelayQueue jobs) {
    Sender sender = new Sender(jobs, new Journal(directory), status);
    repeat(new Scheduler(sender, setup.isFormat2, random.nextLong()));
    stepsToStop.add(jobs::close);
  }

  /** Starts a thread that plays paced rounds until the process is told to stop. */
  private void repeat(Runnable round) {
    Thread thread =
        new Thread(
            () -> {
              while (!stopping) {
                long end = System.nanoTime() + ROUND_NANOS;
                round.run();
                LockSupport.parkNanos(end - System.nanoTime());
              }
            },
            "rounds");
    thread.start();
    stepsToStop.add(() -> await().forever().until(() -> !thread.isAlive()));
  }

  private void stop() {
    stopping = true;
    stepsToStop.forEach(Runnable::run);
    Runtime.getRuntime().halt(0);
  }

  private void workOnBatches(DelayQueue queue, Holder holder, boolean isTyped) {
    Handler handler = handler(queue, holder);
    Worker.Builder worker =
        isTyped
            ? TypedWorkers.ofBatches(queue, handler)
            : queue.worker(batch -> handler.handle(batch.messages()));
    worker.threads(4).start();
  }

  private void workOnTasks(DelayQueue queue) {
    Handler handler = handler(queue, Holder.TASK_WORKER);
    queue.taskWorker(message -> handler.handle(List.of(message))).threads(8).start();
  }

  private void workOnJobs(DelayQueue jobs) {
    Handler handler = handler(jobs, Holder.JOB_WORKER);
    jobs.taskWorker(run -> handler.handle(List.of(run))).recur(Series::next).threads(4).start();
  }

  private Handler handler(DelayQueue queue, Holder holder) {
    Handler handler = new Handler(queue, holder, directory, status, random.nextLong());
    queue.addListener(handler);
    return handler;
  }

  private void printStatus() {
    while (true) {
      System.out.println(status.line());
      LockSupport.parkNanos(MILLISECONDS.toNanos(100));
    }
  }
}
