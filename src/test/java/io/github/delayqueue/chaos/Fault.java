package io.github.delayqueue.chaos;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** The kinds of fault. Those that take long to heal weigh little. */
enum Fault {
  KILL_PRODUCER(2),
  KILL_WORKER(2),
  PAUSE_PRODUCER(1),
  PAUSE_WORKER(2),
  CUT_CONNECTIONS(4),
  LOSE_REPLIES(4),
  RESHARD(2),
  RESTART(1),
  GRACEFUL_FAILOVER(1),
  CRASH_FAILOVER(1);

  private final int weight;

  Fault(int weight) {
    this.weight = weight;
  }

  /** Every kind once and the rest by weight, in a random order. */
  static List<Fault> schedule(int count, Random random) {
    List<Fault> faults = new ArrayList<>(List.of(values()));
    List<Fault> weighted =
        Arrays.stream(values())
            .flatMap(fault -> Collections.nCopies(fault.weight, fault).stream())
            .toList();
    while (faults.size() < count) {
      faults.add(weighted.get(random.nextInt(weighted.size())));
    }
    Collections.shuffle(faults, random);
    return faults.subList(0, count);
  }
}
