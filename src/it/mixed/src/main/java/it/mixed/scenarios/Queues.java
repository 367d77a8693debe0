package it.mixed.scenarios;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.Lease;
import io.github.delayqueue.Message;
import io.github.delayqueue.QueueStats;
import it.mixed.Stage;
import it.support.Expect;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** What the scenarios share. Both jars run all of it, so it uses only the first release's API. */
final class Queues {
  /** These are enough to reach every shard. */
  static final List<String> IDS = IntStream.range(0, 24).mapToObj(i -> "车 " + i).sorted().toList();

  static final Duration LEASE_TIME = Duration.ofHours(1);

  private Queues() {}

  /** Ids are due at once, and no lease or lock expires unless a scenario asks for that. */
  static DelayQueue.Builder builder(Stage stage) {
    return DelayQueue.builder(stage.redis(), "mixed")
        .shards(stage.shards())
        .delay(Duration.ZERO)
        .leaseTime(LEASE_TIME)
        .lockTimeout(Duration.ofHours(1));
  }

  /** A payload holds the separators of the stored formats, and differs from id to id. */
  static String payload(String label, String id) {
    return "+" + label + ", of " + id;
  }

  static List<Item> items(String label) {
    return IDS.stream().map(id -> Item.of(id).withPayload(payload(label, id))).toList();
  }

  static List<Item> items(String label, long version) {
    return items(label).stream().map(item -> item.withVersion(version)).toList();
  }

  /** Claims until every id is in hand, which takes at least one lease per shard. */
  static List<Lease> claimAll(DelayQueue queue) throws InterruptedException {
    List<Lease> leases = new ArrayList<>();
    while (messages(leases).size() < IDS.size()) {
      Optional<Lease> lease = queue.claim(Duration.ofSeconds(20));
      Expect.equal(true, lease.isPresent(), "a claim after " + messages(leases).size() + " ids");
      leases.add(lease.get());
    }
    Expect.equal(IDS, messages(leases).stream().map(Message::id).sorted().toList(), "claimed ids");
    return leases;
  }

  /** Claims every id, and checks that each has the labelled payload and the given attempt. */
  static List<Lease> claimAll(DelayQueue queue, String label, int attempt)
      throws InterruptedException {
    List<Lease> leases = claimAll(queue);
    for (Message message : messages(leases)) {
      Expect.equal(payload(label, message.id()), message.text(), "the payload");
      Expect.equal(attempt, message.attempt(), "the attempt of " + message.id());
    }
    return leases;
  }

  static List<Message> messages(List<Lease> leases) {
    return leases.stream().flatMap(lease -> lease.batch().messages().stream()).toList();
  }

  static void ackAll(List<Lease> leases) {
    leases.forEach(lease -> Expect.equal(true, lease.ack(), "an ack"));
  }

  static void expectNothingHandedOut(DelayQueue queue, String when) throws InterruptedException {
    Expect.equal(List.of(), queue.pollBatch().ids(), "a poll " + when);
    Expect.equal(false, queue.claim(Duration.ZERO).isPresent(), "a claim " + when);
  }

  static void expectCounts(DelayQueue queue, long pending, long inFlight, long dead) {
    QueueStats stats = queue.stats();
    Expect.equal(
        List.of(pending, inFlight, dead),
        List.of(stats.pending(), stats.inFlight(), stats.dead()),
        "the ids that are pending, in flight and dead");
  }

  /** Also looks in Redis, because the counts do not show a payload or a lease that is left. */
  static void expectEmpty(Stage stage, DelayQueue queue) {
    expectCounts(queue, 0, 0, 0);
    List<String> left =
        stage.redis().keys("*").stream()
            .filter(key -> key.matches(".*:(payloads|marks|flight|leases|dead|letters)"))
            .toList();
    Expect.equal(List.of(), left, "the keys of a drained queue");
  }

  /** One look by the new jar removes what the release has left of its state. */
  static void expectClean(Stage stage, DelayQueue queue) throws Exception {
    stage
        .newJar()
        .run(
            () -> {
              expectNothingHandedOut(queue, "at the end");
              List<String> left =
                  stage.redis().keys("*").stream()
                      .filter(key -> key.matches(".*:(notes|waiting|claims|large|deaths)"))
                      .toList();
              Expect.equal(List.of(), left, "the new keys of a drained queue");
            });
    expectEmpty(stage, queue);
  }
}
