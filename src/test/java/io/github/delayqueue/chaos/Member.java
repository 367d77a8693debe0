package io.github.delayqueue.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.delayqueue.chaos.Child.Role;
import io.github.delayqueue.chaos.Status.Count;
import io.github.delayqueue.support.ChildJvm;
import io.github.delayqueue.support.FaultProxy;
import io.github.delayqueue.support.RedisProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.awaitility.core.ConditionTimeoutException;

/** One place in the crew: a proxy of its own before each server, and one process at a time. */
final class Member implements AutoCloseable {
  /** Starts a {@link Child} that has the library from this place. */
  record Launcher(Path library, Function<String[], ChildJvm> start) {}

  final Role role;
  private final Launcher launcher;
  private final Setup setup;
  private final Path directory;
  private final Map<RedisProcess, FaultProxy> proxies = new LinkedHashMap<>();
  private ChildJvm process;
  private long addsOfTheKilled;

  Member(Role role, Launcher launcher, Setup setup, List<RedisProcess> nodes, Path directory) {
    this.role = role;
    this.launcher = launcher;
    this.setup = setup;
    this.directory = directory;
    nodes.forEach(node -> proxies.put(node, FaultProxy.start(node.address())));
  }

  void start(long seed) throws InterruptedException {
    List<String> args =
        new ArrayList<>(
            List.of(role.name(), setup.name(), directory.toString(), Long.toString(seed)));
    proxies.forEach((node, proxy) -> args.add(node.address() + "=" + proxy.address()));
    process = launcher.start().apply(args.toArray(String[]::new));
    assertThat(process.awaitLine(Child.READY, Duration.ofMinutes(1)))
        .isEqualTo(Child.READY + launcher.library());
  }

  boolean isRunning() {
    return process != null;
  }

  void kill() throws InterruptedException {
    checkAlive();
    process.kill();
    addsOfTheKilled += count(Count.ACKNOWLEDGED_ADDS);
    process.close();
    process = null;
  }

  /** Lets the process finish its calls and close its queue. */
  void stop() throws InterruptedException {
    process.send(Child.STOP);
    awaitOrDump("has stopped", () -> !process.isAlive());
    assertThat(process.awaitExit(Crew.PATIENCE)).as(process::errors).isZero();
  }

  void awaitCount(Count count, long least, String after) throws InterruptedException {
    awaitOrDump(
        "has more " + count + " after " + after,
        () -> {
          checkAlive();
          return count(count) >= least;
        });
  }

  private void awaitOrDump(String what, Callable<Boolean> condition) throws InterruptedException {
    try {
      await("a " + role + " " + what)
          .pollDelay(Duration.ZERO)
          .pollInterval(Duration.ofMillis(50))
          .atMost(Crew.PATIENCE)
          .until(condition);
    } catch (ConditionTimeoutException stuck) {
      throw new AssertionError(stuck.getMessage() + " See the " + dumpThreads(), stuck);
    }
  }

  /** Returns a line that names the file. */
  String dumpThreads() throws InterruptedException {
    process.send(Child.DUMP);
    return process.awaitLine(Child.DUMP, Crew.PATIENCE);
  }

  private void checkAlive() {
    assertThat(process.isAlive())
        .as(() -> "a " + role + " lives until killed: " + process.errors())
        .isTrue();
  }

  void pause(Duration time) throws InterruptedException {
    process.suspend();
    Thread.sleep(time.toMillis());
    process.resume();
  }

  Collection<FaultProxy> proxies() {
    return proxies.values();
  }

  FaultProxy proxyOf(RedisProcess node) {
    return proxies.get(node);
  }

  /** What the present process has last printed. */
  long count(Count count) {
    List<String> lines = isRunning() ? process.lines() : List.of();
    return lines.size() < 2 ? 0 : Status.read(lines.get(lines.size() - 1), count);
  }

  /** The acknowledged adds of all processes that have had this place, or a few less. */
  long adds() {
    return addsOfTheKilled + count(Count.ACKNOWLEDGED_ADDS);
  }

  @Override
  public void close() {
    if (isRunning()) {
      process.close();
    }
    proxies.values().forEach(FaultProxy::close);
  }
}
