package io.github.delayqueue.internal.jedis;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.base.Deadline;

/**
 * All that the library asks of Redis. A call reports a failure as a {@link DelayQueueException},
 * and leaves retries to its caller. It may send a script again when it finds that the client was
 * talking to the wrong server, so every script must be safe to repeat.
 */
public interface RedisGateway {
  /** The application's client or pool, which several queues may share. */
  Object client();

  /** Runs a script whose reply is a string. */
  byte[] run(ScriptCall call);

  /**
   * Runs a script without waiting for a pool that others have emptied: it then opens a connection
   * for this one call. With a client that does not show its pools, this is {@link #run}.
   */
  byte[] runApart(ScriptCall call);

  /** Runs a script, and throws unless so many replicas acknowledge its writes in time. */
  byte[] runAndWait(ScriptCall call, int replicas, long timeoutMillis);

  /** Passes hints on to the subscriber for as long as it wants them. */
  void subscribe(HintSubscriber subscriber);

  /** Closes the subscription at once if no subscriber wants hints any more, and waits for that. */
  void dropUnwantedSubscription(Deadline deadline);
}
