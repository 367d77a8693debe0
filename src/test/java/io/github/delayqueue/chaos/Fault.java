package io.github.delayqueue.chaos;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;

/**
 * The kinds of fault, with their weights in each setup. Those that take long to heal weigh little.
 */
enum Fault {
  KILL_PRODUCER(2, 2),
  KILL_WORKER(2, 2),
  PAUSE_PRODUCER(1, 1),
  PAUSE_WORKER(2, 1),
  CUT_OFF_WORKER(2, 1),
  CUT_CONNECTIONS(4, 2),
  LOSE_REPLIES(4, 2),
  LATE_REQUESTS(1, 1),
  STALL(1, 1),
  FAILING_HANDLER(1, 1),
  FIRST_RELEASE(1, 1),
  LAST_RELEASE(1, 1),
  FREEZE_NODE(2, 1),
  RESTART(1, 1),
  RESHARD(2, 0),
  GRACEFUL_FAILOVER(1, 0),
  CRASH_FAILOVER(1, 0),
  MOVE_ENDPOINT(0, 6);

  private final int onCluster;
  private final int onPair;

  Fault(int onCluster, int onPair) {
    this.onCluster = onCluster;
    this.onPair = onPair;
  }

  /** Every kind that the setup can have once, and more by weight, in a random order. */
  static List<Fault> schedule(Setup setup, long leastCount, Random random) {
    List<Fault> weighted =
        Arrays.stream(values())
            .flatMap(fault -> Collections.nCopies(fault.weightOn(setup), fault).stream())
            .toList();
    List<Fault> faults = new ArrayList<>(weighted.stream().distinct().toList());
    while (faults.size() < leastCount) {
      faults.add(weighted.get(random.nextInt(weighted.size())));
    }
    Collections.shuffle(faults, random);
    return faults;
  }

  private int weightOn(Setup setup) {
    // No released jar opens format 2, and a crash failover can lose a claim with its sequence.
    if (setup.isFormat2 && EnumSet.of(FIRST_RELEASE, LAST_RELEASE, CRASH_FAILOVER).contains(this)) {
      return 0;
    }
    return setup.isCluster ? onCluster : onPair;
  }
}
