package io.github.delayqueue.demo;

import io.github.delayqueue.QueueListener;
import io.github.delayqueue.support.PastReports;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import redis.clients.jedis.UnifiedJedis;

/** Counts what one thread does in a minute that is only played. A real application needs none. */
final class PastMinute implements QueueListener {
  private long added;
  private long coalesced;
  private long stale;
  private long acked;
  private long retried;
  private long died;

  void report(Instant start, UnifiedJedis redis, String queue) {
    PastReports.at(start, redis, queue)
        .write(List.of(added, coalesced - stale, stale, acked, retried, died), Map.of());
  }

  @Override
  public void added(int count) {
    added += count;
  }

  @Override
  public void coalesced(int count) {
    coalesced += count;
  }

  @Override
  public void stale(int count) {
    stale += count;
  }

  @Override
  public void acked(int count) {
    acked += count;
  }

  @Override
  public void retried(int count) {
    retried += count;
  }

  @Override
  public void dead(String id) {
    died++;
  }
}
