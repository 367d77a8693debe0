package io.github.delayqueue.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Random sequences of every operation give the same answers from Redis as from the {@link Model},
 * whose rules are written from the manual. {@code -Dmodel.sequences} sets how many run for each
 * kind of queue, and {@code -Dmodel.seed} the seed of the first. Each further sequence has the next
 * seed.
 *
 * <p>A new operation needs an {@link Action}, its rule, and a {@link Case} for each rare branch.
 */
@Timeout(value = 2, unit = TimeUnit.HOURS) // For a long run. Each wait has a limit of its own.
class ModelTest {
  private static final int LEAST_SEQUENCES_PER_CASE = 3;

  private final long firstSeed = Long.getLong("model.seed", 1);

  /** A sequence mostly waits for Redis, so several run at once. */
  private final ExecutorService threads = Executors.newFixedThreadPool(4);

  @AfterEach
  void stopThreads() {
    threads.shutdownNow();
  }

  @Test
  void anOrdinaryQueueAgreesWithTheModel() throws Exception {
    run(Kind.ORDINARY, 500);
  }

  @Test
  void aCounterQueueAgreesWithTheModel() throws Exception {
    run(Kind.COUNTERS, 150);
  }

  @Test
  void aGroupedQueueAgreesWithTheModel() throws Exception {
    run(Kind.GROUPS, 350);
  }

  private void run(Kind kind, int usualSequences) throws Exception {
    int sequences = Integer.getInteger("model.sequences", usualSequences);
    Map<Case, Integer> sequencesByCase = new EnumMap<>(Case.class);
    long steps = 0;
    Queue<Future<Sequence.Result>> results = new ArrayDeque<>();
    LongStream.range(firstSeed, firstSeed + sequences)
        .forEach(seed -> results.add(threads.submit(() -> Sequence.draw(kind, seed).run())));
    for (long seed = firstSeed; !results.isEmpty(); seed++) {
      Sequence.Result result = results.remove().get();
      if (result.failure() != null) {
        results.forEach(later -> later.cancel(false));
        Sequence sequence = Sequence.draw(kind, seed);
        throw report(seed, sequence.setup(), Shrinker.shrink(sequence, result));
      }
      result.casesMet().forEach(met -> sequencesByCase.merge(met, 1, Integer::sum));
      steps += result.stepsTaken();
    }
    System.out.printf(
        "%s: %d sequences with %d steps met %s%n", kind, sequences, steps, sequencesByCase);
    if (sequences >= usualSequences) {
      assertThat(Case.values())
          .filteredOn(rare -> rare.kinds.contains(kind))
          .filteredOn(rare -> sequencesByCase.getOrDefault(rare, 0) < leastSequences(rare, kind))
          .as("the cases that too few sequences met")
          .isEmpty();
    }
  }

  /** A rule that the ordinary queue has too is mainly checked there. */
  private static int leastSequences(Case rare, Kind kind) {
    boolean isShared = kind != Kind.ORDINARY && rare.kinds.contains(Kind.ORDINARY);
    return isShared ? 1 : LEAST_SEQUENCES_PER_CASE;
  }

  private static AssertionError report(long seed, Setup setup, Sequence.Result shrunk) {
    return new AssertionError(
        String.join(
            "\n",
            "The queue and the model differ. Repeat with -Dmodel.sequences=1 -Dmodel.seed=" + seed,
            setup.toString(),
            "The shortest failing sequence, with times in minutes:",
            String.join("\n", shrunk.log()),
            shrunk.failure().getMessage()),
        shrunk.failure());
  }
}
