package io.github.delayqueue;

import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.base.Log;
import io.github.delayqueue.internal.base.Threads;
import io.github.delayqueue.internal.store.Entry;
import io.github.delayqueue.internal.work.Handler;
import io.github.delayqueue.internal.work.Work;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * A view of a queue whose payloads are values of one type. {@link DelayQueue#typed} creates it. It
 * is thread-safe, and needs no closing.
 *
 * <pre>{@code
 * TypedQueue<Position> positions = fleet.typed(codec);
 * positions.worker(batch -> database.upsert(batch)).start();
 *
 * fleet.add(positions.item(vehicleId, position));
 * }</pre>
 *
 * <p>A worker or a flush decodes each payload before it calls the handler. If a payload is missing
 * or cannot be decoded, that id becomes a dead letter at once, with the cause, and the handler gets
 * the rest of the batch. For the circuit breaker, such an id is neither a success nor a failure.
 *
 * @param <T> the type of the values
 */
public final class TypedQueue<T> {
  /** The queue's flush. */
  interface Flusher {
    boolean flush(Handler work, Duration timeout) throws InterruptedException;
  }

  private final Codec<T> codec;
  private final Function<String, Optional<Message>> latest;
  private final BiFunction<Handler, Work.Unit, Worker.Builder> workers;
  private final Flusher flusher;

  TypedQueue(
      Codec<T> codec,
      Function<String, Optional<Message>> latest,
      BiFunction<Handler, Work.Unit, Worker.Builder> workers,
      Flusher flusher) {
    this.codec = codec;
    this.latest = latest;
    this.workers = workers;
    this.flusher = flusher;
  }

  /**
   * Makes an item for {@code add}, {@code addAsync} or {@code addAll} of the queue itself. You can
   * still give it a time, a version or increments.
   *
   * @param id the id, 1 to 1,024 bytes in UTF-8
   * @param value the value, which is encoded now
   * @return an item whose payload is the encoded value
   * @throws IllegalArgumentException if the codec throws, with that exception as its cause
   */
  public Item item(String id, T value) {
    Item item = Item.of(id);
    Checks.notNull(value, "value");
    try {
      return item.withPayload(codec.encode(value));
    } catch (Exception e) {
      keepInterrupt(e);
      throw new IllegalArgumentException("the value of " + Log.quote(id) + " cannot be encoded", e);
    }
  }

  /**
   * Looks up the newest value of an id that is not yet acked, as {@link DelayQueue#latest(String)}
   * does.
   *
   * @param id the id, 1 to 1,024 bytes in UTF-8
   * @return the value, or empty if the id is not in the queue or has no payload
   * @throws IllegalStateException if the payload cannot be decoded; the id stays as it is
   */
  public Optional<T> latest(String id) {
    return latest.apply(id).filter(Message::hasPayload).map(this::decode);
  }

  /**
   * Starts to build a batch worker, as {@link DelayQueue#worker} does.
   *
   * @param handler the work for each batch
   * @return a builder, whose {@code start} runs the worker
   */
  public Worker.Builder worker(TypedHandler<List<TypedMessage<T>>> handler) {
    return workers.apply(decoding(handler), Work.Unit.BATCH);
  }

  /**
   * Starts to build a task worker, as {@link DelayQueue#taskWorker} does.
   *
   * @param handler the work for each id
   * @return a builder, whose {@code start} runs the worker
   */
  public Worker.Builder taskWorker(TypedHandler<TypedMessage<T>> handler) {
    Checks.notNull(handler, "handler");
    return workers.apply(decoding(one -> handler.handle(one.get(0))), Work.Unit.TASK);
  }

  /**
   * Handles every pending id now, as {@link DelayQueue#flush} does.
   *
   * @param handler the work for each batch
   * @param timeout the time after which no further batch is started
   * @return true if the queue is empty, or false if the timeout passed
   * @throws InterruptedException if the thread is interrupted
   */
  public boolean flush(TypedHandler<List<TypedMessage<T>>> handler, Duration timeout)
      throws InterruptedException {
    return flusher.flush(decoding(handler), timeout);
  }

  private Handler decoding(TypedHandler<List<TypedMessage<T>>> handler) {
    Checks.notNull(handler, "handler");
    return batch -> {
      List<Entry> decoded = new ArrayList<>(batch.size());
      List<TypedMessage<T>> messages = new ArrayList<>(batch.size());
      Map<Entry, RuntimeException> undecodable = new LinkedHashMap<>();
      for (Entry entry : batch) {
        Message message = new Message(entry);
        try {
          messages.add(TypedMessage.of(message, decode(message)));
          decoded.add(entry);
        } catch (IllegalStateException e) {
          // A codec that was interrupted says nothing about the payload.
          Threads.checkInterrupt();
          undecodable.put(entry, e);
        }
      }
      return new Handler.Input(
          decoded, undecodable, () -> handler.handle(Collections.unmodifiableList(messages)));
    };
  }

  private T decode(Message message) {
    if (!message.hasPayload()) {
      throw new IllegalStateException("the payload is missing");
    }
    try {
      return Checks.notNull(codec.decode(message.payload()), "the decoded value");
    } catch (Exception | StackOverflowError e) {
      keepInterrupt(e);
      throw new IllegalStateException("the payload cannot be decoded", e);
    }
  }

  private static void keepInterrupt(Throwable failure) {
    if (failure instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    }
  }
}
