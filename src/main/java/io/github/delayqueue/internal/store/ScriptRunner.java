package io.github.delayqueue.internal.store;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Failures;
import io.github.delayqueue.internal.base.Patience;
import io.github.delayqueue.internal.jedis.JedisErrors;
import io.github.delayqueue.internal.jedis.RedisGateway;
import io.github.delayqueue.internal.jedis.ScriptCall;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends scripts, and repeats them through temporary failures for a second. Each is safe to repeat.
 */
public final class ScriptRunner {
  private static final long RETRY_MILLIS = 1000;
  static final byte[] NONE = {};

  /** The place of the serial number among the arguments. */
  static final int SERIAL = 3;

  private final RedisGateway redis;
  final String subject;
  private final @Nullable LongSupplier testClock;

  public ScriptRunner(RedisGateway redis, String subject) {
    this(redis, subject, null);
  }

  /** With a {@code testClock}, scripts take its epoch milliseconds in place of the server's. */
  public ScriptRunner(RedisGateway redis, String subject, @Nullable LongSupplier testClock) {
    this.redis = redis;
    this.subject = subject;
    this.testClock = testClock;
  }

  /** Starts the arguments with the four that protocol.lua describes. */
  Args args(byte[] stamp, byte[] channel, byte[] serial) {
    Args args = testClock == null ? new Args().add(NONE) : new Args().add(testClock.getAsLong());
    return args.add(stamp).add(channel).add(serial);
  }

  Reply run(ScriptCall call, Patience patience) {
    return retry(call, () -> redis.run(call), patience);
  }

  Reply runApart(ScriptCall call, Patience patience) {
    return retry(call, () -> redis.runApart(call), patience);
  }

  Reply runAndWait(ScriptCall call, int replicas, long timeoutMillis, Patience patience) {
    return retry(call, () -> redis.runAndWait(call, replicas, timeoutMillis), patience);
  }

  /** Whether the server is away or takes no writes. A full server is there, and says no. */
  static boolean isOutage(DelayQueueException failure) {
    return failure.isTransient() && !JedisErrors.isFull(failure);
  }

  private Reply retry(ScriptCall call, Patience.Attempt<byte[]> send, Patience patience) {
    Deadline limit = Deadline.afterMillis(RETRY_MILLIS);
    try {
      return Reply.unpack(
          patience.retry(
              () -> {
                try {
                  return send.run();
                } catch (DelayQueueException e) {
                  // Also after the last try, since the caller may go on with the same receipt.
                  if (e.isTransient()) {
                    call.beforeRepeat().run();
                  }
                  throw e;
                }
              },
              (tries, failure) -> {
                // A timeout gets a second try, which recovers a lost reply.
                if (JedisErrors.isFull(failure)
                    || ((tries > 1 || JedisErrors.followsRetries(failure)) && limit.passed())) {
                  throw failure;
                }
                // A client that hides its pool fails once on each dead connection, so the first
                // tries are quick.
                Thread.sleep(tries / 4);
              }));
    } catch (InterruptedException e) {
      throw Failures.interrupted(subject, e);
    }
  }
}
