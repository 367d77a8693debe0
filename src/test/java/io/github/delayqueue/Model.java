package io.github.delayqueue;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.internal.queue.Shards;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What a queue must do, in memory. Its retry policy is fixed, with two attempts. */
final class Model {
  static final int BATCH_SIZE = 3;
  static final int MAX_ATTEMPTS = 2;
  static final long LEASE_MILLIS = 100;
  static final long BACKOFF_MILLIS = 40;
  static final long LONGEST_WAIT_MILLIS = 60;
  static final long OWN_DELAY_MILLIS = 50;
  static final long REMEMBER_MILLIS = 70;

  /** The rules that a run may or may not meet. */
  enum Rule {
    FOLLOW_UP_IS_DUE,
    DELAY_HAS_RESTARTED,
    TIME_WAS_CHOSEN,
    QUEUES_OWN_DELAY,
    VERSION_IS_REMEMBERED,
    VERSION_IS_FORGOTTEN
  }

  private record Remembered(long version, long until) {}

  /** One pending entry, attempt in flight, or dead letter. */
  static final class Entry {
    String id;
    String payload;
    long due;
    long version = -1;
    int attempts;
    boolean cameBack;
    Long latest;
    long expiry;
    boolean removed;
    long firstDue;
    boolean timeWasChosen;

    /** In flight with no holder, apart from its follow-up. */
    boolean waits;

    /** As the next attempt would show it. */
    String describe() {
      return id
          + "="
          + payload
          + " at "
          + due
          + " #"
          + (attempts + 1)
          + " v"
          + version
          + " first "
          + (attempts > 0 ? firstDue : due);
    }
  }

  final Map<String, Entry> pending = new TreeMap<>();
  final Map<String, Entry> inFlight = new TreeMap<>();
  final List<Entry> dead = new ArrayList<>();
  final Set<Rule> rulesMet = EnumSet.noneOf(Rule.class);
  private final Map<String, Remembered> remembered = new HashMap<>();
  private final boolean remembers;
  private final String rule;
  private final int shards;
  private int nextShard;
  long now;

  Model(String rule, boolean remembers, int shards, long now) {
    this.remembers = remembers;
    this.shards = shards;
    this.rule = rule;
    this.now = now;
  }

  /** A null delay stands for the queue's own. */
  boolean add(String id, String payload, Long delay, long version) {
    Entry entry = pending.get(id);
    long held = inFlight.containsKey(id) ? inFlight.get(id).version : -1;
    long newest = entry != null && entry.version >= 0 ? entry.version : held;
    if (version >= 0
        && (isRemembered(id, version)
            || version < newest
            || (remembers && version == held && !inFlight.get(id).removed))) {
      return false;
    }
    boolean fresh = entry == null;
    long due = now + (delay == null ? OWN_DELAY_MILLIS : delay);
    if (fresh) {
      entry = new Entry();
      entry.id = id;
      entry.due = due;
      entry.timeWasChosen = delay != null;
      pending.put(id, entry);
    }
    if (entry.latest == null) {
      entry.latest = Math.max(now + LONGEST_WAIT_MILLIS, entry.due);
    }
    if (!entry.cameBack && rule.equals("earliest") && due < entry.due) {
      entry.due = due;
      entry.timeWasChosen = delay != null;
    } else if (rule.equals("restart")) {
      entry.due = Math.max(entry.cameBack ? entry.due : 0, Math.min(entry.latest, due));
    }
    entry.payload = payload == null ? entry.payload : payload;
    entry.version = Math.max(entry.version, version);
    return fresh;
  }

  private boolean isRemembered(String id, long version) {
    Remembered known = remembered.get(id);
    if (known == null || version < 0 || version > known.version) {
      return false;
    }
    rulesMet.add(known.until > now ? Rule.VERSION_IS_REMEMBERED : Rule.VERSION_IS_FORGOTTEN);
    return known.until > now;
  }

  private void remember(Entry done) {
    if (remembers && done.version >= 0) {
      Remembered known = remembered.get(done.id);
      long version =
          Math.max(done.version, known != null && known.until > now ? known.version : -1);
      remembered.put(done.id, new Remembered(version, now + REMEMBER_MILLIS));
    }
  }

  Entry latest(String id) {
    Entry entry = pending.get(id);
    Entry held = inFlight.get(id);
    boolean heldIsBetter =
        held != null
            && !held.removed
            && (entry == null || (entry.payload == null && held.payload != null));
    return heldIsBetter ? held : entry;
  }

  List<Entry> inDueOrder() {
    return pending.values().stream().sorted(Comparator.comparingLong(entry -> entry.due)).toList();
  }

  int shardOf(String id) {
    return Shards.shardOf(id.getBytes(UTF_8), shards);
  }

  /** Looks at the shards in turn, up to the first that has a batch. */
  List<Entry> dequeue(boolean claim) {
    for (int i = 0; i < shards; i++) {
      int shard = (nextShard + i) % shards;
      List<Entry> batch = dequeue(claim, shard);
      if (!batch.isEmpty()) {
        nextShard = shard + 1;
        return batch;
      }
    }
    return List.of();
  }

  private List<Entry> dequeue(boolean claim, int shard) {
    for (Entry held : List.copyOf(inFlight.values())) {
      if (!held.waits && held.expiry <= now && shardOf(held.id) == shard) {
        settle(held, 'r', held.due);
      }
    }
    List<Entry> due =
        dueIn(shard, pending.values().stream().filter(entry -> !inFlight.containsKey(entry.id)));
    List<Entry> waiting = dueIn(shard, inFlight.values().stream().filter(entry -> entry.waits));
    boolean takesWaiting =
        !waiting.isEmpty() && (due.isEmpty() || waiting.get(0).due <= due.get(0).due);
    List<Entry> batch = new ArrayList<>();
    for (Entry entry : takesWaiting ? waiting : due) {
      boolean alone = claim && entry.attempts + 1 >= MAX_ATTEMPTS;
      if (!alone || batch.isEmpty()) {
        batch.add(entry);
      }
      if (alone || batch.size() == BATCH_SIZE) {
        break;
      }
    }
    for (Entry entry : batch) {
      (takesWaiting ? inFlight : pending).remove(entry.id);
      entry.waits = false;
      if (!claim) {
        remember(entry);
      } else {
        entry.expiry = now + LEASE_MILLIS;
        inFlight.put(entry.id, entry);
      }
    }
    return batch;
  }

  private List<Entry> dueIn(int shard, Stream<Entry> entries) {
    return entries
        .filter(entry -> entry.due <= now && shardOf(entry.id) == shard)
        .sorted(Comparator.comparingLong(entry -> entry.due))
        .toList();
  }

  boolean holds(Entry entry) {
    return entry.equals(inFlight.get(entry.id));
  }

  /** The action is a (ack), r (retry) or l (release). */
  void settle(Entry held, char action, long due) {
    inFlight.remove(held.id);
    if (action == 'a') {
      remember(held);
    }
    if (action == 'a' || held.removed) {
      return;
    }
    if (action == 'r' && held.attempts + 1 >= MAX_ATTEMPTS) {
      dead.add(held);
      return;
    }
    Entry entry = comeBack(held, due);
    entry.firstDue = held.attempts == 0 ? held.due : held.firstDue;
    entry.attempts = held.attempts + (action == 'r' ? 1 : 0);
    entry.cameBack = true;
  }

  private Entry comeBack(Entry held, long due) {
    Entry followUp = pending.get(held.id);
    if (followUp == null) {
      return restore(held, due);
    } else if (followUp.due <= Math.max(due, now)) {
      rulesMet.add(Rule.FOLLOW_UP_IS_DUE);
      return restore(held, due);
    } else if (rule.equals("restart")) {
      rulesMet.add(Rule.DELAY_HAS_RESTARTED);
      Long latest = followUp.latest;
      restore(held, followUp.due).latest = latest;
      return followUp;
    } else if (!followUp.timeWasChosen) {
      rulesMet.add(Rule.QUEUES_OWN_DELAY);
      return restore(held, due);
    }
    rulesMet.add(Rule.TIME_WAS_CHOSEN);
    Entry attempt = new Entry();
    attempt.id = held.id;
    attempt.payload = held.payload;
    attempt.version = held.version;
    attempt.due = due;
    attempt.waits = true;
    inFlight.put(held.id, attempt);
    return attempt;
  }

  private Entry restore(Entry old, long due) {
    Entry entry = pending.computeIfAbsent(old.id, id -> new Entry());
    entry.id = old.id;
    if (old.payload != null
        && (entry.payload == null || (entry.version >= 0 && old.version > entry.version))) {
      entry.payload = old.payload;
    }
    entry.version = Math.max(entry.version, old.version);
    entry.due = due;
    entry.latest = null;
    return entry;
  }

  boolean reschedule(String id, long delay) {
    Entry entry = pending.get(id);
    if (entry != null) {
      entry.due = now + delay;
      entry.timeWasChosen = true;
      Entry held = inFlight.get(id);
      if (held != null && held.waits) {
        held.due = Math.min(held.due, entry.due);
      }
      entry.latest = null;
    }
    return entry != null;
  }

  int remove(String id) {
    Entry held = inFlight.get(id);
    boolean found = pending.remove(id) != null || (held != null && !held.removed);
    if (held != null) {
      held.removed = true;
      inFlight.values().removeIf(entry -> entry.waits && entry.removed);
    }
    return found ? 1 : 0;
  }

  boolean cancel(String id) {
    return remove(id) == 1 && !inFlight.containsKey(id);
  }

  int clear() {
    int count = pending.size();
    pending.clear();
    inFlight.values().removeIf(held -> held.waits);
    inFlight.values().forEach(held -> held.removed = true);
    return count;
  }

  int redrive() {
    int count = dead.size();
    while (!dead.isEmpty()) {
      Entry letter = dead.remove(dead.size() - 1);
      Entry held = inFlight.get(letter.id);
      boolean superseded =
          held != null
              && !held.removed
              && (held.payload != null || letter.payload == null)
              && (held.version < 0 || held.version >= letter.version);
      boolean stale = isRemembered(letter.id, letter.version);
      if (!stale && held != null && held.waits) {
        held.due = Math.min(held.due, now);
      }
      if (!superseded && !stale) {
        restore(
            letter,
            pending.containsKey(letter.id) ? Math.min(now, pending.get(letter.id).due) : now);
      }
    }
    return count;
  }
}
