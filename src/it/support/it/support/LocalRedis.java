package it.support;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The {@code redis-server} on PATH, on a free loopback port, with its files under target. */
public final class LocalRedis implements AutoCloseable {
  private static final String HOST = "127.0.0.1";

  private final int port = freePort();
  private final Process process;

  private LocalRedis(String... arguments) throws Exception {
    Path directory = Files.createTempDirectory(Path.of("target"), "redis");
    Path log = directory.resolve("log");
    List<String> command = new ArrayList<>(List.of("redis-server", "--bind", HOST));
    command.addAll(List.of("--port", "" + port, "--save", "", "--repl-diskless-sync-delay", "0"));
    command.addAll(List.of(arguments));
    process =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    // The log proves that the port is this server's, which an answer on it would not.
    Expect.eventually(
        "a start in " + log, () -> Files.readString(log).contains("Ready to accept connections"));
  }

  public static LocalRedis start() throws Exception {
    return new LocalRedis();
  }

  public LocalRedis startReplica() throws Exception {
    return new LocalRedis("--replicaof", HOST, "" + port);
  }

  public URI uri() {
    return URI.create("redis://" + HOST + ":" + port);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
