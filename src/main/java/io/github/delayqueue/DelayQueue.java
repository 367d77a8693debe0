package io.github.delayqueue;

import io.github.delayqueue.internal.base.Checks;
import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.DueTime;
import io.github.delayqueue.internal.base.Lifetime;
import io.github.delayqueue.internal.base.Log;
import io.github.delayqueue.internal.base.QueueKind;
import io.github.delayqueue.internal.base.Settings;
import io.github.delayqueue.internal.consume.Claim;
import io.github.delayqueue.internal.jedis.JedisGateway;
import io.github.delayqueue.internal.store.Addition;
import io.github.delayqueue.internal.store.DequeueRequest;
import io.github.delayqueue.internal.store.Position;
import io.github.delayqueue.internal.work.Flush;
import io.github.delayqueue.internal.work.Handler;
import io.github.delayqueue.internal.work.Work;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.util.Pool;

/**
 * A distributed, de-duplicating delay queue on Redis. It is thread-safe, so create one object per
 * queue name and share it. The {@linkplain io.github.delayqueue package documentation} defines the
 * terms.
 *
 * <pre>{@code
 * DelayQueue fleet = DelayQueue.builder(redis, "fleet").delay(Duration.ofMinutes(5)).build();
 * Worker worker = fleet.worker(batch -> database.upsert(batch)).threads(2).start();
 *
 * fleet.add(Item.of(vehicleId).withPayload(position));
 * }</pre>
 *
 * <p>Arguments are checked before anything is written. A null causes a {@link
 * NullPointerException}, and any other bad value causes an {@link IllegalArgumentException}.
 *
 * <p>A failure of Redis causes a {@link DelayQueueException}. A call that waits retries temporary
 * failures until its timeout. Any other call retries them for about one second.
 *
 * <p>No call is part of your database transaction: see {@link #add(Item)} and {@link #cancel}.
 *
 * <p>A call on a closed queue throws an {@link IllegalStateException}. So does a call that is
 * waiting when the queue is {@linkplain #close closed}.
 */
public final class DelayQueue implements AutoCloseable {
  private final QueueParts parts;
  private final long offsetMillis;

  /** Does nothing for a view. */
  private final Runnable onClose;

  private DelayQueue(QueueParts parts, long offsetMillis, Runnable onClose) {
    this.parts = parts;
    this.offsetMillis = offsetMillis;
    this.onClose = onClose;
  }

  /**
   * Starts to build a queue. If a sorted set with this name already exists, the queue uses it, and
   * its members are the pending ids.
   *
   * @param redis a pooled, Sentinel or Cluster client; the queue never closes it
   * @param name the key of the queue's sorted set, 1 to 1,024 bytes in UTF-8
   * @return a builder with the default settings
   */
  public static Builder builder(UnifiedJedis redis, String name) {
    Checks.id(name, "name");
    Checks.notNull(redis, "redis");
    return new Builder(subject -> new JedisGateway(redis, subject), name);
  }

  /**
   * Starts to build a queue on a pool of {@link Jedis} objects. It shares its data with a queue of
   * the same name that is built on a {@link UnifiedJedis}.
   *
   * @param pool a {@code JedisPool} or a {@code JedisSentinelPool}; the queue never closes it
   * @param name the key of the queue's sorted set, 1 to 1,024 bytes in UTF-8
   * @return a builder with the default settings
   */
  public static Builder builder(Pool<Jedis> pool, String name) {
    Checks.id(name, "name");
    Checks.notNull(pool, "pool");
    return new Builder(subject -> new JedisGateway(pool, subject), name);
  }

  /**
   * Returns the name.
   *
   * @return the name that the queue was built with
   */
  public String name() {
    return parts.name;
  }

  /**
   * Adds an id that becomes due after the queue's delay.
   *
   * @param id the id, 1 to 1,024 bytes in UTF-8
   * @return true if the id was not already pending
   */
  public boolean add(String id) {
    return add(Item.of(id));
  }

  /**
   * Adds an id that becomes due after the given delay.
   *
   * @param id the id, 1 to 1,024 bytes in UTF-8
   * @param delay the delay from when Redis receives the call; zero or less means due now
   * @return true if the id was not already pending
   */
  public boolean add(String id, Duration delay) {
    return add(Item.of(id).after(delay));
  }

  /**
   * Adds an id that becomes due at the given instant.
   *
   * @param id the id, 1 to 1,024 bytes in UTF-8
   * @param dueAt the due time on the Redis server's clock; a time in the past means due now
   * @return true if the id was not already pending
   */
  public boolean add(String id, Instant dueAt) {
    return add(Item.of(id).at(dueAt));
  }

  /**
   * Adds an item. If the id is already pending, it takes the item's payload, if the item has one.
   * By default it keeps its due time. When this method returns, the add is in Redis. Concurrent
   * adds share a round trip.
   *
   * <p>An add is not part of your database transaction, so a rollback does not undo it. Add a
   * timeout before the commit, and let its handler check the database.
   *
   * @param item the id, and any payload, time and version
   * @return true if the add made the id pending; false if it was already pending, or if the add was
   *     ignored because of its version
   */
  public boolean add(Item item) {
    return parts.writer.add(additionOf(item));
  }

  /**
   * Adds an item without waiting for Redis. The adds of one thread are applied in order. With a
   * {@linkplain Builder#mergeWindow merge window}, that order holds only per id.
   *
   * <p>This method blocks only while the merge window is full, or while the id's shard has 10,000
   * unfinished adds or 32 MiB of them. An add is unfinished until it has been sent and its
   * listeners and callbacks have run.
   *
   * <p>Callbacks run on up to 32 of the queue's threads, with the caller's context class loader.
   * They may use the queue.
   *
   * @param item the id, and any payload, time and version
   * @return a future that completes with the result of {@link #add(Item)} once the add is in Redis,
   *     or fails with a {@link DelayQueueException}
   */
  public CompletableFuture<Boolean> addAsync(Item item) {
    return parts.writer.addAsync(additionOf(item));
  }

  /**
   * Sends every {@link #addAsync} that this object has accepted, also those that wait in a merge
   * window, and tells when they are all in Redis. It changes no due time, and hands nothing out.
   * Use it before you commit the offsets of a stream.
   *
   * <p>The future fails if any async add since the previous sync has failed, even before this call.
   * It also fails if an earlier sync that is still under way fails. Later syncs do not report that
   * failure again. So threads that commit on their own each need their own queue object, and a
   * caller that stops waiting must treat that as a failure.
   *
   * @return a future that completes once those adds are in Redis, or fails with a {@link
   *     DelayQueueException}
   */
  public CompletableFuture<Void> sync() {
    return parts.writer.sync();
  }

  /**
   * Adds ids that become due after the queue's delay. Like every bulk call, it accepts any number
   * of ids, checks them all first, and sends them in chunks. Each chunk is atomic; the whole call
   * is not.
   *
   * @param ids the ids
   * @return the exact number of ids that were not already pending
   */
  public int addBatch(Collection<String> ids) {
    return parts.writer.addAll(ids, "ids", Addition::of);
  }

  /**
   * Adds ids that become due after the given delay.
   *
   * @param ids the ids
   * @param delay the delay from when Redis receives the call; zero or less means due now
   * @return the exact number of ids that were not already pending
   */
  public int addBatch(Collection<String> ids, Duration delay) {
    return addBatch(ids, DueTime.after(delay));
  }

  /**
   * Adds ids that become due at the given instant.
   *
   * @param ids the ids
   * @param dueAt the due time on the Redis server's clock; a time in the past means due now
   * @return the exact number of ids that were not already pending
   */
  public int addBatch(Collection<String> ids, Instant dueAt) {
    return addBatch(ids, DueTime.at(dueAt));
  }

  private int addBatch(Collection<String> ids, DueTime time) {
    return parts.writer.addAll(ids, "ids", id -> Addition.of(id).withTime(time));
  }

  /**
   * Adds items in the given order.
   *
   * @param items the items
   * @return the exact number of ids that were not already pending
   */
  public int addAll(Collection<Item> items) {
    return parts.writer.addAll(items, "items", DelayQueue::additionOf);
  }

  /**
   * Removes the next due batch from Redis and returns it, without waiting for ids to become due.
   * Delivery is at most once, so the batch is lost if the caller crashes.
   *
   * @return the batch, which is empty if nothing is due or the queue is locked, paused or at its
   *     rate limit
   */
  public Batch pollBatch() {
    checkPolls();
    return new Batch(
        parts.dequeuer.now(DequeueRequest.of(DequeueRequest.Mode.POLL, offsetMillis)).batch());
  }

  /**
   * Waits for a due batch, removes it from Redis and returns it. Delivery is at most once. Throws a
   * {@link DelayQueueException} if Redis was unreachable for the whole wait.
   *
   * @param timeout the longest wait
   * @return the batch, which is empty if the timeout passed
   * @throws InterruptedException if the thread is interrupted
   */
  public Batch pollBatch(Duration timeout) throws InterruptedException {
    return awaitBatch(Deadline.after(timeout));
  }

  /**
   * Waits for a due batch with no timeout, removes it from Redis and returns it. Delivery is at
   * most once.
   *
   * @return one or more messages
   * @throws InterruptedException if the thread is interrupted
   */
  public Batch takeBatch() throws InterruptedException {
    return awaitBatch(Deadline.NONE);
  }

  /**
   * Returns the next due batch without removing it. This method ignores the lock, a pause and the
   * rate limit. Like every check for due ids, it first reclaims expired leases.
   *
   * @return the batch, which is empty if nothing is due
   */
  public Batch peekBatch() {
    checkBatches("peekBatch");
    return new Batch(
        parts.dequeuer.now(DequeueRequest.of(DequeueRequest.Mode.PEEK, offsetMillis)).batch());
  }

  /**
   * Returns a view of this queue with another offset. A view is cheap to create, and closing it
   * leaves the queue open.
   *
   * @param offset the offset to use instead of this queue's; see {@link Builder#offset}
   * @return the view
   */
  public DelayQueue withOffset(Duration offset) {
    kind()
        .refuse(QueueKind.GROUPED, "withOffset", "all its consumers share the turns of its groups");
    return new DelayQueue(parts, Checks.offset(offset), () -> {});
  }

  /**
   * Waits for a due batch and leases it. Delivery is at least once: ids that are not settled within
   * the lease time are handed out again. Throws a {@link DelayQueueException} if Redis was
   * unreachable for the whole wait.
   *
   * @param timeout the longest wait; zero checks once for due ids
   * @return the lease, or empty if the timeout passed
   * @throws InterruptedException if the thread is interrupted
   */
  public Optional<Lease> claim(Duration timeout) throws InterruptedException {
    Optional<Claim> claimed =
        parts.claims.await(parts.claims.request(offsetMillis), Deadline.after(timeout));
    claimed.ifPresent(parts.workContext.running()::stopEarlier);
    return claimed.map(claim -> new Lease(claim, parts.events));
  }

  /**
   * Starts to build a worker that passes batches to a handler. The worker claims each batch, renews
   * its lease while the handler runs, and then acks or retries it.
   *
   * @param handler the work for each batch
   * @return a builder, whose {@code start} runs the worker
   */
  public Worker.Builder worker(BatchHandler handler) {
    return workerOf(adapt(handler), Work.Unit.BATCH);
  }

  /**
   * Starts to build a worker for slow tasks. Each call of the handler gets one message, which is
   * acked or retried separately. The worker claims only as many ids as it has idle threads, and
   * ignores {@link Builder#linger}.
   *
   * @param handler the work for each id
   * @return a builder, whose {@code start} runs the worker
   */
  public Worker.Builder taskWorker(TaskHandler handler) {
    Checks.notNull(handler, "handler");
    return workerOf(
        Handler.untyped(one -> () -> handler.handle(new Message(one.get(0)))), Work.Unit.TASK);
  }

  private Worker.Builder workerOf(Handler handler, Work.Unit unit) {
    if (unit == Work.Unit.BATCH) {
      checkBatches("batch workers");
    }
    return new Worker.Builder(parts.workers, handler, unit, offsetMillis, kind());
  }

  /**
   * Returns a view that encodes and decodes this queue's payloads. A view is cheap to create.
   *
   * @param codec turns values into payloads and back
   * @param <T> the type of the values
   * @return the view
   */
  public <T> TypedQueue<T> typed(Codec<T> codec) {
    return new TypedQueue<>(
        Checks.notNull(codec, "codec"), this::latest, this::workerOf, this::flushWith);
  }

  /**
   * Tells whether a worker of this object has an open {@linkplain RetryPolicy#withCircuitBreaker
   * circuit breaker}. It does not call Redis.
   *
   * @return true if at least one running worker has
   */
  public boolean isCircuitOpen() {
    return parts.workers.isAnyBreakerOpen();
  }

  /**
   * Makes every pending id due now, and handles batches on this thread until nothing is pending or
   * in flight. It holds the queue's lock while it changes the due times. Any workers continue to
   * run. Ids that are added during the flush are flushed too. An id that fails during the flush
   * waits for its backoff.
   *
   * @param handler the work for each batch, whose ids are acked or retried as in a worker
   * @param timeout the time after which no further batch is started
   * @return true if the queue is empty, or false if the timeout passed
   * @throws InterruptedException if the thread is interrupted
   */
  public boolean flush(BatchHandler handler, Duration timeout) throws InterruptedException {
    return flushWith(adapt(handler), timeout);
  }

  private boolean flushWith(Handler handler, Duration timeout) throws InterruptedException {
    checkBatches("flush");
    Deadline deadline = Deadline.after(timeout);
    Flush flush =
        new Flush(parts.workContext, parts.inspector, parts.controls, offsetMillis, deadline);
    return parts.writer.awaitAccepted(deadline) && flush.run(handler);
  }

  /**
   * Tells whether an id is pending. It does not have to be due.
   *
   * @param id the id, 1 to 1,024 bytes in UTF-8
   * @return true if the id is pending; false otherwise, even if it is in flight or has a dead
   *     letter
   */
  public boolean contains(String id) {
    return parts.inspector.contains(toRead(id));
  }

  /**
   * Looks up a pending id.
   *
   * @param id the id, 1 to 1,024 bytes in UTF-8
   * @return its due time, payload and next attempt, or empty if it is not pending
   */
  public Optional<Message> find(String id) {
    return parts.inspector.find(toRead(id)).map(Message::new);
  }

  /**
   * Looks up the newest payload of an id that is not yet acked, and on a counter queue the sum of
   * all such increments. If you call this method first, and read the database only when the result
   * is empty, you never get an outdated value. However, it does not see dead letters, or adds that
   * have not yet reached Redis.
   *
   * @param id the id, 1 to 1,024 bytes in UTF-8
   * @return the message if the id is pending, in flight or waiting for a retry; otherwise empty
   */
  public Optional<Message> latest(String id) {
    return parts.inspector.latest(List.of(toRead(id))).stream().findAny().map(Message::new);
  }

  /**
   * Looks up any number of ids as {@link #latest(String)} does, with one round trip per shard for
   * every 1,000 ids or 1 MiB.
   *
   * @param ids the ids
   * @return an unmodifiable map from id to message, with only the ids that were found
   */
  public Map<String, Message> latest(Collection<String> ids) {
    Map<String, Message> found = new LinkedHashMap<>();
    List<byte[]> checked = Checks.distinctIds(ids);
    parts.writer.sendWaiting(checked);
    parts.inspector.latest(checked).forEach(entry -> found.put(entry.id(), new Message(entry)));
    return Collections.unmodifiableMap(found);
  }

  /**
   * Returns the position of an id among all pending ids. They are sorted by due time, and then by
   * their bytes.
   *
   * @param id the id, 1 to 1,024 bytes in UTF-8
   * @return the position, counted from 0, or -1 if the id is not pending
   */
  public long indexOf(String id) {
    return parts.inspector.indexOf(toRead(id));
  }

  /**
   * Reads the first page of the pending ids of all shards, by due time and then by their bytes. It
   * changes nothing.
   *
   * @param limit the most ids to read, 1 to 1,000; a page also ends when it has 1 MiB of payloads
   * @return the page
   */
  public MessagePage list(int limit) {
    return page(null, limit);
  }

  /**
   * Reads a further page of the pending ids. An id that stays pending with one due time appears on
   * exactly one page, whatever happens to the other ids between the calls.
   *
   * @param cursor the {@link MessagePage#nextCursor} of the page before
   * @param limit as in {@link #list(int)}
   * @return the page
   */
  public MessagePage list(String cursor, int limit) {
    return page(Position.ofCursor(Checks.notNull(cursor, "cursor")), limit);
  }

  private MessagePage page(@Nullable Position after, int limit) {
    Checks.range(limit, 1, Checks.MAX_IDS_PER_COMMAND, "limit");
    return new MessagePage(parts.listing.page(after, limit));
  }

  /**
   * Counts the pending ids.
   *
   * @return {@link QueueStats#pending}
   */
  public long size() {
    return stats().pending();
  }

  /**
   * Counts the pending ids that are due.
   *
   * @return {@link QueueStats#due}
   */
  public long sizeDue() {
    return stats().due();
  }

  /**
   * Counts the ids in flight.
   *
   * @return {@link QueueStats#inFlight}
   */
  public long sizeInFlight() {
    return stats().inFlight();
  }

  /**
   * Counts the ids that wait in this object's {@linkplain Builder#mergeWindow merge window}. It
   * does not call Redis.
   *
   * @return the count, which is 0 without a merge window
   */
  public long sizeInMergeWindow() {
    return parts.writer.sizeInMergeWindow();
  }

  /**
   * Reads all the counts. This takes one round trip per shard, and does not scan the ids.
   *
   * @return the counts
   */
  public QueueStats stats() {
    return new QueueStats(parts.inspector.stats(offsetMillis));
  }

  /**
   * Gives a pending id a new due time, which may be earlier or later. The id keeps its payload and
   * its number of attempts.
   *
   * @param id the id, 1 to 1,024 bytes in UTF-8
   * @param delay the delay from when Redis receives the call; zero or less means due now
   * @return true if the id was pending; otherwise false, and nothing is changed
   */
  public boolean reschedule(String id, Duration delay) {
    return parts.writer.reschedule(Checks.id(id, "id"), DueTime.after(delay));
  }

  /**
   * Gives a pending id a new due time, which may be earlier or later. The id keeps its payload and
   * its number of attempts.
   *
   * @param id the id, 1 to 1,024 bytes in UTF-8
   * @param dueAt the due time on the Redis server's clock; a time in the past means due now
   * @return true if the id was pending; otherwise false, and nothing is changed
   */
  public boolean reschedule(String id, Instant dueAt) {
    return parts.writer.reschedule(Checks.id(id, "id"), DueTime.at(dueAt));
  }

  /**
   * Makes an id run at once. If it waits for the next run of its {@linkplain Worker.Builder#recur
   * series}, it gets an extra run, and the next run keeps its time. Any other pending id becomes
   * due now, in spite of a backoff or of this object's linger. So does the first run of a series,
   * because the queue does not yet know that it recurs.
   *
   * @param id the id, 1 to 1,024 bytes in UTF-8
   * @return false if the id is not in the queue, or if somebody holds it and it has no follow-up
   *     other than the next run of its series; then nothing is changed
   */
  public boolean runNow(String id) {
    return parts.writer.runNow(Checks.id(id, "id"), offsetMillis);
  }

  /**
   * Frees an id from a wrong {@linkplain Item#withVersion version}, such as a timestamp from the
   * future, so that its next add is accepted with any version. Its pending entry and its attempt in
   * flight lose their versions and keep all else, and a remembered version is forgotten. Dead
   * letters keep their versions.
   *
   * @param id the id, 1 to 1,024 bytes in UTF-8
   * @return true if the id had a version in one of those places
   */
  public boolean forgetVersion(String id) {
    kind().refuse(QueueKind.COUNTERS, "forgetVersion", "it takes no versions");
    return parts.writer.forgetVersion(Checks.id(id, "id"));
  }

  /**
   * Removes ids, as {@link #remove(Collection)} does.
   *
   * @param ids the ids
   * @return how many ids were pending or in flight
   */
  public int remove(String... ids) {
    return remove(Checks.asList(ids));
  }

  /**
   * Removes ids. An id in flight stays with its holder until the lease ends, but is not retried.
   * Dead letters are not removed.
   *
   * @param ids the ids
   * @return how many ids were pending or in flight
   */
  public int remove(Collection<String> ids) {
    return parts.writer.remove(Checks.distinctIds(ids));
  }

  /**
   * Removes an id as {@link #remove(Collection)} does, and tells whether that prevented it from
   * being handled.
   *
   * <p>This is not part of your database transaction, so a rollback does not bring the id back.
   * Cancel a timeout after the commit.
   *
   * @param id the id, 1 to 1,024 bytes in UTF-8
   * @return true if the id was pending or had a waiting attempt, and nobody holds it, so that no
   *     handler will run for it
   */
  public boolean cancel(String id) {
    return parts.writer.cancel(Checks.id(id, "id"));
  }

  /**
   * Removes every id, as {@link #remove(Collection)} does. With several shards it takes the queue's
   * lock, and throws a {@link DelayQueueException} if the lock does not become free within twice
   * the lock timeout.
   *
   * @return how many ids were pending
   */
  public long clear() {
    return parts.controls.clear();
  }

  /**
   * Deletes the queue from Redis: its ids, dead letters, remembered versions, lock and shard count.
   * It does not block the server, however large the queue is, and it is safe to repeat.
   *
   * <p>Stop every producer and consumer first, because the next add, poll or claim creates the
   * queue again. The replies that Redis keeps for other queue objects expire within two minutes.
   */
  public void delete() {
    parts.controls.delete();
  }

  /**
   * Gives access to the ids that used all their attempts or failed permanently.
   *
   * @return the dead letters
   */
  public DeadLetters deadLetters() {
    return new DeadLetters(parts.deadLetters, parts.inspector, offsetMillis, kind());
  }

  /**
   * Pauses the queue, so that no process receives ids until {@link #resume}. Adds still work, and
   * handlers finish their current batches.
   */
  public void pause() {
    parts.controls.pause();
  }

  /** Ends a pause, in every process. */
  public void resume() {
    parts.controls.resume();
  }

  /**
   * Returns the queue's lock, which covers every shard. While it is held, no id is handed out, but
   * adds still work.
   *
   * @return the lock
   */
  public RedisLock lock() {
    return parts.publicLock;
  }

  /**
   * Adds a listener. It is called until it is removed or the queue is closed.
   *
   * @param listener receives the events of this queue object, its views and its workers
   */
  public void addListener(QueueListener listener) {
    parts.events.add(Checks.notNull(listener, "listener"));
  }

  /**
   * Removes a listener. It may still receive an event that is being delivered at this moment.
   *
   * @param listener a listener that was added; if it was added twice, it must be removed twice
   * @return true if it was removed, or false if the queue did not have it
   */
  public boolean removeListener(QueueListener listener) {
    return parts.events.remove(Checks.notNull(listener, "listener"));
  }

  /**
   * Closes the queue. First it closes the workers that still run, which may take up to 30 seconds.
   * Then it ends every wait, sends the adds that were accepted, and stops the queue's threads. That
   * may take up to 10 more seconds, after which unsent adds fail. With a {@linkplain
   * Builder#mergeWindow merge window}, those 10 seconds count from the last write that Redis took.
   * The unsent adds fail sooner if a write finds Redis down.
   *
   * <p>Last, it waits up to three seconds for its {@linkplain Builder#keepHistory last report}.
   *
   * <p>An interrupt does not stop the sending. If a callback hangs, this method stops waiting for
   * it after two seconds. The Jedis client stays open, so close it after the queue.
   */
  @Override
  public void close() {
    onClose.run();
  }

  private void checkPolls() {
    kind()
        .refuse(
            QueueKind.COUNTERS,
            "polls",
            "a crash would lose the increments; use a worker or claim");
    checkBatches("polls");
  }

  private void checkBatches(String feature) {
    kind()
        .refuse(
            QueueKind.GROUPED,
            feature,
            "its groups take turns one id at a time; use taskWorker or claim");
  }

  private QueueKind kind() {
    return parts.settings.kind();
  }

  private Batch awaitBatch(Deadline deadline) throws InterruptedException {
    checkPolls();
    DequeueRequest request =
        DequeueRequest.of(DequeueRequest.Mode.POLL, offsetMillis)
            .withLinger(parts.settings.lingerMillis);
    return new Batch(parts.dequeuer.await(request, deadline).batch());
  }

  /** Checks an id, and sends its add if that is waiting in the merge window. */
  private byte[] toRead(String id) {
    byte[] checked = Checks.id(id, "id");
    parts.writer.sendWaiting(List.of(checked));
    return checked;
  }

  private static Addition additionOf(Item item) {
    return Checks.notNull(item, "item").addition;
  }

  private static Handler adapt(BatchHandler handler) {
    Checks.notNull(handler, "handler");
    return Handler.untyped(batch -> () -> handler.handle(new Batch(batch)));
  }

  /**
   * The settings of a queue. Each method throws at once if its value is bad. Durations are
   * truncated to whole milliseconds, and can be up to 36,500 days. This class is thread-safe.
   */
  public static final class Builder {
    private final Function<String, JedisGateway> gatewayForSubject;
    private final String name;
    private final Settings settings = new Settings();

    private Builder(Function<String, JedisGateway> gatewayForSubject, String name) {
      this.gatewayForSubject = gatewayForSubject;
      this.name = name;
    }

    /**
     * Makes this a counter queue, which sums the {@linkplain Item#increment increments} of each id.
     * The first claim freezes them and gives them a {@linkplain Message#sequence sequence}, by
     * which a database can count each one exactly once, however often the handler runs.
     *
     * <p>The kind of a queue is stored with it, and a queue object of another kind fails when it
     * calls Redis. A counter queue refuses versions, {@link #rememberVersions} and {@link
     * #groupBy}. Polls and {@link Worker.Builder#recur} throw an {@link
     * UnsupportedOperationException}.
     *
     * @return this builder
     */
    public synchronized Builder counters() {
      settings.counters = true;
      return this;
    }

    /**
     * Makes this a grouped queue, in which groups of tasks take turns, one id per turn. An id's
     * group is its text before the first separator, or the whole id if it has none. All ids of a
     * group live in one shard.
     *
     * <p>The separator is stored with the queue, and a queue object with another one or none fails
     * when it calls Redis. A grouped queue serves {@link DelayQueue#taskWorker}, and {@link
     * DelayQueue#claim}, which gives one id. It refuses {@link #linger}. Batch workers, polls,
     * peeks, {@code flush} and {@code withOffset} throw an {@link UnsupportedOperationException}.
     *
     * @param separator any character but a surrogate
     * @return this builder
     */
    public synchronized Builder groupBy(char separator) {
      Checks.utf8(String.valueOf(separator), "separator");
      settings.groupSeparator = String.valueOf(separator);
      return this;
    }

    /**
     * Limits how many ids of one {@linkplain #groupBy group} all consumers together hold at the
     * same time. Set it on every consumer, because a consumer without it is not limited.
     *
     * @param most 1 or more; by default there is no limit
     * @return this builder
     */
    public synchronized Builder maxInFlightPerGroup(int most) {
      settings.maxInFlightPerGroup =
          Checks.range(most, 1, Integer.MAX_VALUE, "maxInFlightPerGroup");
      return this;
    }

    /**
     * Limits how many ids of one {@linkplain #groupBy group} all consumers together receive per
     * second. After a pause the group gets at most a tenth of that at once, or one id if that is
     * more. Set it on every consumer. {@link #rateLimit} can be set too.
     *
     * @param perSecond 1 or more; by default there is no limit
     * @return this builder
     */
    public synchronized Builder rateLimitPerGroup(int perSecond) {
      settings.rateLimitPerGroup =
          Checks.range(perSecond, 1, Integer.MAX_VALUE, "rateLimitPerGroup");
      return this;
    }

    /**
     * Sets the time from an add until the id is due. An add may give its own time instead.
     *
     * @param delay zero or more; the default is 30 minutes
     * @return this builder
     */
    public synchronized Builder delay(Duration delay) {
      settings.delayMillis = Checks.notNegative(delay, "delay");
      return this;
    }

    /**
     * Shifts the time at which this object's consumers treat an id as due. An id is due for them
     * when {@code dueAt <= now - offset}.
     *
     * @param offset positive for later, negative for earlier; the default is zero
     * @return this builder
     */
    public synchronized Builder offset(Duration offset) {
      settings.offsetMillis = Checks.offset(offset);
      return this;
    }

    /**
     * Gives each add an extra delay, so that ids which are added together do not all become due
     * together. The extra delay lies between zero and {@code spread}, and depends only on the id.
     * It also applies to an add that gives its own time.
     *
     * @param spread the longest extra delay; the default is zero
     * @return this builder
     */
    public synchronized Builder spread(Duration spread) {
      settings.spreadMillis = Checks.notNegative(spread, "spread");
      return this;
    }

    /**
     * Sets what happens to the due time when a pending id is added again.
     *
     * @param onRepeat the policy; the default is {@link RepeatPolicy#keepFirst}
     * @return this builder
     */
    public synchronized Builder onRepeat(RepeatPolicy onRepeat) {
      settings.onRepeat = Checks.notNull(onRepeat, "onRepeat").rule;
      return this;
    }

    /**
     * Remembers the version of each id that is acked or polled. During the window, an add or a
     * redrive is ignored if its version is the same or lower. An add is also ignored if its version
     * is already in flight. So a late report cannot overwrite a newer one, and a repeated request
     * is harmless.
     *
     * @param window how long to remember a version, 1 ms or more; by default a version is forgotten
     *     at the ack
     * @return this builder
     */
    public synchronized Builder rememberVersions(Duration window) {
      settings.rememberMillis = Checks.positive(window, "window");
      return this;
    }

    /**
     * Sets the size of the largest payload that an add accepts.
     *
     * @param maxPayloadBytes 0 to 64 MiB; the default is 1 MiB
     * @return this builder
     */
    public synchronized Builder maxPayloadBytes(int maxPayloadBytes) {
      settings.maxPayloadBytes = Checks.range(maxPayloadBytes, 0, 64 << 20, "maxPayloadBytes");
      return this;
    }

    /**
     * Sets the maximum number of ids in one write to Redis. A write is also limited to 1 MiB, and
     * on a grouped queue to 200 ids.
     *
     * @param writeBatchSize 1 to 1,000; the default is 500
     * @return this builder
     */
    public synchronized Builder writeBatchSize(int writeBatchSize) {
      settings.writeBatchSize =
          Checks.range(writeBatchSize, 1, Checks.MAX_IDS_PER_COMMAND, "writeBatchSize");
      return this;
    }

    /**
     * Lets an {@link DelayQueue#addAsync} wait in this process, so that the adds of one id within
     * the window reach Redis as one, with the newest payload and the sum of the increments. A crash
     * loses the adds that are waiting, and other processes see an add up to one window later.
     * Waiting adds survive an outage of Redis of up to a minute.
     *
     * <p>An add waits only if it has a payload or increments, and uses the queue's own delay. Such
     * adds merge if all or none of them have a version, and the highest version wins. Any other
     * call that names the id sends its waiting add first, and {@code sync}, {@code flush}, {@code
     * clear}, {@code delete} and {@code close} send all waiting adds. Adds are applied in order for
     * each id, but not across ids. The delay starts when Redis receives the add.
     *
     * <p>A future still completes only once its add is in Redis. Adds that merged into an earlier
     * one complete with false, and may share one future, which cannot be cancelled. When the
     * waiting adds take nearly a quarter of the maximum heap, the oldest are sent early.
     *
     * @param mergeWindow the longest wait; the default is zero, which merges nothing
     * @return this builder
     */
    public synchronized Builder mergeWindow(Duration mergeWindow) {
      settings.mergeWindowMillis = Checks.notNegative(mergeWindow, "mergeWindow");
      return this;
    }

    /**
     * Sets the maximum number of ids in one batch. A batch is also limited to 1 MiB of payloads.
     *
     * @param batchSize 1 to 1,000; the default is 200
     * @return this builder
     */
    public synchronized Builder batchSize(int batchSize) {
      settings.batchSize = Checks.range(batchSize, 1, Checks.MAX_IDS_PER_COMMAND, "batchSize");
      return this;
    }

    /**
     * Lets batch workers and waiting calls wait for a larger batch. The ids stay in Redis during
     * that wait.
     *
     * @param linger how long the oldest due id may wait for more ids to become due; the default is
     *     zero
     * @return this builder
     */
    public synchronized Builder linger(Duration linger) {
      settings.lingerMillis = Checks.notNegative(linger, "linger");
      return this;
    }

    /**
     * Limits how many ids per second all consumers together receive. Set it on every consumer,
     * because a consumer without it is not limited. Each shard gets an equal share of the rate. A
     * batch holds at most a tenth of that share, or one id if that is more.
     *
     * @param rateLimit ids per second, 1 or more; by default there is no limit
     * @return this builder
     */
    public synchronized Builder rateLimit(int rateLimit) {
      settings.rateLimit = Checks.range(rateLimit, 1, Integer.MAX_VALUE, "rateLimit");
      return this;
    }

    /**
     * Sets the longest time between a waiting consumer's checks for due ids. An id can be this late
     * if its add sent no {@linkplain #wakeUpHints wake-up hint}.
     *
     * @param maxPollInterval 1 ms or more; the default is 1 second
     * @return this builder
     */
    public synchronized Builder maxPollInterval(Duration maxPollInterval) {
      settings.maxPollMillis = Checks.positive(maxPollInterval, "maxPollInterval");
      return this;
    }

    /**
     * Sets whether to send and receive hints, which are Pub/Sub messages that wake consumers in
     * other processes. Receiving them takes one of the client's connections, however many queues
     * use that client.
     *
     * @param wakeUpHints whether to use hints; the default is true
     * @return this builder
     */
    public synchronized Builder wakeUpHints(boolean wakeUpHints) {
      settings.hints = wakeUpHints;
      return this;
    }

    /**
     * Sets whether this object's workers report themselves in Redis every ten seconds, so that the
     * command-line tool and its dashboard can list them. A report fails no call, and delays only a
     * close, by up to three seconds.
     *
     * @param reportWorkers whether to report; the default is true
     * @return this builder
     */
    public synchronized Builder reportWorkers(boolean reportWorkers) {
      settings.reportsWorkers = reportWorkers;
      return this;
    }

    /**
     * Sets whether this object adds its counts of adds, acks, retries and deaths to the totals of
     * each minute, which Redis keeps for a day for the command-line tool and its dashboard. It
     * counts in memory, and writes every ten seconds and when it is closed.
     *
     * @param keepHistory whether to write the counts; the default is true
     * @return this builder
     */
    public synchronized Builder keepHistory(boolean keepHistory) {
      settings.keepsHistory = keepHistory;
      return this;
    }

    /**
     * Uses another key for the lock, such as the lock key of a hand-written queue. The queue must
     * have one shard. On Cluster, the key must be in the queue's slot.
     *
     * @param lockKey the key; by default it is the queue's own {@code lock} key
     * @return this builder
     */
    public synchronized Builder lockKey(String lockKey) {
      Checks.id(lockKey, "lockKey");
      settings.lockKey = lockKey;
      return this;
    }

    /**
     * Sets how long a holder keeps the queue's lock before it expires. A holder that crashes blocks
     * consumers for up to this time.
     *
     * @param lockTimeout 1 ms or more; the default is 10 seconds
     * @return this builder
     */
    public synchronized Builder lockTimeout(Duration lockTimeout) {
      settings.lockTimeoutMillis = Checks.positive(lockTimeout, "lockTimeout");
      return this;
    }

    /**
     * Sets the pause between tries while somebody else holds the lock.
     *
     * @param lockRetryInterval 1 ms or more; the default is 20 ms
     * @return this builder
     */
    public synchronized Builder lockRetryInterval(Duration lockRetryInterval) {
      settings.lockRetryMillis = Checks.positive(lockRetryInterval, "lockRetryInterval");
      return this;
    }

    /**
     * Sets how long a lease lasts unless it is extended. If a worker crashes, its ids can be handed
     * out again after this time.
     *
     * @param leaseTime 1 ms or more; the default is 30 seconds
     * @return this builder
     */
    public synchronized Builder leaseTime(Duration leaseTime) {
      settings.leaseMillis = Checks.positive(leaseTime, "leaseTime");
      return this;
    }

    /**
     * Sets the backoff of failed ids and their maximum number of attempts.
     *
     * @param retry the policy; the default is {@link RetryPolicy#defaults}
     * @return this builder
     */
    public synchronized Builder retry(RetryPolicy retry) {
      settings.retry = Checks.notNull(retry, "retry").rule;
      return this;
    }

    /**
     * Limits the number of dead letters. Above the limit, the oldest are deleted permanently. Each
     * shard keeps an equal share of the limit, and at least one letter.
     *
     * @param maxDeadLetters 1 or more; by default there is no limit
     * @return this builder
     */
    public synchronized Builder maxDeadLetters(long maxDeadLetters) {
      if (maxDeadLetters < 1) {
        throw new IllegalArgumentException(
            "maxDeadLetters must be 1 or more, but is " + maxDeadLetters);
      }
      settings.maxDeadLetters = maxDeadLetters;
      return this;
    }

    /**
     * Limits the age of dead letters. Consumers delete older letters permanently when they check
     * for due ids.
     *
     * @param maxDeadLetterAge 1 ms or more; by default there is no limit
     * @return this builder
     */
    public synchronized Builder maxDeadLetterAge(Duration maxDeadLetterAge) {
      settings.maxDeadLetterMillis = Checks.positive(maxDeadLetterAge, "maxDeadLetterAge");
      return this;
    }

    /**
     * Spreads the queue over several sorted sets, in evenly spaced Cluster slots. Ids are then
     * handed out in due order only within a shard. The count is stored with the queue, and a queue
     * object with a different count fails when it calls Redis.
     *
     * @param shards 1 to 256; the default is 1
     * @return this builder
     */
    public synchronized Builder shards(int shards) {
      settings.shards = Checks.range(shards, 1, 256, "shards");
      return this;
    }

    /**
     * Makes each add wait until replicas have it too, so that a failover cannot lose it. If too few
     * replicas answer in time, the add throws, although the primary has stored it.
     *
     * @param replicas how many replicas must acknowledge an add, 1 or more; by default adds wait
     *     for none
     * @param timeout how long to wait for them, 1 ms or more
     * @return this builder
     */
    public synchronized Builder replicaAcks(int replicas, Duration timeout) {
      Checks.range(replicas, 1, Integer.MAX_VALUE, "replicas");
      settings.replicaTimeoutMillis = Checks.positive(timeout, "timeout");
      settings.replicas = replicas;
      return this;
    }

    /**
     * Makes the queue use the given clock instead of the Redis server's, so that a test can move
     * the time forward. This is not for production, because all processes of a queue must share one
     * clock. A consumer that is already waiting notices the new time within {@link
     * #maxPollInterval}. {@linkplain #keepHistory Reports} keep to the server's clock.
     *
     * @param clock the clock, which is read at each call to Redis, from any thread
     * @return this builder
     */
    public synchronized Builder clock(InstantSource clock) {
      settings.testClock = Checks.notNull(clock, "clock")::millis;
      return this;
    }

    /**
     * Builds the queue. It does no I/O, so an application can start while Redis is down.
     *
     * @return the queue
     * @throws IllegalArgumentException if settings contradict each other, or the name has a '}' but
     *     no hash tag, so that its keys cannot share a Cluster slot
     */
    public synchronized DelayQueue build() {
      settings.checkTogether();
      Lifetime lifetime = new Lifetime("queue " + Log.quote(name));
      JedisGateway gateway = gatewayForSubject.apply(lifetime.subject());
      gateway.check(settings);
      QueueParts parts = new QueueParts(gateway, name, lifetime, settings.copy());
      return new DelayQueue(parts, settings.offsetMillis, parts::close);
    }
  }
}
