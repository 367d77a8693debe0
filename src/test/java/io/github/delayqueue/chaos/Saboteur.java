package io.github.delayqueue.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.delayqueue.chaos.Status.Count;
import io.github.delayqueue.chaos.Timeline.Span;
import io.github.delayqueue.support.FaultProxy;
import io.github.delayqueue.support.RedisProcess;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import redis.clients.jedis.Jedis;

/** Causes one fault at a time, and returns when the servers and the crew are whole again. */
final class Saboteur {
  /** Longer than a lease and a socket timeout, and shorter than the Cluster's node timeout. */
  private static final Duration PAUSE = Setup.LEASE.plusMillis(500);

  /** Long enough for a handler to run well beside its successor, unless it is interrupted. */
  private static final Duration CUT_OFF = Setup.LEASE.multipliedBy(2);

  /** Calls time out, and so do their repeats and the connections that replace the broken ones. */
  private static final Duration STALL = Child.SOCKET_TIMEOUT.multipliedBy(8);

  private static final Duration PROBING = Duration.ofSeconds(2);
  private static final int LOST_REPLIES_OF_A_PROCESS = 2;
  private static final int LATE_REQUESTS_OF_A_PROCESS = 3;
  private static final int FAULTS_BESIDE_THE_RELEASED_JAR = 3;

  private final Setup setup;
  private final Servers servers;
  private final Crew crew;
  private final Switches switches;
  private final Timeline timeline;
  private final Random random;
  private long releasedSince;
  private int faultsSinceReleased;

  Saboteur(
      Setup setup, Servers servers, Crew crew, Switches switches, Timeline timeline, long seed) {
    this.setup = setup;
    this.servers = servers;
    this.crew = crew;
    this.switches = switches;
    this.timeline = timeline;
    random = new Random(seed);
  }

  void cause(Fault fault) throws IOException, InterruptedException {
    if (++faultsSinceReleased > FAULTS_BESIDE_THE_RELEASED_JAR) {
      killReleased();
    }
    int shard = random.nextInt(setup.shards);
    RedisProcess primary = servers.primaryOf(shard);
    switch (fault) {
      case KILL_PRODUCER -> replace(anyOf(crew.producers));
      case KILL_WORKER -> replace(anyOf(crew.workers));
      case PAUSE_PRODUCER -> anyOf(crew.producers).pause(PAUSE);
      case PAUSE_WORKER -> anyOf(crew.workers).pause(PAUSE);
      case CUT_OFF_WORKER -> silence(anyOf(crew.workers).proxies(), CUT_OFF);
      case CUT_CONNECTIONS -> proxiesOf(crew.all(), primary).forEach(FaultProxy::cutConnections);
      case LOSE_REPLIES -> loseReplies(primary);
      case LATE_REQUESTS -> delayRequests(primary);
      case STALL -> silence(proxiesOf(crew.all(), primary), STALL);
      case FAILING_HANDLER -> failHandlers();
      case FIRST_RELEASE -> startReleased(crew.firstRelease);
      case LAST_RELEASE -> startReleased(crew.lastRelease);
      case FREEZE_NODE -> freeze(shard, primary);
      case RESTART -> restart(shard, primary);
      case RESHARD, GRACEFUL_FAILOVER, CRASH_FAILOVER, MOVE_ENDPOINT -> servers.cause(fault, shard);
    }
    servers.awaitHealthy();
  }

  void killReleased() throws InterruptedException {
    if (crew.lastRelease.isRunning()) {
      crew.lastRelease.kill();
    }
    if (crew.firstRelease.isRunning()) {
      crew.firstRelease.kill();
      // Its last requests may still be on their way.
      long end = Journal.now() + Setup.LEASE.toMillis() * 1000;
      timeline.firstReleaseLives().add(new Span(releasedSince, end));
    }
  }

  private void startReleased(Member released) throws InterruptedException {
    killReleased();
    releasedSince = Journal.now();
    faultsSinceReleased = 0;
    released.start(random.nextLong());
    Crew.awaitAtWork(released);
  }

  private Member anyOf(List<Member> members) {
    return members.get(random.nextInt(members.size()));
  }

  private void replace(Member member) throws InterruptedException {
    member.kill();
    member.start(random.nextLong());
  }

  private static List<FaultProxy> proxiesOf(List<Member> members, RedisProcess node) {
    return members.stream().map(member -> member.proxyOf(node)).toList();
  }

  /** The clients run on, and hear nothing. Unlike a frozen node, this starts no failover. */
  private static void silence(Collection<FaultProxy> proxies, Duration time)
      throws InterruptedException {
    proxies.forEach(proxy -> proxy.swallow(true));
    Thread.sleep(time.toMillis());
    for (FaultProxy proxy : proxies) {
      proxy.swallow(false);
      proxy.cutConnections();
    }
  }

  private void delayRequests(RedisProcess primary) throws InterruptedException {
    List<FaultProxy> proxies = proxiesOf(crew.current(), primary);
    // One at a time, so that the repeat gets through and the call returns.
    for (int i = 1; i <= LATE_REQUESTS_OF_A_PROCESS; i++) {
      int held = i;
      proxies.forEach(proxy -> proxy.holdNextRequests(1));
      await("requests are held")
          .atMost(Crew.PATIENCE)
          .until(() -> proxies.stream().allMatch(proxy -> proxy.heldRequests() == held));
      crew.awaitCallsEnded(Journal.now(), "a held request");
    }
    // A copy does most harm when its ids have left the queue.
    crew.awaitProgress("the held requests");
    for (FaultProxy proxy : proxies) {
      assertThat(proxy.deliverHeldRequests())
          .as("the answers to late requests")
          .hasSize(LATE_REQUESTS_OF_A_PROCESS)
          .doesNotContain("no answer", "no connection");
    }
  }

  private void loseReplies(RedisProcess primary) {
    List<FaultProxy> proxies = proxiesOf(crew.current(), primary);
    int goal = lostReplies(proxies) + proxies.size() * LOST_REPLIES_OF_A_PROCESS;
    proxies.forEach(proxy -> proxy.dropNextReplies(LOST_REPLIES_OF_A_PROCESS));
    await("replies are lost").atMost(Crew.PATIENCE).until(() -> lostReplies(proxies) >= goal);
  }

  private static int lostReplies(List<FaultProxy> proxies) {
    return proxies.stream().mapToInt(FaultProxy::droppedReplies).sum();
  }

  private void failHandlers() throws IOException, InterruptedException {
    switches.stopDatabase();
    // A call that succeeded just before the outage closes a breaker whenever it is settled.
    await("every circuit breaker stays open")
        .pollInSameThread()
        .atMost(Crew.PATIENCE)
        .until(this::recordProbing);
    switches.startDatabase();
  }

  private boolean recordProbing() throws InterruptedException {
    long closed = ofWorkers(Count.CLOSED_BREAKERS);
    long open = ofWorkers(Count.OPENED_BREAKERS) - closed;
    if (open < (long) crew.workers.size() * Child.BREAKERS_OF_A_WORKER) {
      return false;
    }
    // Claims that were sent before a breaker opened get time to arrive.
    Thread.sleep(Setup.LEASE.toMillis());
    long from = Journal.now();
    Thread.sleep(PROBING.toMillis());
    // However slow the machine is, the outage lasts until each task worker has had its turn.
    long late = Journal.now();
    for (Member worker : crew.workers) {
      worker.awaitCount(Count.TASKS_CLAIMED_UP_TO, late, "its breaker has opened");
      worker.awaitCount(Count.JOBS_CLAIMED_UP_TO, late, "its breaker has opened");
    }
    long to = Journal.now();
    // The processes get time to print what happened up to then.
    Thread.sleep(500);
    return ofWorkers(Count.CLOSED_BREAKERS) == closed && timeline.outages().add(new Span(from, to));
  }

  private long ofWorkers(Count count) {
    return crew.workers.stream().mapToLong(worker -> worker.count(count)).sum();
  }

  private void freeze(int shard, RedisProcess primary) throws InterruptedException {
    primary.suspend();
    long stopped = Journal.now();
    Thread.sleep(PAUSE.toMillis());
    primary.resume();
    noteTakeOver(shard, primary, stopped);
  }

  private void restart(int shard, RedisProcess primary) {
    // A node that was a replica has no usable AOF until the rewrite after its last sync is done.
    await("the AOF is whole")
        .atMost(Crew.PATIENCE)
        .until(
            () -> {
              try (Jedis admin = primary.admin()) {
                return admin.info("persistence");
              }
            },
            info ->
                info.contains("aof_rewrite_in_progress:0")
                    && info.contains("aof_rewrite_scheduled:0"));
    primary.kill();
    long killed = Journal.now();
    primary.restart();
    noteTakeOver(shard, primary, killed);
  }

  /** On a slow machine the replica can take over before its primary is back. */
  private void noteTakeOver(int shard, RedisProcess primary, long stopped) {
    servers.awaitHealthy();
    if (servers.primaryOf(shard) != primary) {
      timeline.crashes().add(stopped);
    }
  }
}
