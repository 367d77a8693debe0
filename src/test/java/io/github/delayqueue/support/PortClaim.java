package io.github.delayqueue.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A loopback port that stays ours while its server is down.
 *
 * <p>Servers get even ports, and the claim is a socket on the odd port above, which keeps other
 * test JVMs away. The port and its Cluster bus port lie below the ephemeral range, so no outgoing
 * connection takes them either.
 */
final class PortClaim implements AutoCloseable {
  static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  static final String HOST = LOOPBACK.getHostAddress();

  private static final int FIRST_PORT = 10_000;
  private static final int BUS_OFFSET = 10_000;
  private static final int ATTEMPTS = 100;

  private final ServerSocket marker;

  private PortClaim(ServerSocket marker) {
    this.marker = marker;
  }

  static PortClaim take() {
    IOException clash = null;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      int port = FIRST_PORT + 2 * ThreadLocalRandom.current().nextInt(BUS_OFFSET / 2);
      try {
        listen(port).close();
        listen(port + BUS_OFFSET).close();
        return new PortClaim(listen(port + 1));
      } catch (IOException e) {
        clash = e;
      }
    }
    throw new UncheckedIOException("No free port on " + HOST, clash);
  }

  private static ServerSocket listen(int port) throws IOException {
    return new ServerSocket(port, 1, LOOPBACK);
  }

  int port() {
    return marker.getLocalPort() - 1;
  }

  @Override
  public void close() {
    try {
      marker.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
