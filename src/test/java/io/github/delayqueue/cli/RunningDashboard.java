package io.github.delayqueue.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import redis.clients.jedis.HostAndPort;

/** The command "dashboard", on a thread of this JVM. */
public final class RunningDashboard implements AutoCloseable {
  private final Thread thread;
  private final URI url;

  /** It takes a free port, unless the options name one. */
  public RunningDashboard(HostAndPort redis, Map<String, String> environment, String... options) {
    String[] args =
        Stream.of(
                Stream.of("--url", "redis://" + redis, "dashboard"),
                Stream.of(options),
                Stream.of(options).anyMatch("--port"::equals)
                    ? Stream.<String>empty()
                    : Stream.of("--port", "0"))
            .flatMap(part -> part)
            .toArray(String[]::new);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal = new Terminal(InputStream.nullInputStream(), out, err);
    Thread command = new Thread(() -> Main.run(args, terminal, environment));
    command.start();
    Awaitility.await()
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofSeconds(30))
        .until(() -> out.size() > 0 || !command.isAlive());
    assertThat(out.toString(UTF_8)).as(err.toString(UTF_8)).startsWith("The dashboard is at ");
    thread = command;
    url = URI.create(out.toString(UTF_8).replaceFirst("(?s).*?(http\\S+).*", "$1"));
  }

  public URI url() {
    return url;
  }

  @Override
  public void close() {
    thread.interrupt();
    Awaitility.await().pollInterval(Duration.ofMillis(10)).until(() -> !thread.isAlive());
  }
}
