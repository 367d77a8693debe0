package io.github.delayqueue.bench;

import java.util.List;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.params.SetParams;

/** The usual hand-written queue: a sorted set, a lock that holds its expiry, and no scripts. */
record HandWrittenQueue(UnifiedJedis redis, String key) implements TimedQueue {
  private static final int LOCK_MILLIS = 10_000;
  private static final int LOCK_RETRY_MILLIS = 20;
  private static final int EMPTY_SLEEP_MILLIS = 1000;

  @Override
  public void add(String id, long dueAt) {
    if (redis.zrank(key, id) == null) {
      redis.zadd(key, (double) dueAt, id);
    }
  }

  @Override
  public void addAll(List<String> ids, long dueAt) {
    ids.forEach(id -> add(id, dueAt));
  }

  @Override
  public List<String> take() throws InterruptedException {
    List<String> ids = poll();
    while (ids.isEmpty()) {
      Thread.sleep(EMPTY_SLEEP_MILLIS);
      ids = poll();
    }
    return ids;
  }

  List<String> poll() throws InterruptedException {
    String lock = key + ":lock";
    while (!tryLock(lock)) {
      Thread.sleep(LOCK_RETRY_MILLIS);
    }
    try {
      long due = redis.zcount(key, 0, (double) System.currentTimeMillis());
      if (due == 0) {
        return List.of();
      }
      long last = Math.min(due, Clients.BATCH) - 1;
      List<String> ids = redis.zrange(key, 0, last);
      redis.zremrangeByRank(key, 0, last);
      return ids;
    } finally {
      redis.del(lock);
    }
  }

  /**
   * No holder dies here, so the take-over of an expired lock is left out, in this side's favour.
   */
  private boolean tryLock(String lock) {
    String expiry = String.valueOf(System.currentTimeMillis() + LOCK_MILLIS);
    return redis.set(lock, expiry, SetParams.setParams().nx()) != null;
  }
}
