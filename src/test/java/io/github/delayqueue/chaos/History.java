package io.github.delayqueue.chaos;

import java.util.List;

/**
 * What the processes of a run saw. Times are epoch microseconds of the one clock that they share
 * with the servers.
 *
 * @param crashes when each primary was killed whose replica then took over
 */
record History(List<Add> adds, List<Delivery> deliveries, List<Long> crashes) {
  /** The end of a handler whose process was killed. */
  static final long NEVER = Long.MAX_VALUE;

  /**
   * An add that was sent. One that is not acknowledged may still be applied, at any later time.
   *
   * @param due the earliest due time that the add can have been given
   */
  record Add(String id, long version, long due, boolean acknowledged) {
    String payload() {
      return id + "@" + version;
    }
  }

  /**
   * A batch in a handler's hands.
   *
   * @param token also the server's time at the claim
   * @param asked a time before the claim was sent
   * @param received when the handler began
   * @param ended when the handler ended, which is before the lease is settled
   * @param handled whether the handler returned normally
   */
  record Claim(long token, long asked, long received, long ended, boolean handled) {}

  /** One message of a claim. */
  record Delivery(String id, String payload, long due, int attempt, Claim claim) {}
}
