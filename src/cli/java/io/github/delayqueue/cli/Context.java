package io.github.delayqueue.cli;

import io.github.delayqueue.admin.AppSettings;
import io.github.delayqueue.admin.Catalog;
import io.github.delayqueue.admin.Failure;
import io.github.delayqueue.admin.Monitor;
import io.github.delayqueue.admin.StoredQueue;
import io.github.delayqueue.internal.base.Log;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a running command has. It connects when the command first needs the server. */
final class Context implements Monitor, AutoCloseable {
  final Options options;
  final Terminal terminal;
  final Map<String, String> environment;
  private @Nullable Server server;

  Context(Options options, Terminal terminal, Map<String, String> environment) {
    this.options = options;
    this.terminal = terminal;
    this.environment = environment;
  }

  Catalog catalog() {
    return catalog(this);
  }

  /** The dashboard calls this from several threads. */
  synchronized Catalog catalog(Monitor monitor) {
    if (server == null) {
      server = Server.connect(options, environment);
    }
    AppSettings app = new AppSettings(options.keyPrefix, options.lockKey, options.offset);
    return new Catalog(server.redis, server.provider, app, monitor);
  }

  StoredQueue open(String name) {
    return catalog()
        .open(name)
        .orElseThrow(
            () ->
                Failure.notFound(
                    "There is no queue "
                        + Log.quote(name)
                        + ". The command \"queues\" lists them."));
  }

  /** Says what the command will do, and returns only if the operator agrees. */
  void confirm(String plan) {
    if (options.yes) {
      terminal.tell(plan);
    } else {
      terminal.confirm(plan);
    }
  }

  /** Prints the result in the form that was asked for. */
  void result(Json json, List<String> sentences) {
    (options.json ? List.of(json.toString()) : sentences).forEach(terminal::print);
  }

  @Override
  public Progress begin(String step, long total) {
    return new ProgressLines(terminal, step, total);
  }

  @Override
  public void warn(String sentence) {
    terminal.tell(sentence);
  }

  @Override
  public synchronized void close() {
    if (server != null) {
      server.close();
    }
  }
}
