package io.github.delayqueue.model;

import static java.util.stream.Collectors.toSet;

import io.github.delayqueue.support.Topology;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import redis.clients.jedis.UnifiedJedis;

/**
 * Checks the keys that format.md gives a grouped queue. A claim mends them, so no answer of the
 * queue would show that a script had left them wrong.
 */
final class GroupKeys {
  private static final char BYTE_255 = 0xFFFD;

  private GroupKeys() {}

  /** Only with one shard are the names of the keys simple. */
  static void compare(Trial trial) {
    UnifiedJedis redis = Topology.STANDALONE.client();
    String prefix = "{" + trial.queue.name() + "}:";
    // Each member's byte 255 is read as the replacement character.
    Set<String> indexed = new TreeSet<>(redis.zrange(prefix + "group_ids", 0, -1));
    Trial.expect(
        "the groups that have a turn",
        Set.copyOf(redis.zrange(prefix + "group_turns", 0, -1)),
        indexed.stream()
            .map(member -> member.substring(0, member.indexOf(BYTE_255)))
            .collect(toSet()));
    Set<String> expected = new TreeSet<>();
    for (Slot slot : trial.model.slots()) {
      if (slot.hasWaitingAttempt()) {
        expected.add(member(trial, slot.attempt.run, 'a'));
      }
      if (slot.pending != null) {
        String member = member(trial, slot.pending, 'p');
        boolean mayBeParked = slot.attempt != null && !slot.hasWaitingExtraRun();
        if (!mayBeParked || indexed.contains(member)) {
          expected.add(member);
        }
      }
    }
    Trial.expect("the index", indexed, expected);
    Trial.expect(
        "the slots in use",
        redis.zcard(prefix + "group_held"),
        trial.model.slots().stream().filter(Slot::isHeld).count());
  }

  private static String member(Trial trial, Entry run, char source) {
    String group = trial.setup.grouping().groupOf(run.id);
    long due = Minutes.instant(run.due).toEpochMilli();
    return "%s%c%017d%c%s"
        .formatted(group, BYTE_255, due, source, run.id.substring(group.length()));
  }

  static void expectAllToExpire(Trial trial) {
    UnifiedJedis redis = Topology.STANDALONE.client();
    Trial.expect(
        "the group keys of the empty queue that do not expire",
        redis.keys("*" + trial.queue.name() + "*:group_*").stream()
            .filter(key -> redis.pttl(key) == -1)
            .toList(),
        List.of());
  }
}
