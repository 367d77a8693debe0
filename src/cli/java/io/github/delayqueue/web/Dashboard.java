package io.github.delayqueue.web;

import com.sun.net.httpserver.HttpServer;
import io.github.delayqueue.admin.Failure;
import java.io.IOException;
import java.net.InetAddress;
import java.util.Map;
import java.util.concurrent.ExecutorService;

/** The running web server. */
public final class Dashboard implements AutoCloseable {
  private static final int MAX_CONNECTIONS = 500;

  static {
    // The JDK's server takes its limits only from properties, and has few by default.
    Map.of(
            "jdk.httpserver.maxConnections", Integer.toString(MAX_CONNECTIONS),
            "sun.net.httpserver.maxReqHeaderSize", "131072",
            "sun.net.httpserver.maxReqTime", "10",
            "sun.net.httpserver.maxRspTime", "30",
            "sun.net.httpserver.nodelay", "true")
        .forEach(System.getProperties()::putIfAbsent);
  }

  private final HttpServer server;
  private final DashboardSettings settings;
  private final ExecutorService requests = Pools.of("request", 32, MAX_CONNECTIONS);
  private final Readings readings;
  private final Changes changes;

  private Dashboard(HttpServer server, DashboardSettings settings, Source source) {
    this.server = server;
    this.settings = settings;
    readings = new Readings(source);
    changes = new Changes(source, readings);
    Router router = new Router(settings, source, readings, changes);
    router.prepare();
    server.createContext("/", router);
    server.setExecutor(requests);
    server.start();
  }

  public static Dashboard start(DashboardSettings settings, Source source) {
    try {
      return new Dashboard(HttpServer.create(settings.address(), 0), settings, source);
    } catch (IOException e) {
      String place = settings.address().getHostString() + ":" + settings.address().getPort();
      throw new Failure(Failure.Kind.FAILED, "Cannot listen on " + place + ": " + e.getMessage())
          .followedBy("Choose another --port or --bind.");
    }
  }

  /** The address of the first page, for a browser on this machine. */
  public String url() {
    InetAddress address = settings.address().getAddress();
    String host = address.isAnyLocalAddress() ? "localhost" : settings.address().getHostString();
    return "http://"
        + (host.contains(":") ? "[" + host + "]" : host)
        + ":"
        + server.getAddress().getPort()
        + settings.basePath();
  }

  @Override
  public void close() {
    server.stop(0);
    requests.shutdownNow();
    readings.close();
    changes.close();
  }
}
