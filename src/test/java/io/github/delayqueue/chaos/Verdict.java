package io.github.delayqueue.chaos;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The rules that a history broke, and how often it met the cases that they are about. */
final class Verdict {
  /** docs/chaos.md states them. */
  enum Rule {
    LOST,
    FOREIGN_PAYLOAD,
    OLDER_PAYLOAD,
    LATE_COPY,
    EARLY,
    EARLY_FOLLOW_UP,
    TWO_LEASES,
    TWO_HOLDERS,
    TOKEN_ORDER,
    FORGOTTEN_CLAIM,
    USED_ATTEMPT,
    NOT_A_PROBE,
    TASKS_HELD_BACK,
    LOST_SERIES,
    DOUBLED_SERIES,
    RUN_AFTER_CANCEL,
    UNDERCOUNTED,
    OVERCOUNTED,
    CHANGED_INCREMENTS,
    OVER_GROUP_LIMIT,
    OVER_GROUP_RATE
  }

  /** Each counts deliveries, unless it names an id, a sum or a commit. */
  enum Case {
    /** It fell due while a handler had its id. */
    FOLLOW_UP_UNDER_A_LEASE,
    /** A follow-up that kept its time while the attempt before it came back. */
    FOLLOW_UP_BESIDE_A_RETRY,
    /** Its handler outlasted the first lease time and finished, under a renewed lease. */
    HELD_BY_RENEWALS,
    /** Its id went to another claim before its handler had ended. */
    TAKEN_OVER,
    /** A batch worker claimed it while the circuit breakers were open. */
    PROBE,
    /** It failed again in an outage, and came back as the same attempt. */
    FREE_FAILURE,
    /** It was snoozed, and came back as the same attempt. */
    SNOOZE,
    /** It began a run beside the regular ones of its series. */
    EXTRA_RUN,
    /** An id that made every run of its series. */
    WHOLE_SERIES,
    /** An id, not of a series, that died and was handled in the end. */
    REDRIVEN,
    /** An id for which a cancel returned true. */
    CANCELLED_TASK,
    /** The same for the id of a series. */
    CANCELLED_SERIES,
    /** It came again because a crash failover forgot its claim. */
    FORGOTTEN_IN_A_CRASH,
    /** A sum of which every add was acknowledged, so that only one total is right. */
    EXACT_SUM,
    /** Any other sum within its bounds. */
    SUM_WITH_FAILED_ADDS,
    /** A commit that the guard turned away, since the row had its sequence. */
    REPEATED_COMMIT,
    /** The same where the row had a higher sequence. */
    OVERTAKEN_COMMIT,
    /** It took the last slot of its group. */
    GROUP_AT_ITS_LIMIT,
    /** It took the last id that its group's rate allowed at that time. */
    GROUP_AT_ITS_RATE;

    /** Those that no ordinary queue has. */
    static Set<Case> ofFormat2() {
      return EnumSet.range(EXACT_SUM, GROUP_AT_ITS_RATE);
    }
  }

  /** The evidence, for each rule that was broken. */
  final Map<Rule, List<String>> violations = new EnumMap<>(Rule.class);

  private final Map<Case, Long> counts = new EnumMap<>(Case.class);

  void report(Rule rule, Object... evidence) {
    violations.computeIfAbsent(rule, first -> new ArrayList<>()).add(List.of(evidence).toString());
  }

  void note(Case met) {
    counts.merge(met, 1L, Long::sum);
  }

  long count(Case met) {
    return counts.getOrDefault(met, 0L);
  }
}
