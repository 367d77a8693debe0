package io.github.delayqueue.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.support.RedisCluster;
import io.github.delayqueue.support.RedisPair;
import io.github.delayqueue.support.RedisProcess;
import io.github.delayqueue.support.SentinelGroup;
import io.github.delayqueue.support.TestRedis;
import io.lettuce.core.SslVerifyMode;
import io.lettuce.core.resource.MappingSocketAddressResolver;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.data.redis.autoconfigure.ClientResourcesBuilderCustomizer;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.data.redis.autoconfigure.LettuceClientConfigurationBuilderCustomizer;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisSocketConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.RedisStaticMasterReplicaConfiguration;
import org.springframework.data.redis.connection.jedis.JedisClientConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.connection.lettuce.RedisCredentialsProviderFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.params.ClientKillParams;
import redis.clients.jedis.providers.ConnectionProvider;

/** The queues connect where Spring Data Redis does, or say why they cannot. */
class ConnectionTest extends SpringCase {
  private static final String REDIS = "spring.data.redis.";

  /** A second loopback address, which the certificate does not name. Only Linux has it. */
  private static final String OTHER_HOST = "127.0.0.2";

  @ParameterizedTest
  @ValueSource(strings = {"lettuce", "jedis"})
  void hostUserPasswordDatabaseAndNameAreCarriedOver(String client) {
    RedisProcess server = closing(RedisProcess.start("--requirepass", "other"));
    Jedis admin = closing(server.admin());
    admin.aclSetUser("fleet", "on", ">secret", "~*", "&*", "+@all");
    connect(
            server,
            "client-type=" + client,
            "username=fleet",
            "password=secret",
            "database=3",
            "client-name=app")
        .add("a");

    assertThat(admin.clientList().lines())
        .anyMatch(line -> line.matches(".* name=app .* db=3 .* cmd=eval.* user=fleet.*"));
    assertThat(context.getBeanNamesForType(UnifiedJedis.class)).isEmpty();
    assertSpringDataSeesTheAdd();
    context.close();
    await().untilAsserted(() -> assertThat(admin.clientList()).doesNotContain("name=app"));
  }

  @Test
  void aUrlIsCarriedOver() {
    RedisProcess server = closing(RedisProcess.start("--requirepass", "p@ss"));
    boot("url=redis://:p%40ss@" + server.address() + "/5").add("a");
    assertSpringDataSeesTheAdd();
    assertThat(server.info("db5")).startsWith("keys=");
  }

  @Test
  void aServiceConnectionWinsOverTheProperties() {
    RedisProcess unused = closing(RedisProcess.start());
    HostAndPort service = TestRedis.shared().address();
    context.registerBean(
        DataRedisConnectionDetails.class,
        () ->
            new DataRedisConnectionDetails() {
              @Override
              public Standalone getStandalone() {
                return Standalone.of(service.getHost(), service.getPort());
              }
            });
    connect(unused).add("a");
    assertThat(redis().zcard(name)).isEqualTo(1);
  }

  @Test
  void aFactoryMadeFromAUriIsFollowedThroughItsProxy() {
    RedisConfiguration server =
        LettuceConnectionFactory.createRedisConfiguration(TestRedis.shared().uri().toString());
    ProxyFactory proxy = new ProxyFactory(new LettuceConnectionFactory(server));
    proxy.setProxyTargetClass(true);
    context.getBeanFactory().registerSingleton("factory", proxy.getProxy());
    start(FLEET + "name=" + name);
    context.getBean(DelayQueue.class).add("a");
    assertThat(redis().zcard(name)).isEqualTo(1);
  }

  @Test
  void theApplicationsOwnClientWins() {
    RedisProcess unused = closing(RedisProcess.start());
    context.registerBean(UnifiedJedis.class, () -> TestRedis.shared().client());
    connect(unused).add("a");
    assertThat(redis().zcard(name)).isEqualTo(1);
  }

  @Test
  void twoClientsAndNoPrimaryAreNamed() {
    context.registerBean("cache", UnifiedJedis.class, () -> TestRedis.shared().client());
    assertThat(failureOf(this::startFleet)).contains("cache", "redis", "found 2");
  }

  @Test
  void withNoConnectionAtAllTheStartSaysWhatToAdd() {
    assertThat(failureOf(() -> start(FLEET + "delay=1m")))
        .contains("UnifiedJedis bean", "spring-boot-starter-data-redis");
  }

  @Test
  void theApplicationStartsWhileItsServerIsDown() {
    RedisProcess server = closing(RedisProcess.start());
    server.kill();
    DelayQueue queue = connect(server);
    server.restart();
    assertThat(queue.add("a")).isTrue();
    assertSpringDataSeesTheAdd();
  }

  @Test
  void withReadFromTheAddressOfAReplicaLeadsToItsPrimary() {
    RedisPair pair = closing(RedisPair.start());
    DelayQueue queue = connect(pair.nodes().get(1), "lettuce.read-from=replica-preferred");
    assertThat(queue.add("a")).isTrue();
    assertThat(closing(pair.primary().admin()).zrange(name, 0, -1)).containsExactly("a");

    pair.failOver();
    assertThat(queue.add("b")).isTrue();
    assertThat(closing(pair.primary().admin()).zrange(name, 0, -1)).containsExactly("a", "b");
  }

  @Test
  void withReadFromThePrimaryIsStillFoundWhileTheReplicaIsDown() {
    RedisPair pair = closing(RedisPair.start());
    DelayQueue queue = connect(pair.nodes().get(1), "lettuce.read-from=replica-preferred");
    queue.add("a");
    pair.nodes().get(1).kill();
    closing(pair.primary().admin()).clientKill(new ClientKillParams().type(ClientType.NORMAL));
    assertThat(queue.add("b")).isTrue();
  }

  @Test
  void withReadFromAPrimaryServesAUserWhoMayNotAskForItsRole() {
    RedisProcess server = closing(RedisProcess.start());
    closing(server.admin()).aclSetUser("fleet", "on", ">secret", "~*", "&*", "+@all", "-info");
    DelayQueue queue =
        connect(server, "lettuce.read-from=any", "username=fleet", "password=secret");
    assertThat(queue.add("a")).isTrue();
  }

  @Test
  void theTimeoutIsCarriedOver() {
    RedisProcess server = closing(RedisProcess.start());
    connect(server, "timeout=7s");
    Object client =
        new DirectFieldAccessor(context.getBean(QueueFactory.class)).getPropertyValue("ownClient");
    ConnectionProvider provider =
        (ConnectionProvider) new DirectFieldAccessor(client).getPropertyValue("provider");
    assertThat(closing(provider.getConnection()).getSoTimeout()).isEqualTo(7000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"lettuce", "jedis"})
  void aTlsBundleIsCarriedOverWithItsClientCertificate(String client) {
    RedisProcess server = tlsServer();
    try (Jedis admin = server.admin()) {
      admin.configSet("tls-ca-cert-file", admin.configGet("tls-cert-file").get("tls-cert-file"));
      admin.configSet("tls-auth-clients", "yes");
    }
    connect(server, "client-type=" + client, "ssl.bundle=redis").add("a");
    assertSpringDataSeesTheAdd();
  }

  @Test
  void aCertificateThatIsNotTrustedIsRefused() {
    DelayQueue queue = boot("url=rediss://" + tlsServer().address());
    assertThatThrownBy(() -> queue.add("a")).hasStackTraceContaining("PKIX path");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aCertificateForAnotherHostIsRefused() {
    DelayQueue queue =
        connect(
            tlsServer("--bind", "127.0.0.1", OTHER_HOST), "host=" + OTHER_HOST, "ssl.bundle=redis");
    assertThatThrownBy(() -> queue.add("a"))
        .hasStackTraceContaining("matching IP address " + OTHER_HOST);
  }

  @ParameterizedTest
  @ValueSource(strings = {"CA", "NONE"})
  @EnabledOnOs(OS.LINUX)
  void aLooserCheckOfTheCertificateIsCarriedOver(SslVerifyMode mode) {
    context.registerBean(
        LettuceClientConfigurationBuilderCustomizer.class,
        () -> lettuce -> lettuce.useSsl().verifyPeer(mode));
    connect(
            tlsServer("--bind", "127.0.0.1", OTHER_HOST),
            "host=" + OTHER_HOST,
            mode == SslVerifyMode.CA ? "ssl.bundle=redis" : "ssl.enabled=true")
        .add("a");
    assertSpringDataSeesTheAdd();
  }

  @Test
  @Tag("slow")
  void sentinelSettingsAreCarriedOverAndAFailoverIsFollowed() {
    SentinelGroup group = closing(SentinelGroup.start("--requirepass", "secret"));
    for (RedisProcess sentinel : group.sentinels()) {
      closing(sentinel.admin()).aclSetUser("watcher", "on", ">other", "~*", "&*", "+@all");
    }
    DelayQueue queue =
        boot(
            "sentinel.master=" + SentinelGroup.NAME,
            "sentinel.nodes=" + addressesOf(group.sentinels()),
            "sentinel.username=watcher",
            "sentinel.password=other",
            "password=secret",
            "database=2");
    Jedis sentinel = closing(group.sentinels().get(0).admin());
    await().untilAsserted(() -> assertThat(sentinel.clientList()).contains("user=watcher"));
    queue.add("a");
    assertSpringDataSeesTheAdd();

    group.awaitReplicated();
    RedisProcess old = group.primary();
    old.kill();
    RedisProcess promoted = group.awaitNewPrimary(old);
    await().atMost(MINUTE).ignoreExceptions().until(() -> queue.contains("a"));
    assertThat(promoted.info("db2")).startsWith("keys=");
  }

  @Test
  @Tag("slow")
  void clusterSettingsAreCarriedOver() {
    RedisCluster cluster = closing(RedisCluster.startWithoutReplicas("--requirepass", "secret"));
    properties(FLEET + "shards=6");
    DelayQueue queue =
        boot(
            "cluster.nodes=" + addressesOf(cluster.nodes()),
            "cluster.max-redirects=3",
            "password=secret");
    queue.addBatch(IntStream.range(0, 200).mapToObj(i -> "id" + i).toList());
    assertThat(queue.size()).isEqualTo(200);
    assertThat(cluster.primaries())
        .allSatisfy(node -> assertThat(node.info("db0")).startsWith("keys="));
  }

  static Stream<Arguments> unsupported() {
    HostAndPort address = TestRedis.shared().address();
    RedisConfiguration server =
        new RedisStandaloneConfiguration(address.getHost(), address.getPort());
    return Stream.of(
        Arguments.of(
            "JedisClientBuilderCustomizer",
            new JedisConnectionFactory(
                new RedisStandaloneConfiguration(address.getHost(), address.getPort()),
                JedisClientConfiguration.builder().customizeClient(client -> {}).build())),
        Arguments.of(
            "Unix socket",
            new LettuceConnectionFactory(new RedisSocketConfiguration("target/no.sock"))),
        Arguments.of(
            "masterreplica",
            new LettuceConnectionFactory(
                new RedisStaticMasterReplicaConfiguration(address.getHost(), address.getPort()))),
        Arguments.of(
            "StartTLS",
            new LettuceConnectionFactory(
                server, LettuceClientConfiguration.builder().useSsl().startTls().build())),
        Arguments.of(
            "RedisCredentialsProviderFactory",
            new LettuceConnectionFactory(
                server,
                LettuceClientConfiguration.builder()
                    .redisCredentialsProviderFactory(new RedisCredentialsProviderFactory() {})
                    .build())),
        Arguments.of(
            "a connection factory of class",
            Proxy.newProxyInstance(
                ConnectionTest.class.getClassLoader(),
                new Class<?>[] {RedisConnectionFactory.class},
                (proxy, method, arguments) -> method.invoke(server, arguments))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("unsupported")
  void whatCannotBeCarriedOverIsRefusedByName(String named, Object factory) {
    context.getBeanFactory().registerSingleton("factory", factory);
    assertThat(failureOf(() -> start(FLEET + "delay=1m"))).contains(named, "UnifiedJedis bean");
  }

  @Test
  void aMappingOfAddressesIsRefusedByName() {
    context.registerBean(
        ClientResourcesBuilderCustomizer.class,
        () ->
            resources ->
                resources.socketAddressResolver(
                    MappingSocketAddressResolver.create(UnaryOperator.identity())));
    assertThat(failureOf(() -> boot("url=" + TestRedis.shared().uri())))
        .contains("MappingSocketAddressResolver", "UnifiedJedis bean");
  }

  /** Starts a server, and defines the bundle "redis" with its certificate and key. */
  private RedisProcess tlsServer(String... arguments) {
    RedisProcess server = closing(RedisProcess.startTls(arguments));
    try (Jedis admin = server.admin()) {
      Map<String, String> files = admin.configGet("tls-*-file");
      String bundle = "spring.ssl.bundle.pem.redis.";
      properties(
          bundle + "truststore.certificate=file:" + files.get("tls-cert-file"),
          bundle + "keystore.certificate=file:" + files.get("tls-cert-file"),
          bundle + "keystore.private-key=file:" + files.get("tls-key-file"));
    }
    return server;
  }

  private DelayQueue connect(RedisProcess server, String... settings) {
    properties(
        REDIS + "host=" + server.address().getHost(), REDIS + "port=" + server.address().getPort());
    return boot(settings);
  }

  private DelayQueue boot(String... settings) {
    properties(Stream.of(settings).map(REDIS::concat).toArray(String[]::new));
    properties(FLEET + "name=" + name);
    context.register(SslAutoConfiguration.class, DataRedisAutoConfiguration.class);
    start();
    return context.getBean(DelayQueue.class);
  }

  private void assertSpringDataSeesTheAdd() {
    assertThat(context.getBean(StringRedisTemplate.class).opsForZSet().range(name, 0, -1))
        .containsExactly("a");
  }

  private static String addressesOf(List<RedisProcess> servers) {
    return servers.stream().map(RedisProcess::toString).collect(Collectors.joining(","));
  }
}
