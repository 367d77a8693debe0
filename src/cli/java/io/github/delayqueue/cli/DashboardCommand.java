package io.github.delayqueue.cli;

import io.github.delayqueue.admin.Catalog;
import io.github.delayqueue.admin.Failure;
import io.github.delayqueue.admin.Monitor;
import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.web.Dashboard;
import io.github.delayqueue.web.DashboardSettings;
import io.github.delayqueue.web.Source;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "dashboard",
    sortOptions = false,
    description = "Serve web pages that show the queues, until the process is stopped.")
final class DashboardCommand implements Subcommand {
  private static final String PASSWORD = "DELAY_QUEUE_DASHBOARD_PASSWORD";

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The port to listen on, or 0 for any free one. The default is 8379.")
  int port = 8379;

  @Option(
      names = "--bind",
      paramLabel = "ADDRESS",
      description =
          "The address to listen on. The default is 127.0.0.1. One that is not loopback needs "
              + PASSWORD
              + " or --proxy-login.")
  String bind = "127.0.0.1";

  @Option(
      names = "--proxy-login",
      description = "A proxy does the login, and nothing else can reach the port.")
  boolean proxyLogin;

  @Option(
      names = "--allow-host",
      paramLabel = "HOST",
      description = "A host name by which browsers reach the dashboard. It can be repeated.")
  List<String> hosts = new ArrayList<>();

  @Option(
      names = "--base-path",
      paramLabel = "PATH",
      description = "The path under which a proxy serves the dashboard, such as /queues.")
  String basePath = "/";

  @Option(
      names = "--allow-changes",
      description = "Offer to pause, resume, run, remove, redrive and purge.")
  boolean allowChanges;

  @Option(
      names = "--hide-payloads",
      description = "Send no payloads, increments or error messages to the browser.")
  boolean hidePayloads;

  @Override
  public void run(Context context) {
    DashboardSettings settings = settings(context.environment.get(PASSWORD));
    Source source = new ContextSource(context);
    connect(source, context);
    try (Dashboard dashboard = Dashboard.start(settings, source)) {
      context.result(
          new Json().with("url", dashboard.url()),
          List.of(
              "The dashboard is at " + dashboard.url(),
              (allowChanges ? "It allows changes." : "It is read-only.")
                  + " Press Ctrl+C to stop it."));
      context.terminal.flush();
      Thread.sleep(Long.MAX_VALUE);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private DashboardSettings settings(@Nullable String givenPassword) {
    String password = givenPassword == null || givenPassword.isEmpty() ? null : givenPassword;
    InetAddress address = address();
    if (!address.isLoopbackAddress() && password == null && !proxyLogin) {
      throw Failure.badInput(
          "Other machines could reach the dashboard at "
              + Parsing.quote(bind)
              + ". Set "
              + PASSWORD
              + ", or add --proxy-login if a proxy does the login.");
    }
    String folder = ("/" + basePath + "/").replaceAll("/+", "/");
    if (!folder.matches("(/[\\w~-][\\w.~-]*)*/")) {
      throw Failure.badInput(
          "--base-path must be a path such as /queues, but is " + Parsing.quote(basePath) + ".");
    }
    for (String host : hosts) {
      if (!host.matches("[\\w.-]+|\\[[\\p{XDigit}:.]+]")) {
        throw Failure.badInput(
            "--allow-host must be a host name alone, such as ops.example.com, with no port.");
      }
    }
    return new DashboardSettings(
        new InetSocketAddress(address, Checks.range(port, 0, 65_535, "--port")),
        List.copyOf(hosts),
        password,
        folder,
        allowChanges,
        hidePayloads);
  }

  private InetAddress address() {
    try {
      return InetAddress.getByName(bind);
    } catch (UnknownHostException e) {
      throw Failure.badInput("--bind names an unknown address: " + Parsing.quote(bind) + ".");
    }
  }

  /** A wrong URL or password ends the command. A server that is down may come back. */
  private static void connect(Source source, Context context) {
    try {
      source.catalog(context);
    } catch (RuntimeException e) {
      Failure failure = source.explain(e);
      if (failure.kind != Failure.Kind.TRY_AGAIN) {
        throw failure;
      }
      context.warn(String.valueOf(failure.followedBy("The dashboard keeps trying.").getMessage()));
    }
  }

  private record ContextSource(Context context) implements Source {
    @Override
    public String server() {
      ServerUrl url = Server.urlsOf(context.options, context.environment).get(0);
      return url.addresses().get(0) + (url.database() == 0 ? "" : "/" + url.database());
    }

    @Override
    public String keyPrefix() {
      return context.options.keyPrefix;
    }

    @Override
    public Catalog catalog(Monitor monitor) {
      return context.catalog(monitor);
    }

    @Override
    public void warn(String sentence) {
      context.warn(sentence);
    }

    @Override
    public Failure explain(Throwable error) {
      Failure failure = Errors.explain(error);
      return new Failure(failure.kind, Passwords.hide(String.valueOf(failure.getMessage())));
    }
  }
}
