package io.github.delayqueue.chaos;

import static java.util.Comparator.comparingLong;

import io.github.delayqueue.chaos.Counts.Cell;
import io.github.delayqueue.chaos.Counts.Commit;
import io.github.delayqueue.chaos.Verdict.Case;
import io.github.delayqueue.chaos.Verdict.Rule;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The table that the handlers' commits make has each acknowledged increment once.
 *
 * @param hasGuard whether a row takes only a sequence that is higher than its own
 */
record CounterRules(Verdict verdict, boolean hasGuard) {
  private record Frozen(String id, long sequence) {}

  void check(Counts counts) {
    checkFrozen(counts.commits());
    Map<Cell, Long> table = replay(counts.commits());
    Set<Cell> cells = new HashSet<>(counts.sent().keySet());
    cells.addAll(table.keySet());
    for (Cell cell : cells) {
      long total = table.getOrDefault(cell, 0L);
      long least = counts.acknowledged().getOrDefault(cell, 0L);
      long most = counts.sent().getOrDefault(cell, 0L);
      if (total < least) {
        verdict.report(Rule.UNDERCOUNTED, cell, total, least + " acknowledged");
      } else if (total > most) {
        verdict.report(Rule.OVERCOUNTED, cell, total, most + " sent");
      } else {
        verdict.note(least == most ? Case.EXACT_SUM : Case.SUM_WITH_FAILED_ADDS);
      }
    }
  }

  private void checkFrozen(List<Commit> commits) {
    Map<Frozen, Commit> seen = new HashMap<>();
    for (Commit commit : commits) {
      Commit other = seen.putIfAbsent(new Frozen(commit.id(), commit.sequence()), commit);
      if (other != null && !other.increments().equals(commit.increments())) {
        verdict.report(Rule.CHANGED_INCREMENTS, other, commit);
      }
    }
  }

  private Map<Cell, Long> replay(List<Commit> commits) {
    Map<Cell, Long> table = new HashMap<>();
    Map<String, Long> sequences = new HashMap<>();
    for (Commit commit : commits.stream().sorted(comparingLong(Commit::time)).toList()) {
      long stored = sequences.getOrDefault(commit.id(), 0L);
      if (hasGuard && commit.sequence() <= stored) {
        verdict.note(commit.sequence() == stored ? Case.REPEATED_COMMIT : Case.OVERTAKEN_COMMIT);
        continue;
      }
      sequences.put(commit.id(), commit.sequence());
      commit
          .increments()
          .forEach((name, amount) -> table.merge(new Cell(commit.id(), name), amount, Long::sum));
    }
    return table;
  }
}
