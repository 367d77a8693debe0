package it.boot;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import it.orders.OrdersCheck;
import it.support.Expect;
import it.support.LocalRedis;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootVersion;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import redis.clients.jedis.Jedis;

/**
 * Stops the application while its handler holds a batch, on each kind of connection. The batch must
 * be written through Spring Data Redis, and acked. Boot chooses the versions of Jedis and Lettuce.
 */
public final class BootCheck {
  private static final String HOST = "127.0.0.1";
  private static final String PASSWORD = "secret";

  private BootCheck() {}

  public static void main(String[] args) throws Exception {
    standalone("lettuce");
    standalone("jedis");
    tls();
    sentinel();
    cluster();
    replica();
    OrdersCheck.run();
    System.out.println(
        "Passed on Spring Boot "
            + SpringBootVersion.getVersion()
            + ": standalone, TLS, Sentinel, Cluster, a replica, rollbacks, AOT and mocks");
  }

  private static void standalone(String client) throws Exception {
    try (LocalRedis server = LocalRedis.start("--requirepass", PASSWORD);
        Jedis admin = new Jedis(server.uri())) {
      admin.auth(PASSWORD);
      admin.select(3);
      stopInMidWork(
          admin,
          client,
          "host=" + HOST,
          "port=" + server.uri().getPort(),
          "password=" + PASSWORD,
          "database=3");
    }
  }

  private static void tls() throws Exception {
    Certificate certificate = Certificate.create();
    String file = certificate.file().toString();
    String key = certificate.key().toString();
    String bundle = "spring.ssl.bundle.pem.redis.";
    System.setProperty(bundle + "truststore.certificate", "file:" + file);
    System.setProperty(bundle + "keystore.certificate", "file:" + file);
    System.setProperty(bundle + "keystore.private-key", "file:" + key);
    String port = freePort();
    try (LocalRedis server =
            LocalRedis.start(
                "--tls-port",
                port,
                "--tls-cert-file",
                file,
                "--tls-key-file",
                key,
                "--tls-ca-cert-file",
                file);
        Jedis admin = new Jedis(server.uri())) {
      stopInMidWork(admin, "lettuce", "url=rediss://" + HOST + ":" + port, "ssl.bundle=redis");
    }
  }

  private static void sentinel() throws Exception {
    try (LocalRedis server = LocalRedis.start();
        LocalRedis sentinel = server.startSentinel("primary");
        Jedis admin = new Jedis(server.uri())) {
      admin.select(2);
      stopInMidWork(
          admin,
          "lettuce",
          "sentinel.master=primary",
          "sentinel.nodes=" + sentinel.uri().getAuthority(),
          "database=2");
    }
  }

  private static void cluster() throws Exception {
    try (LocalRedis server =
            LocalRedis.start(
                "--cluster-enabled",
                "yes",
                "--cluster-port",
                freePort(),
                "--cluster-announce-ip",
                HOST,
                "--requirepass",
                PASSWORD);
        Jedis admin = new Jedis(server.uri())) {
      admin.auth(PASSWORD);
      admin.clusterAddSlots(IntStream.range(0, 16_384).toArray());
      Expect.eventually("a whole Cluster", () -> admin.clusterInfo().contains("cluster_state:ok"));
      stopInMidWork(
          admin, "lettuce", "cluster.nodes=" + server.uri().getAuthority(), "password=" + PASSWORD);
    }
  }

  private static void replica() throws Exception {
    try (LocalRedis server = LocalRedis.start();
        LocalRedis replica = server.startReplica();
        Jedis admin = new Jedis(server.uri())) {
      Expect.eventually("a replica", () -> admin.info("replication").contains("state=online"));
      stopInMidWork(
          admin, "lettuce", "url=" + replica.uri(), "lettuce.read-from=replica-preferred");
    }
  }

  private static void stopInMidWork(Jedis admin, String client, String... redis) throws Exception {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--delay-queue.queues.fleet.delay=0s",
                "--delay-queue.queues.fleet.worker.threads=2",
                // This is how YAML gives a key with nothing below it.
                "--delay-queue.queues.with-defaults=",
                "--spring.data.redis.client-type=" + client,
                "--spring.main.banner-mode=off",
                "--logging.level.root=warn"));
    List.of(redis).forEach(setting -> arguments.add("--spring.data.redis." + setting));

    try (ConfigurableApplicationContext context =
        SpringApplication.run(FleetApplication.class, arguments.toArray(String[]::new))) {
      String factory = context.getBean(RedisConnectionFactory.class).getClass().getPackageName();
      Expect.equal(true, factory.endsWith(client), "Spring Data uses " + client);
      context
          .getBean("fleet", DelayQueue.class)
          .addAll(
              List.of(Item.of("car-7").withPayload("km 7"), Item.of("car-8").withPayload("km 8")));
      Positions positions = context.getBean(Positions.class);
      Expect.eventually("a batch in hand", () -> positions.working.getCount() == 0);
      Expect.equal(2L, admin.hlen("{fleet}:flight"), "ids in flight before the shutdown");
    }
    Expect.equal(Map.of("car-7", "km 7", "car-8", "km 8"), admin.hgetAll("positions"), "positions");
    Expect.equal(0L, admin.zcard("fleet") + admin.hlen("{fleet}:flight"), "ids that are not acked");
  }

  private static String freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return String.valueOf(socket.getLocalPort());
    }
  }
}
