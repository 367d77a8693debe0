package io.github.delayqueue.chaos;

import io.github.delayqueue.Codec;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Message;
import io.github.delayqueue.QueueListener;
import io.github.delayqueue.TypedMessage;
import io.github.delayqueue.Worker;
import java.time.Duration;

/**
 * A batch worker that is typed, so that each id without a payload becomes a dead letter beside the
 * ids that it handles. It is a class of its own, which a process of a released jar never loads.
 */
final class TypedWorkers {
  private static final Codec<byte[]> BYTES =
      new Codec<>() {
        @Override
        public byte[] encode(byte[] value) {
          return value;
        }

        @Override
        public byte[] decode(byte[] bytes) {
          return bytes;
        }
      };

  private TypedWorkers() {}

  static Worker.Builder ofBatches(DelayQueue queue, Handler handler) {
    queue.addListener(
        new QueueListener() {
          @Override
          public void handedOut(Message message, Duration lateness) {
            if (!message.hasPayload()) {
              handler.rejected(message);
            }
          }
        });
    return queue
        .typed(BYTES)
        .worker(batch -> handler.handle(batch.stream().map(TypedMessage::message).toList()));
  }
}
