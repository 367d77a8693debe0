package io.github.delayqueue.chaos;

import static java.util.stream.Collectors.toMap;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.RetryPolicy;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisClusterClient;
import redis.clients.jedis.UnifiedJedis;

/** A process of the run. Arguments: its role, the history's directory, a seed, node=proxy pairs. */
public final class Child {
  enum Role {
    PRODUCER,
    WORKER
  }

  static final String READY = "ready";
  static final int SHARDS = 6;
  static final Duration LEASE = Duration.ofSeconds(1);
  private static final int SOCKET_TIMEOUT_MILLIS = 500;

  private Child() {}

  static DelayQueue queue(UnifiedJedis redis) {
    return DelayQueue.builder(redis, "chaos")
        .shards(SHARDS)
        .leaseTime(LEASE)
        .retry(RetryPolicy.fixed(Duration.ofMillis(50)).withUnlimitedAttempts())
        .replicaAcks(1, Duration.ofMillis(500))
        .build();
  }

  public static void main(String[] args) throws IOException {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, error) -> {
          error.printStackTrace();
          Runtime.getRuntime().halt(1);
        });
    Path history = Path.of(args[1]);
    Random random = new Random(Long.parseLong(args[2]));
    Map<HostAndPort, HostAndPort> proxies =
        Arrays.stream(args, 3, args.length)
            .map(pair -> pair.split("=", 2))
            .collect(toMap(pair -> HostAndPort.from(pair[0]), pair -> HostAndPort.from(pair[1])));
    DelayQueue queue =
        queue(
            RedisClusterClient.builder()
                .nodes(proxies.keySet())
                .clientConfig(
                    DefaultJedisClientConfig.builder()
                        .timeoutMillis(SOCKET_TIMEOUT_MILLIS)
                        .hostAndPortMapper(proxies::get)
                        .build())
                .build());
    if (Role.valueOf(args[0]) == Role.PRODUCER) {
      for (int i = 0; i < 2; i++) {
        new Thread(new Producer(queue, Journal.ofAdds(history), random.nextLong())).start();
      }
    } else {
      queue.worker(new Handler(history, random)).threads(4).start();
    }
    System.out.println(READY);
    // Standard input ends with the parent, however that dies.
    System.in.transferTo(OutputStream.nullOutputStream());
    Runtime.getRuntime().halt(0);
  }
}
