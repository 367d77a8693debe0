package io.github.delayqueue.chaos;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.QueueStats;
import io.github.delayqueue.internal.store.Key;
import io.github.delayqueue.internal.store.Keys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.exceptions.JedisException;

/** Keeps one setup's queues busy through some faults, drains them, and returns what happened. */
record Run(Setup setup, List<Fault> faults, long leastAdds, Random random, Path directory) {
  private static final long NO_EXPIRY = -1;

  History play() throws IOException, InterruptedException {
    Switches switches = new Switches(directory);
    Timeline timeline = new Timeline();
    try (Servers servers =
            setup.isCluster
                ? new ClusterServers(setup, timeline, random.nextLong())
                : new PairServers(switches);
        LeaseWatcher watcher = new LeaseWatcher(setup, servers.nodes());
        Crew crew = new Crew(setup, servers.nodes(), directory)) {
      for (Member member : crew.current()) {
        member.start(random.nextLong());
      }
      crew.awaitProgress("the start");
      Saboteur saboteur = new Saboteur(setup, servers, crew, switches, timeline, random.nextLong());
      for (Fault fault : faults) {
        note(fault);
        saboteur.cause(fault);
        crew.awaitProgress(fault.name());
      }
      saboteur.killReleased();
      while (crew.adds() < leastAdds) {
        crew.awaitProgress("the last fault");
      }
      for (Member producer : crew.producers) {
        producer.stop();
      }
      crew.scheduler.stop();
      awaitDrained(servers, crew);
      for (Member worker : crew.workers) {
        worker.kill();
      }
      note(timeline);
      assertNoGroupIsLeft(servers);

      History history =
          new History(
              new ArrayList<>(),
              new ArrayList<>(),
              new ArrayList<>(),
              watcher.renewals(),
              timeline,
              new Counts());
      JournalReader.readAll(directory, setup, history);
      return history;
    }
  }

  /** For whoever looks into a failed run. */
  private void note(Object what) throws IOException {
    Files.writeString(
        directory.resolve("faults.txt"), Journal.now() + " " + what + "\n", CREATE, APPEND);
  }

  private void awaitDrained(Servers servers, Crew crew) throws InterruptedException {
    try (UnifiedJedis redis = servers.client();
        DelayQueue main = setup.queue(redis).build();
        DelayQueue jobs = setup.jobs(redis)) {
      await("the queues are drained")
          .atMost(Crew.PATIENCE)
          .ignoreExceptionsMatching(
              e -> e instanceof DelayQueueException || e instanceof JedisException)
          .until(
              () ->
                  Stream.of(main, jobs).filter(queue -> redriveAndIsEmpty(queue, redis)).count()
                      == 2);
    } catch (ConditionTimeoutException stuck) {
      for (Member worker : crew.workers) {
        worker.dumpThreads();
      }
      throw stuck;
    }
  }

  private void assertNoGroupIsLeft(Servers servers) {
    try (UnifiedJedis redis = servers.client()) {
      for (int shard = 0; shard < setup.shards; shard++) {
        for (Key key : List.of(Key.GROUP_IDS, Key.GROUP_TURNS, Key.GROUP_HELD, Key.GROUP_RATES)) {
          String name = Keys.ofShard(Setup.JOBS, shard, setup.shards).name(key);
          assertThat(redis.pttl(name))
              .as(() -> "the expiry of " + name + ", which holds " + redis.zrange(name, 0, 9))
              .isNotEqualTo(NO_EXPIRY);
        }
      }
    }
  }

  private boolean redriveAndIsEmpty(DelayQueue queue, UnifiedJedis redis) {
    // An extra run that waits is in no count.
    boolean hasAttempts =
        IntStream.range(0, setup.shards)
            .anyMatch(shard -> redis.exists(setup.leasesKey(queue.name(), shard)));
    QueueStats stats = queue.stats();
    if (stats.dead() > 0) {
      queue.deadLetters().redriveAll();
    }
    return !hasAttempts && stats.pending() + stats.inFlight() + stats.dead() == 0;
  }
}
