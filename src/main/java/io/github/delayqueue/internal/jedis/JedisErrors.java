package io.github.delayqueue.internal.jedis;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.base.Failures;
import io.github.delayqueue.internal.base.Log;
import java.security.cert.CertificateException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import redis.clients.jedis.exceptions.JedisClusterOperationException;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/** The one place where a Jedis error is read, and judged temporary or lasting. */
public final class JedisErrors {
  /** How a script's own refusal begins. */
  private static final String REFUSED = "REFUSED ";

  /** Answers of a server that another one may have replaced. */
  private static final Pattern WRONG_SERVER =
      answers("CLUSTERDOWN|MASTERDOWN|MOVED|NOREPLICAS|READONLY", "cluster is down|non local key");

  private static final Pattern NOT_NOW =
      answers(
          "ASK|BUSY|LOADING|MISCONF|NOSCRIPT|TRYAGAIN|UNBLOCKED",
          "max number of clients|during rehashing");

  private static final Pattern MIGRATING = answers("TRYAGAIN", "during rehashing");
  private static final Pattern FULL = answers("OOM", "used memory > 'maxmemory'");
  private static final Pattern CROSS_SLOT = answers("CROSSSLOT", "hash to the same slot");

  /** The Cluster client refuses such keys itself, in words that depend on its version. */
  private static final Pattern CROSS_SLOT_IN_CLIENT =
      Pattern.compile("hashslot|multiple hash slots");

  private JedisErrors() {}

  /**
   * Redis 6.2 wraps a code in a plain ERR when a script meets it. Any other answer is judged by its
   * first word alone, because it may quote a key, and a key may hold any word.
   */
  private static Pattern answers(String codes, String phrases) {
    return Pattern.compile("^(ERR .* -?|ERR )?(" + codes + ") |^ERR .*(" + phrases + ")");
  }

  /** The {@code subject} is the queue or lock, as in {@code queue "fleet"}. */
  public static DelayQueueException translate(String subject, JedisException error) {
    List<Throwable> causes = causes(error);
    for (Throwable cause : causes) {
      String text = Log.escape(String.valueOf(cause.getMessage()));
      if (cause instanceof InterruptedException) {
        // Jedis clears the flag.
        return Failures.interrupted(subject, error);
      } else if (text.startsWith(REFUSED)) {
        return Failures.lasting(subject, text.substring(REFUSED.length()), error);
      } else if (isCrossSlot(cause)) {
        return Failures.lasting(
            subject, "lockKey must be in the queue's Cluster slot: " + text, error);
      } else if (cause instanceof JedisDataException answer) {
        return isTemporary(answer)
            ? Failures.temporary(subject, "Redis answered: " + text, error)
            : Failures.lasting(subject, "Redis answered: " + text, error);
      } else if (cause instanceof CertificateException || cause instanceof IllegalStateException) {
        return Failures.lasting(subject, "the Redis client cannot be used: " + text, error);
      }
    }
    Throwable root = causes.get(causes.size() - 1);
    String detail = error.getMessage() + (root.equals(error) ? "" : " (" + root + ")");
    return Failures.temporary(subject, "Redis is unreachable: " + Log.escape(detail), error);
  }

  /** Whether waiting may change the answer. */
  static boolean isTemporary(JedisDataException answer) {
    return says(answer, WRONG_SERVER) || says(answer, NOT_NOW) || says(answer, FULL);
  }

  /** Whether the server is out of memory, which may pass but not within a few quick retries. */
  public static boolean isFull(Throwable error) {
    return causes(error).stream().anyMatch(cause -> says(cause, FULL));
  }

  static boolean isWrongServer(JedisException error) {
    return causes(error).stream().anyMatch(cause -> says(cause, WRONG_SERVER));
  }

  static boolean isBrokenConnection(JedisException error) {
    return causes(error).stream().anyMatch(JedisConnectionException.class::isInstance);
  }

  static boolean isInterrupt(JedisException error) {
    return causes(error).stream().anyMatch(InterruptedException.class::isInstance);
  }

  /** Whether the script's slot is moving, and one of its keys is missing on the node. */
  public static boolean isMigrating(Throwable error) {
    return causes(error).stream().anyMatch(cause -> says(cause, MIGRATING));
  }

  static boolean isCrossSlot(Throwable error) {
    return says(error, CROSS_SLOT)
        || (error instanceof JedisClusterOperationException
            && CROSS_SLOT_IN_CLIENT.matcher(String.valueOf(error.getMessage())).find());
  }

  /** Whether the Cluster client had sent the call several times before it gave up. */
  public static boolean followsRetries(Throwable error) {
    return causes(error).stream().anyMatch(JedisClusterOperationException.class::isInstance);
  }

  /**
   * Whether a pool may have thrown this because it was closed. A closing pool interrupts the
   * threads that wait for it, and that is no interrupt of the caller's.
   */
  static boolean isFromClosingPool(JedisException error) {
    return !(error instanceof JedisClusterOperationException)
        && causes(error).stream()
            .anyMatch(
                cause ->
                    cause instanceof InterruptedException
                        || cause instanceof IllegalStateException);
  }

  private static boolean says(Throwable error, Pattern answers) {
    return error instanceof JedisDataException
        && answers.matcher(String.valueOf(error.getMessage())).find();
  }

  /** Some Jedis versions hang the real error on as a cause, others as a suppressed exception. */
  private static List<Throwable> causes(Throwable error) {
    List<Throwable> causes = new ArrayList<>(List.of(error));
    for (int i = 0; i < causes.size() && i < 16; i++) {
      Throwable cause = causes.get(i).getCause();
      if (cause != null) {
        causes.add(cause);
      }
      causes.addAll(List.of(causes.get(i).getSuppressed()));
    }
    return causes;
  }
}
