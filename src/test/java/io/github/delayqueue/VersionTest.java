package io.github.delayqueue;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.support.Contract;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class VersionTest extends Contract {
  private DelayQueue remembering() {
    return open(stepped().rememberVersions(HOUR));
  }

  private static Item report(long version) {
    return item("a", "v" + version).withVersion(version);
  }

  @Test
  void aLateOrRepeatedReportIsIgnoredUntilTheWindowEnds() throws Exception {
    DelayQueue queue = remembering();
    queue.add(report(20));
    Lease lease = claim(queue);
    assertThat(only(lease.batch()).version()).hasValue(20);
    assertThat(queue.add(report(20))).as("in flight").isFalse();
    lease.ack();
    advance(HOUR.minus(MS));

    assertThat(queue.addAll(List.of(report(10), report(20)))).isZero();
    assertThat(queue.size()).isZero();
    advance(MS);
    assertThat(queue.add(report(10))).isTrue();
  }

  @Test
  void aRememberedVersionCanBeForgotten() throws Exception {
    DelayQueue queue = remembering();
    assertThat(queue.forgetVersion("a")).isFalse();
    queue.add(report(2100));
    claim(queue).ack();

    assertThat(queue.forgetVersion("a")).isTrue();

    assertThat(queue.forgetVersion("a")).isFalse();
    assertThat(queue.add(report(20))).isTrue();
  }

  @Test
  void aPendingIdLosesOnlyItsVersionEvenFromAMergeWindow() throws Exception {
    DelayQueue queue = open(stepped().mergeWindow(HOUR));
    List<String> errors = errorsOf(queue);
    queue.add(report(2000));
    claim(queue).retry(MINUTE, new IOException());
    var unused = queue.addAsync(report(2100));

    assertThat(queue.forgetVersion("a")).isTrue();

    Message kept = queue.find("a").orElseThrow();
    assertThat(kept.version()).isEmpty();
    assertThat(kept)
        .extracting(Message::text, Message::attempt, Message::dueAt)
        .containsExactly("v2100", 2, START.plus(MINUTE));
    queue.add(report(20));
    advance(MINUTE);
    assertThat(only(queue.pollBatch()).text()).isEqualTo("v20");
    assertThat(errors).isEmpty();
  }

  @Test
  void anAckDoesNotRememberAVersionThatWasForgottenInFlight() throws Exception {
    DelayQueue queue = remembering();
    queue.add(item(id("a"), "wrong").withVersion(2100));
    queue.add(item(id("b"), "right").withVersion(30));
    Lease lease = claim(queue);

    assertThat(queue.forgetVersion(id("a"))).isTrue();
    assertThat(lease.ack()).isTrue();

    assertThat(queue.add(item(id("a"), "next").withVersion(20))).isTrue();
    assertThat(queue.add(item(id("b"), "late").withVersion(20))).isFalse();
  }

  @Test
  void aPollAndAPartialAckRememberToo() throws Exception {
    DelayQueue queue = remembering();
    queue.add(report(Long.MAX_VALUE - 1));
    queue.pollBatch();
    assertThat(queue.add(report(Long.MAX_VALUE - 1))).isFalse();
    assertThat(queue.add(report(Long.MAX_VALUE))).isTrue();

    claim(queue).ack("a");

    assertThat(queue.add(report(Long.MAX_VALUE))).isFalse();
  }

  @Test
  void anAddWithNoVersionIsAppliedAndForgetsNothing() throws Exception {
    DelayQueue queue = remembering();
    queue.add(report(20));
    claim(queue).ack();

    assertThat(queue.add(item("a", "by hand"))).isTrue();
    assertThat(only(queue.pollBatch()).version()).isEmpty();
    assertThat(queue.add(report(10))).isFalse();
  }

  @Test
  void deathAndRemovalNeitherRecordNorForgetAVersion() throws Exception {
    DelayQueue queue = remembering();
    queue.add(report(20));
    claim(queue).ack();
    queue.add(report(30));
    claim(queue).fail(new IOException());
    queue.add(report(40));
    queue.remove("a");

    assertThat(queue.add(report(20))).isFalse();
    assertThat(queue.add(report(21))).isTrue();
  }

  @Test
  void aRedriveDoesNotBringBackAnOlderVersion() throws Exception {
    DelayQueue queue = remembering();
    queue.add(report(10));
    claim(queue).fail(new IOException());
    queue.add(report(20));
    claim(queue).ack();

    assertThat(queue.deadLetters().redriveAll()).isOne();

    assertThat(queue.size() + queue.deadLetters().count()).isZero();
  }

  @Test
  void staleAddsAreCountedAndAreCoalescedToo() throws Exception {
    DelayQueue queue = remembering();
    AtomicInteger stale = new AtomicInteger();
    AtomicInteger coalesced = new AtomicInteger();
    queue.addListener(
        new QueueListener() {
          @Override
          public void stale(int count) {
            stale.addAndGet(count);
          }

          @Override
          public void coalesced(int count) {
            coalesced.addAndGet(count);
          }
        });
    queue.add(report(20));
    queue.pollBatch();

    queue.add(report(1));
    queue.addAsync(report(2)).get();
    queue.addAll(List.of(report(3), report(30), report(31), report(29)));

    assertThat(stale).hasValue(4);
    assertThat(coalesced).hasValue(5);
  }

  @Test
  void versionsAreForgottenInBoundedStepsAndTheirKeysExpire() {
    DelayQueue queue = remembering();
    queue.addAll(ids(2500).stream().map(id -> Item.of(id).withVersion(1)).toList());
    drain(queue);
    assertThat(redis().pttl(companion("versions"))).isGreaterThan(HOUR.toMillis());
    assertThat(redis().pttl(companion("forgetting"))).isGreaterThan(HOUR.toMillis());
    advance(HOUR);

    for (long left : new long[] {1500, 500, 0}) {
      queue.pollBatch();
      assertThat(redis().hlen(companion("versions"))).isEqualTo(left);
      assertThat(redis().zcard(companion("forgetting"))).isEqualTo(left);
    }
  }

  @Test
  void withTheSettingOffNothingIsRemembered() throws Exception {
    DelayQueue queue = queue();
    queue.add(Item.of(id("a")).withVersion(20));
    claim(queue).ack();

    assertThat(redis().exists(companion("versions"))).isFalse();
    assertThat(queue.add(Item.of(id("a")).withVersion(10))).isTrue();
  }
}
