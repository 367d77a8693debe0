package io.github.delayqueue.internal.jedis;

import io.github.delayqueue.internal.base.Deadline;
import io.github.delayqueue.internal.base.Log;
import java.time.Duration;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.PooledObjectFactory;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.util.Pool;

/** One Redis server, as the application's pool of connections to it. */
final class Server<T> {
  /** How long to wait for a busy pool where there is another way to go on. */
  private static final Duration SHORT_WAIT = Duration.ofSeconds(1);

  /** After so many short waits in which a pool has lent nothing, a call goes on without it. */
  private static final int MOST_IDLE_STEPS = 5;

  /** Thousands of threads may be waiting, and must not use up the server's connections. */
  private static final Semaphore SPARE_CONNECTIONS = new Semaphore(32);

  private final Pool<T> pool;
  private final Function<T, Connection> connectionOf;

  /** Set only for a pool that stays the same at a failover, and is pointed at the new primary. */
  private final @Nullable HostAndPort address;

  Server(Pool<T> pool, Function<T, Connection> connectionOf, @Nullable HostAndPort address) {
    this.pool = pool;
    this.connectionOf = connectionOf;
    this.address = address;
  }

  /** Whether the client has closed the pool, as it does with an old primary's at a failover. */
  boolean isClosed() {
    return pool.isClosed();
  }

  /**
   * Waits for a connection in short steps. The pool wakes a waiter only when a connection is
   * returned or made. If it fails to replace its broken connections, it is left empty and its
   * waiters sleep on, although each of them could now open one.
   */
  HeldConnection borrow() {
    Duration maxWait = pool.getMaxWaitDuration();
    Deadline end = maxWait.isNegative() ? Deadline.NONE : Deadline.after(maxWait);
    long stepNanos = SHORT_WAIT.toNanos();
    for (int idleSteps = 0; ; ) {
      long lentBefore = pool.getBorrowedCount();
      try {
        return borrowWithin(
            Duration.ofNanos(Math.max(0, Math.min(end.remainingNanos(), stepNanos))));
      } catch (JedisException e) {
        if (!hasTimedOut(e) || end.passed()) {
          throw e;
        }
      }
      // A pool that serves others is only busy. Each step loses the place in its line.
      boolean isBusy = pool.getBorrowedCount() != lentBefore;
      stepNanos = isBusy ? 2 * stepNanos : SHORT_WAIT.toNanos();
      idleSteps = isBusy ? 0 : idleSteps + 1;
      if (maxWait.isNegative() && idleSteps >= MOST_IDLE_STEPS && SPARE_CONNECTIONS.tryAcquire()) {
        return openSpare();
      }
    }
  }

  private HeldConnection openSpare() {
    try {
      HeldConnection held = openOutsidePool();
      return new HeldConnection(
          held.connection(),
          () -> {
            SPARE_CONNECTIONS.release();
            held.close();
          });
    } catch (RuntimeException | Error e) {
      SPARE_CONNECTIONS.release();
      throw e;
    }
  }

  /** The pool throws the same class when it finds a new connection unusable. */
  private static boolean hasTimedOut(JedisException failure) {
    return failure.getCause() instanceof NoSuchElementException none
        && String.valueOf(none.getMessage()).startsWith("Timeout");
  }

  boolean hasConnectionToGive() {
    return pool.getNumIdle() > 0 || pool.getNumActive() != pool.getMaxTotal();
  }

  /** Takes a connection from the pool if it has one to give, and else opens one outside it. */
  HeldConnection borrowWithoutWaiting() {
    if (hasConnectionToGive()) {
      try {
        return borrowWithin(Duration.ZERO);
      } catch (JedisException e) {
        if (!(e.getCause() instanceof NoSuchElementException)) {
          throw e;
        }
      }
    }
    try {
      return openOutsidePool();
    } catch (JedisException refused) {
      // The server may be at its limit of clients. The wait is short, so that a later try can open
      // a connection after all.
      try {
        return borrowWithin(SHORT_WAIT);
      } catch (JedisException e) {
        throw e.getCause() instanceof NoSuchElementException ? refused : e;
      }
    }
  }

  /** Opens a connection with the pool's settings, which the pool neither counts nor ever sees. */
  HeldConnection openOutsidePool() {
    PooledObjectFactory<T> factory = pool.getFactory();
    try {
      if (pool.isClosed()) {
        throw new IllegalStateException("Pool not open");
      }
      PooledObject<T> made = factory.makeObject();
      HeldConnection held =
          new HeldConnection(connectionOf.apply(made.getObject()), () -> destroy(made));
      try {
        factory.activateObject(made);
      } catch (Exception e) {
        held.close();
        throw e;
      }
      return held;
    } catch (Exception e) {
      throw asJedisException(e);
    }
  }

  /** Returns whether there were any. */
  boolean dropIdleConnections() {
    // A pool does not replace what clear() takes from under a waiting thread.
    if (pool.getNumIdle() == 0 || pool.getNumWaiters() > 0) {
      return false;
    }
    pool.clear();
    return true;
  }

  /** A pool that is always busy has no idle connections, and loses one of the others each time. */
  void dropConnections() {
    if (dropIdleConnections() || pool.getNumWaiters() == 0) {
      return;
    }
    try {
      pool.invalidateObject(pool.borrowObject(SHORT_WAIT));
    } catch (InterruptedException e) {
      // A closing pool interrupts its waiters by itself.
      if (!pool.isClosed()) {
        Thread.currentThread().interrupt();
      }
    } catch (Exception e) {
      Log.LOGGER.debug("A busy pool kept its connections: {}", e.toString());
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Server<?> that
        && pool.equals(that.pool)
        && Objects.equals(address, that.address);
  }

  @Override
  public int hashCode() {
    return Objects.hash(pool, address);
  }

  private void destroy(PooledObject<T> made) {
    try {
      JedisAccess.closeSocket(connectionOf.apply(made.getObject()));
      pool.getFactory().destroyObject(made);
    } catch (Exception e) {
      Log.LOGGER.debug("A connection outside the pool did not close cleanly", e);
    }
  }

  private HeldConnection borrowWithin(Duration wait) {
    try {
      return hold(pool.borrowObject(wait));
    } catch (Exception e) {
      throw asJedisException(e);
    }
  }

  /** Closing the result returns the object to the pool. */
  HeldConnection hold(T borrowed) {
    Connection connection = connectionOf.apply(borrowed);
    return new HeldConnection(
        connection,
        () -> {
          if (connection.isBroken()) {
            pool.returnBrokenResource(borrowed);
          } else {
            pool.returnResource(borrowed);
          }
        });
  }

  /** Gives a failure the form that it has when Jedis itself asks the pool. */
  private static JedisException asJedisException(Exception failure) {
    return failure instanceof JedisException own
        ? own
        : new JedisException("Could not get a resource from the pool", failure);
  }
}
