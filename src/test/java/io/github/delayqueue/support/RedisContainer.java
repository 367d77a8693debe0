package io.github.delayqueue.support;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.utility.DockerImageName;
import redis.clients.jedis.HostAndPort;

/** A server in a Docker container, published on loopback only. */
final class RedisContainer implements AutoCloseable {
  private static final int PORT = 6379;

  private final GenericContainer<?> container;

  private RedisContainer(GenericContainer<?> container) {
    this.container = container;
  }

  static boolean isDockerAvailable() {
    return DockerClientFactory.instance().isDockerAvailable();
  }

  static RedisContainer start(String image) {
    PortBinding loopbackOnly =
        new PortBinding(Ports.Binding.bindIp(PortClaim.HOST), ExposedPort.tcp(PORT));
    GenericContainer<?> container = new GenericContainer<>(DockerImageName.parse(image));
    container
        .withCommand("redis-server", "--protected-mode", "no", "--save", "", "--appendonly", "no")
        .withExposedPorts(PORT)
        .withCreateContainerCmdModifier(
            create -> create.getHostConfig().withPortBindings(loopbackOnly))
        .waitingFor(Wait.forLogMessage(".*Ready to accept connections.*", 1))
        .start();
    return new RedisContainer(container);
  }

  HostAndPort address() {
    // The name may also stand for ::1, where the port is not published.
    String host = container.getHost().equals("localhost") ? PortClaim.HOST : container.getHost();
    return new HostAndPort(host, container.getMappedPort(PORT));
  }

  @Override
  public void close() {
    container.stop();
  }
}
