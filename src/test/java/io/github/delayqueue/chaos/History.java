package io.github.delayqueue.chaos;

import java.util.List;
import java.util.Map;

/**
 * What the processes of a run saw. Times are epoch microseconds of the one clock that they share
 * with the servers.
 *
 * @param renewals for each lease that was seen renewed, the latest end that a server gave it
 */
record History(
    List<Add> adds,
    List<Command> commands,
    List<Delivery> deliveries,
    Map<Lease, Long> renewals,
    Timeline timeline,
    Counts counts) {
  /** The end of a handler whose process was killed, or the answer to an add that got none. */
  static final long NEVER = Long.MAX_VALUE;

  /** What Redis knows of an add's place among those of its id. */
  enum Kind {
    VERSIONED,
    /** Only its thread knows the order. No other thread adds this id. */
    UNVERSIONED,
    /** A handler made it, with a version and a time of its own, for an id that it held. */
    FOLLOW_UP,
    /** The only add of its id. It has no payload, so another script makes it. */
    PLAIN,
    /** The only add of its id, which starts a {@link Series}. */
    SERIES
  }

  /**
   * An add that was sent. One that is not acknowledged may still be applied, at any later time.
   *
   * @param version higher for a newer add, and the time just before its round was sent
   * @param due the earliest due time that the add can have been given
   * @param answered when it was known to be acknowledged
   */
  record Add(String id, long version, long due, Kind kind, long answered) {
    /** The history gives a plain add and its message the payload of this version. */
    static final long PLAIN_VERSION = 0;

    static String payload(String id, long version) {
      return id + "@" + version;
    }

    String payload() {
      return payload(id, version);
    }

    boolean acknowledged() {
      return answered != NEVER;
    }
  }

  enum Verb {
    CANCEL,
    RUN_NOW
  }

  enum Answer {
    TRUE,
    FALSE,
    /** The call may still be applied, at any later time. */
    THREW
  }

  /** A call about an id whose add was acknowledged. */
  record Command(Verb verb, String id, long sent, long ended, Answer answer) {
    boolean isCancel() {
      return verb == Verb.CANCEL;
    }
  }

  /**
   * Two shards can give the same token, which is the server's time at the claim. The shards of the
   * queue of jobs are numbered after the others.
   */
  record Lease(int shard, long token) {}

  /** Whose handler is called. */
  enum Holder {
    BATCH_WORKER,
    TASK_WORKER,
    /** The task worker of the queue of jobs. */
    JOB_WORKER,
    FIRST_RELEASE,
    LAST_RELEASE;

    boolean takesTasks() {
      return this == TASK_WORKER || this == JOB_WORKER;
    }

    boolean isReleased() {
      return this == FIRST_RELEASE || this == LAST_RELEASE;
    }
  }

  /** How a call ended. */
  enum Ending {
    /** The handler returned normally. */
    HANDLED,
    /** It threw, and the library said that its ids come back after a delay. */
    RETRIED,
    /** It threw, and the library said no such thing. */
    FAILED,
    SNOOZED,
    /** It failed permanently. */
    DIED,
    KILLED
  }

  /**
   * One call of a handler. The tasks of one claim are several calls under one lease.
   *
   * @param asked a time before the claim was sent
   * @param received when the handler began
   * @param ended when the handler ended, which is before its ids are settled
   * @param steps the times at which a slow handler went on, since it had not been interrupted
   */
  record Call(
      Lease lease,
      Holder holder,
      long asked,
      long received,
      long ended,
      Ending ending,
      List<Long> steps) {
    long token() {
      return lease.token();
    }
  }

  /**
   * One message of a call.
   *
   * @param firstDue tells a job's runs apart, and is zero for any other id
   */
  record Delivery(String id, String payload, long due, long firstDue, int attempt, Call call) {
    long token() {
      return call.token();
    }
  }
}
