package io.github.delayqueue.internal.store;

import java.util.Locale;

/** The library's Lua scripts, each with its keys and its steps. */
@SuppressWarnings("ImmutableEnumChecker") // A ScriptText only caches its text.
public enum Script implements ScriptText.Owner {
  OPEN("PENDING META PAYLOADS MARKS", ""),
  ADD_PLAIN(
      "PENDING META PAYLOADS MARKS FLIGHT NOTES RECEIPT TURN",
      "add/given_ids add/lone_repeat stamp receipt add/turn add/on_primary clock due_time tally hint note"),
  ADD(
      "PENDING META PAYLOADS MARKS FLIGHT NOTES LARGE VERSIONS FORGETTING RECEIPT TURN",
      "stamp receipt add/turn clock due_time tally hint score mark flight note version size"
          + " add/on_primary add/arguments add/changes add/rules add/newer_reports"),
  ADD_FOR_REPLICAS(ADD, "stamp", "add/count_write"),
  DEQUEUE(Shared.DEQUEUE_KEYS + " LARGE", Shared.CLAIM_STEPS + Shared.PENDING_STEPS),
  /** The same without the steps that a poll never reaches. */
  POLL(Shared.DEQUEUE_KEYS + " LARGE", Shared.POLL_STEPS + Shared.PENDING_STEPS, "dequeue"),
  DEQUEUE_WAITING(
      Shared.DEQUEUE_KEYS,
      Shared.CLAIM_STEPS
          + " dequeue/take hint schedule unpark lease drop_waiting byte_order tally restore"),
  ACK(
      "PENDING META FLIGHT LEASES NOTES CLAIMS VERSIONS FORGETTING RECEIPT ABSENT",
      "stamp receipt clock hint score schedule unpark claim health version"),
  SETTLE(Shared.END_ATTEMPT_KEYS + " VERSIONS FORGETTING", Shared.END_ATTEMPT_STEPS + " version"),
  RECLAIM(Shared.END_ATTEMPT_KEYS, Shared.END_ATTEMPT_STEPS + " reclaim/take_back reclaim/sweep"),
  RENEW("META LEASES", "stamp when_full clock"),
  EXTEND("META FLIGHT LEASES", "stamp when_full clock flight lease"),
  REMOVE(
      "PENDING META PAYLOADS MARKS FLIGHT LEASES NOTES WAITING STOPPED RECEIPT ABSENT",
      "stamp receipt when_full tally budget flight lease note"),
  RESCHEDULE(
      "PENDING META MARKS FLIGHT NOTES WAITING RECEIPT",
      "stamp receipt when_full clock due_time hint score mark flight lease note schedule wait move"),
  RUN_NOW(
      "PENDING META PAYLOADS MARKS FLIGHT LEASES NOTES WAITING RECEIPT",
      "stamp receipt when_full clock hint score mark flight lease note token schedule wait move"),
  CLEAR("PENDING META PAYLOADS MARKS NOTES WAITING STOPPED RECEIPT", "stamp receipt when_full"),
  MAKE_DUE(
      "PENDING META MARKS FLIGHT NOTES RECEIPT",
      "stamp receipt when_full clock hint score mark note"),
  END_WAITING(
      "PENDING META FLIGHT LEASES WAITING RECEIPT ABSENT",
      "stamp receipt when_full clock hint score schedule unpark lease drop_waiting"),
  PAUSE("PENDING META RECEIPT", "stamp receipt clock hint"),
  FIND("PENDING META PAYLOADS MARKS NOTES", "stamp score mark note entry"),
  LATEST(
      "PENDING META PAYLOADS MARKS FLIGHT NOTES WAITING",
      "stamp budget score mark flight lease note entry"),
  RANK("PENDING META", "stamp score byte_order rank_at"),
  LIST("PENDING META PAYLOADS MARKS NOTES", "stamp score byte_order rank_at page mark note entry"),
  STATS("PENDING META FLIGHT LEASES WAITING CLAIMS DEAD", "stamp clock score lease claim health"),
  LIST_DEAD("META DEAD LETTERS", "stamp letter"),
  TAKE_DEAD(
      "PENDING META PAYLOADS MARKS FLIGHT LEASES NOTES WAITING VERSIONS LARGE DEAD LETTERS DEATHS"
          + " STOPPED RECEIPT ABSENT",
      "stamp receipt when_full clock tally hint score mark flight letter lease note version token"
          + " size schedule restore wait stop redrive"),
  TRIM_DEAD("META DEAD LETTERS DEATHS STOPPED ABSENT", "stamp when_full clock letter stop"),
  FREE_RECEIPT("META RECEIPT", "receipt when_full"),
  DELETE("RECEIPT", "receipt"),
  LOCK_ACQUIRE("LOCK HOLDER RECEIPT", "receipt clock lock/value"),
  LOCK_EXTEND("LOCK HOLDER", "clock lock/value"),
  LOCK_RELEASE("LOCK HOLDER", "clock lock/value");

  /** What several scripts have in common. */
  private static final class Shared {
    static final String DEQUEUE_KEYS =
        "PENDING META PAYLOADS MARKS FLIGHT LEASES NOTES WAITING CLAIMS VERSIONS FORGETTING LOCK"
            + " RECEIPT ABSENT";
    static final String POLL_STEPS =
        "stamp receipt when_full clock score mark note version token lock/value dequeue/request"
            + " dequeue/gate dequeue/rate_limit dequeue/attempts";
    static final String CLAIM_STEPS =
        POLL_STEPS + " flight claim dequeue/probe dequeue/split dequeue/in_flight";
    static final String PENDING_STEPS =
        " tally budget health size dequeue/take dequeue/sizes dequeue/upkeep dequeue/read_due"
            + " dequeue/payloads";
    static final String END_ATTEMPT_KEYS =
        "PENDING META PAYLOADS MARKS FLIGHT LEASES NOTES WAITING CLAIMS DEAD LETTERS DEATHS"
            + " STOPPED RECEIPT ABSENT";
    static final String END_ATTEMPT_STEPS =
        "stamp receipt when_full clock tally hint budget score mark flight letter lease note claim"
            + " health token schedule unpark restore wait stop end_attempt";
  }

  private final ScriptText text;

  Script(String keyNames, String steps) {
    text = new ScriptText(keyNames, steps, name().toLowerCase(Locale.ROOT));
  }

  Script(String keyNames, String steps, String ownFile) {
    text = new ScriptText(keyNames, steps, ownFile);
  }

  /** Another script with one more step, which follows one of its shared steps. */
  Script(Script base, String after, String step) {
    text = base.text.withStepAfter(after, step);
  }

  @Override
  public ScriptText text() {
    return text;
  }
}
