package io.github.delayqueue.internal.produce;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntToLongFunction;
import org.junit.jupiter.api.Test;

class WireLimitTest {
  private final WireLimit limit = new WireLimit();
  private long nowNanos;

  /**
   * Has so many threads add, on a wire whose round trip in microseconds depends on its load.
   * Returns the mean number of writes on the wire.
   */
  private double load(int threads, int roundTrips, IntToLongFunction micros) {
    double writes = 0;
    for (int trip = 0; trip < roundTrips; trip++) {
      int onTheWire = Math.min(threads, limit.get());
      long startNanos = nowNanos;
      for (int i = 0; i < onTheWire; i++) {
        limit.started(startNanos);
      }
      nowNanos += 1000 * micros.applyAsLong(onTheWire);
      for (int i = 0; i < onTheWire; i++) {
        limit.succeeded(startNanos, nowNanos, i == 0 ? threads - onTheWire : 0);
      }
      writes += onTheWire;
    }
    return writes / roundTrips;
  }

  @Test
  void acrossASlowLinkItGrowsAtOnceAsFarAsTheThreadsNeed() {
    load(16, 1, onTheWire -> 5000);
    assertThat(limit.get()).isEqualTo(16);
    load(1000, 1, onTheWire -> 5000);
    assertThat(limit.get()).isEqualTo(32);
  }

  @Test
  void nearTheServerAddsShareOneWrite() {
    assertThat(load(64, 100, onTheWire -> 60)).isEqualTo(1);
  }

  @Test
  void onASmallPoolItStaysNearThePoolsSize() {
    assertThat(load(64, 50_000, onTheWire -> 5000L * Math.max(4, onTheWire) / 4))
        .isBetween(3.0, 7.0);
  }

  @Test
  void onePauseDoesNotCutItBack() {
    load(16, 100, onTheWire -> 2100);
    load(16, 1, onTheWire -> 50_000);
    assertThat(load(16, 100, onTheWire -> 2100)).isEqualTo(16);
  }

  @Test
  void itGrowsAgainAfterTheServerHasMovedFurtherAway() {
    load(16, 100, onTheWire -> 60);
    load(16, 2000, onTheWire -> 5000);
    assertThat(load(16, 100, onTheWire -> 5000)).isEqualTo(16);
  }

  @Test
  void aFailureTakesItBackToOne() {
    load(16, 100, onTheWire -> 2100);
    limit.started(nowNanos);
    limit.failed(nowNanos);
    assertThat(limit.get()).isOne();
  }
}
