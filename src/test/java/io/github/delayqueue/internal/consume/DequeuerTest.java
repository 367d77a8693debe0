package io.github.delayqueue.internal.consume;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.support.FaultProxy;
import io.github.delayqueue.support.QueueCase;
import io.github.delayqueue.support.TestRedis;
import java.time.InstantSource;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.RedisClient;

/** A wait that ends in the middle of a look. */
class DequeuerTest extends QueueCase {
  @Test
  void aTimedPollRecoversABatchWhoseReplyIsLostPastItsTimeout() throws Exception {
    FaultProxy proxy = closing(FaultProxy.start(TestRedis.shared().address()));
    DelayQueue queue =
        open(DelayQueue.builder(closing(RedisClient.create(proxy.address())), name).delay(NOW));
    assertThat(queue.pollBatch()).isEmpty();
    queue.add("a");

    proxy.dropNextReplies(1);

    // The socket timeout is two seconds.
    assertThat(queue.pollBatch(SECOND).ids()).containsExactly("a");
    assertThat(proxy.droppedReplies()).isOne();
  }

  @Test
  void anInterruptEndsATakeThatIsStillParkingFollowUps() throws Exception {
    DelayQueue queue = open(stepped().batchSize(1000));
    queue.addBatch(anyIds(10_000));
    while (queue.size() > 0) {
      claim(queue);
    }
    queue.addBatch(anyIds(10_000));
    queue.add("z");
    // Each script reads the clock on its caller's thread.
    InstantSource interrupting =
        () -> {
          Thread.currentThread().interrupt();
          return testTime.instant();
        };

    assertThatThrownBy(open(realTime().clock(interrupting))::takeBatch)
        .isInstanceOf(InterruptedException.class);

    assertThat(queue.pollBatch().ids()).containsExactly("z");
  }
}
