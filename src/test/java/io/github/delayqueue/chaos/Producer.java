package io.github.delayqueue.chaos;

import io.github.delayqueue.chaos.History.Add;
import io.github.delayqueue.chaos.History.Kind;
import io.github.delayqueue.chaos.Sender.Wave;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** One round of adds at each call. */
final class Producer implements Runnable {
  /** Begins an id that is added once, so that its loss cannot hide behind a newer add. */
  static final String SINGLE = "s";

  /** Begins an id that is added once, with no payload. */
  static final String PLAIN = "p";

  private static final int REPEATED_IDS = 2000;
  private static final int ADDS_A_ROUND = 250;
  private static final int PLAIN_ADDS = 60;
  private static final int ADDS_IN_A_SEQUENCE = 4;

  private final Sender sender;
  private final Random random;
  private final String ownName;
  private long ownIds;

  /** Null with a released jar, which has neither sync nor forgetVersion. */
  private final Syncs syncs;

  /** Ids that are never added again, so that no rule needs their versions. */
  private List<String> lastSingles = List.of();

  Producer(Sender sender, Syncs syncs, long seed) {
    this.syncs = syncs;
    this.sender = sender;
    random = new Random(seed);
    ownName = Long.toUnsignedString(seed, Character.MAX_RADIX) + "-";
  }

  @Override
  public void run() {
    if (syncs != null && random.nextInt(20) == 0) {
      lastSingles.stream().limit(3).forEach(sender::forgetVersion);
      sender.addAndSync(mixedWave(ADDS_A_ROUND), syncs);
      return;
    }
    switch (random.nextInt(12)) {
      case 0 -> sender.add(mixedWave(1));
      case 1, 2, 3, 4 -> sender.add(mixedWave(ADDS_A_ROUND));
      case 5, 6, 7 -> sender.addAsync(mixedWave(ADDS_A_ROUND)).run();
      case 8 -> sequence(Kind.VERSIONED);
      case 9 -> sequence(Kind.UNVERSIONED);
      default -> sender.add(plainWave());
    }
  }

  private Wave plainWave() {
    List<String> ids = Stream.generate(() -> ownId(PLAIN)).limit(PLAIN_ADDS).toList();
    return new Wave(ids, Add.PLAIN_VERSION, Kind.PLAIN, Optional.empty());
  }

  private Wave mixedWave(int size) {
    Set<String> ids = new LinkedHashSet<>();
    while (ids.size() < size) {
      ids.add(random.nextInt(10) == 0 ? ownId(SINGLE) : "r" + random.nextInt(REPEATED_IDS));
    }
    lastSingles = ids.stream().filter(id -> id.startsWith(SINGLE)).toList();
    return new Wave(List.copyOf(ids), Journal.now(), Kind.VERSIONED, someDelay());
  }

  /**
   * Adds some new ids several times without waiting. Whether the adds merge in a window or share
   * the wire, the last one must win, or the one with the highest version.
   */
  private void sequence(Kind kind) {
    List<String> ids =
        Stream.generate(() -> ownId("q")).limit(ADDS_A_ROUND / ADDS_IN_A_SEQUENCE).toList();
    List<Wave> waves = new ArrayList<>();
    for (long version = Journal.now(); waves.size() < ADDS_IN_A_SEQUENCE; version++) {
      waves.add(new Wave(ids, version, kind, someDelay()));
    }
    if (kind == Kind.VERSIONED) {
      Collections.shuffle(waves, random);
    }
    List<Runnable> answers = new ArrayList<>();
    for (Wave wave : waves) {
      if (random.nextInt(8) == 0) {
        sender.add(wave);
      } else {
        answers.add(sender.addAsync(wave));
      }
    }
    answers.forEach(Runnable::run);
  }

  private String ownId(String prefix) {
    return prefix + ownName + ownIds++;
  }

  private Optional<Duration> someDelay() {
    return random.nextInt(3) == 0
        ? Optional.of(Duration.ofMillis(random.nextInt(50, 300)))
        : Optional.empty();
  }
}
