package io.github.delayqueue.support;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.github.delayqueue.Batch;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.internal.consume.WaitingRoom;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.exceptions.JedisBusyException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.params.ClientKillParams;

/** For tests that break, reconfigure or count on a server, and so need one each. */
public abstract class OwnServerCase extends QueueCase {
  /** The ids that {@link #record} was given. */
  protected final List<String> handled = new CopyOnWriteArrayList<>();

  private final Set<Thread> earlierThreads = Thread.getAllStackTraces().keySet();
  private RedisProcess server;
  private RedisClient client;

  /** Makes this the test's server, in place of a plain one. It must come before any use. */
  protected void use(RedisProcess own) {
    assertThat(server).isNull();
    server = closing(own);
  }

  protected RedisProcess server() {
    if (server == null) {
      use(RedisProcess.start());
    }
    return server;
  }

  @Override
  protected RedisClient redis() {
    if (client == null) {
      client = closing(server().client());
    }
    return client;
  }

  protected RedisClient poolOf(int size) {
    ConnectionPoolConfig pool = new ConnectionPoolConfig();
    pool.setMaxTotal(size);
    return closing(RedisClient.builder().hostAndPort(server().address()).poolConfig(pool).build());
  }

  protected RedisClient through(FaultProxy proxy, Duration timeout) {
    return closing(
        RedisClient.builder()
            .hostAndPort(proxy.address())
            .clientConfig(server().clientConfig().timeoutMillis((int) timeout.toMillis()).build())
            .build());
  }

  /** A client of the ACL user "app", who is given these rules. */
  protected RedisClient userWith(String rules) {
    administer(admin -> admin.aclSetUser("app", ("reset on >secret " + rules).split(" ", -1)));
    return closing(server().client(server().clientConfig().user("app").password("secret").build()));
  }

  /** The test's queue on that client, on the server's clock and with no delay. */
  protected DelayQueue.Builder on(RedisClient redis) {
    return on(redis, name);
  }

  protected static DelayQueue.Builder on(RedisClient redis, String queueName) {
    return DelayQueue.builder(redis, queueName).delay(NOW);
  }

  protected void administer(Consumer<Jedis> work) {
    try (Jedis admin = server().admin()) {
      work.accept(admin);
    }
  }

  protected void killConnections(ClientType type) {
    administer(admin -> admin.clientKill(ClientKillParams.clientKillParams().type(type)));
  }

  /** Keeps the server in an endless script until the result is closed. */
  protected AutoCloseable busyScript() {
    Jedis looper = closing(server().admin());
    Jedis killer = closing(server().admin());
    Future<?> loop = inBackground(() -> looper.eval("while true do end"));
    eventually().until(() -> catchThrowable(killer::ping) instanceof JedisBusyException);
    return () -> {
      killer.scriptKill();
      assertThat(failureOf(loop)).isInstanceOf(JedisException.class);
    };
  }

  protected void record(Batch batch) {
    handled.addAll(batch.ids());
  }

  /** Starts a take, and returns when its first look is over. */
  protected Future<Batch> waitingTake(DelayQueue queue) {
    return parkedIn(WaitingRoom.class, queue::takeBatch);
  }

  /** Starts a call, and returns when it waits somewhere below that class. */
  protected <T> Future<T> parkedIn(Class<?> place, Callable<T> call) {
    CompletableFuture<Thread> caller = new CompletableFuture<>();
    Future<T> result =
        inBackground(
            () -> {
              caller.complete(Thread.currentThread());
              return call.call();
            });
    eventually().until(() -> result.isDone() || isBlockedIn(caller.join(), place));
    return result;
  }

  protected long subscriptions() {
    try (Jedis admin = server().admin()) {
      return admin.pubsubChannels().stream()
          .mapToLong(channel -> admin.pubsubNumSub(channel).get(channel))
          .sum();
    }
  }

  /** A new subscription prompts a look. Once that is over, only a hint can wake a consumer. */
  protected void awaitListening(int subscriptions) {
    eventually().until(() -> subscriptions() == subscriptions);
    AtomicLong last = new AtomicLong(-1);
    eventually()
        .pollInterval(Duration.ofMillis(100))
        .until(
            () -> {
              long calls = server().calls("evalsha");
              return last.getAndSet(calls) == calls;
            });
  }

  /** The library's live threads that this test caused. */
  protected List<Thread> libraryThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("delay-queue-"))
        .filter(thread -> !earlierThreads.contains(thread))
        .toList();
  }

  protected static List<String> idsOf(Future<Batch> take) throws Exception {
    return take.get(20, SECONDS).ids();
  }

  protected static Throwable failureOf(Future<?> call) {
    ExecutionException failure =
        catchThrowableOfType(ExecutionException.class, () -> call.get(20, SECONDS));
    assertThat(failure).as("the call's failure").isNotNull();
    return failure.getCause();
  }
}
