package io.github.delayqueue.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.chaos.Child.Role;
import io.github.delayqueue.support.ChildJvm;
import io.github.delayqueue.support.RedisCluster;
import io.github.delayqueue.support.RedisProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** The processes of one role, which reach the cluster through its proxies. */
final class Crew implements AutoCloseable {
  private static final int SIZE = 2;

  private final Role role;
  private final RedisCluster cluster;
  private final Path history;
  private final Random random;
  private final List<ChildJvm> started = new ArrayList<>();
  private final List<ChildJvm> living = new ArrayList<>();

  Crew(Role role, RedisCluster cluster, Path history, long seed) {
    this.role = role;
    this.cluster = cluster;
    this.history = history;
    random = new Random(seed);
  }

  /** Starts the processes that are missing. */
  void fill() throws InterruptedException {
    while (living.size() < SIZE) {
      List<String> args = new ArrayList<>();
      args.addAll(List.of(role.name(), history.toString(), String.valueOf(random.nextLong())));
      for (RedisProcess node : cluster.nodes()) {
        args.add(node.address() + "=" + cluster.proxyOf(node).address());
      }
      ChildJvm child = ChildJvm.start(Child.class, args.toArray(String[]::new));
      started.add(child);
      living.add(child);
      child.awaitLine(Child.READY, Duration.ofMinutes(1));
    }
  }

  void replaceOne() throws InterruptedException {
    kill(living.get(random.nextInt(SIZE)));
    fill();
  }

  void pauseOne(Duration time) throws InterruptedException {
    ChildJvm child = living.get(random.nextInt(SIZE));
    child.suspend();
    Thread.sleep(time.toMillis());
    child.resume();
  }

  void killAll() throws InterruptedException {
    while (!living.isEmpty()) {
      kill(living.get(0));
    }
  }

  /** Sums the numbers that the processes have printed, which for producers counts their adds. */
  long progress() {
    return started.stream()
        .flatMap(child -> child.lines().stream())
        .filter(line -> !line.equals(Child.READY))
        .mapToLong(Long::parseLong)
        .sum();
  }

  private void kill(ChildJvm child) throws InterruptedException {
    assertThat(child.isAlive()).as("a %s lives until killed: %s", role, child.errors()).isTrue();
    child.kill();
    living.remove(child);
  }

  @Override
  public void close() {
    started.forEach(ChildJvm::close);
  }
}
