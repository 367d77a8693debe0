package io.github.delayqueue.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.Message;
import io.github.delayqueue.support.Contract;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The add script's short way for a pending id, which it takes only in a write of several adds. */
class RepeatedReportTest extends Contract {
  private Item report(String stem, long version) {
    return item(id(stem), "version " + version).withVersion(version);
  }

  private int addBehindAnother(DelayQueue queue, Item... reports) {
    List<Item> write = new ArrayList<>(List.of(item(id("other"), "x")));
    write.addAll(List.of(reports));
    int added = queue.addAll(write) - 1;
    queue.remove(id("other"));
    return added;
  }

  @Test
  void theHighestVersionWinsInAnyOrderAndAcrossWrites() {
    DelayQueue queue = open(stepped().writeBatchSize(7));
    Random random = new Random(1);
    long[] highest = new long[12];
    for (int round = 0; round < 30; round++) {
      List<Item> reports = new ArrayList<>();
      for (int i = 0; i < 20; i++) {
        int which = i < highest.length && round == 0 ? i : random.nextInt(highest.length);
        long version = Long.MAX_VALUE - 1000 + 10L * round + random.nextInt(40);
        highest[which] = Math.max(highest[which], version);
        reports.add(report("id" + which, version));
      }
      queue.addAll(reports);
      for (int which = 0; which < highest.length; which++) {
        Message stored = queue.find(id("id" + which)).orElseThrow();
        assertThat(stored.version()).hasValue(highest[which]);
        assertThat(stored.text()).isEqualTo("version " + highest[which]);
      }
    }
  }

  @Test
  void newerReportsMixWithEveryOtherKindOfAddInOneWrite() {
    DelayQueue queue = queue();
    queue.addAll(
        List.of(report("a", 1), report("b", 5), report("c", 1), report("d", 1), report("e", 1)));
    List<Item> write =
        List.of(
            report("a", 2).at(START.minusMillis(1)),
            item(id("new"), "plain 0").at(START.minusMillis(1)),
            report("b", 4),
            item(id("c"), "plain 1"),
            report("c", 2),
            report("d", 2),
            item(id("d"), "plain 2"),
            report("e", 2).after(MINUTE),
            report("late", 1).after(MINUTE));
    assertThat(queue.addAll(write)).isEqualTo(2);
    assertThat(drain(queue))
        .extracting(message -> message.id() + " " + message.text())
        .containsExactly(
            id("new") + " plain 0",
            id("a") + " version 2",
            id("b") + " version 5",
            id("c") + " version 2",
            id("d") + " plain 2",
            id("e") + " version 2");
    assertThat(queue.find(id("late")).orElseThrow().dueAt()).isEqualTo(START.plus(MINUTE));
  }

  @Test
  void aWriteThatStopsShortOverLargePayloadsInFlightStillAppliesEveryAddOnce() throws Exception {
    DelayQueue queue = queue();
    for (String stem : List.of("big1", "big2", "big3")) {
      queue.add(Item.of(id(stem)).withPayload(new byte[700_000]).withVersion(5));
      claim(queue);
    }
    queue.addAll(List.of(report("a", 1), report("b", 1)));
    assertThat(
            queue.addAll(
                List.of(
                    report("a", 2),
                    report("big1", 6),
                    report("big2", 4),
                    report("big3", 6),
                    report("b", 2))))
        .isEqualTo(2);
    assertThat(queue.find(id("a")).orElseThrow().text()).isEqualTo("version 2");
    assertThat(queue.find(id("b")).orElseThrow().text()).isEqualTo("version 2");
    assertThat(queue.contains(id("big2"))).isFalse();
  }

  @Test
  void aNewerReportKeepsTheAttemptsThatItsIdHasUsed() throws Exception {
    DelayQueue queue = queue();
    queue.add(report("a", 1));
    claim(queue).retry();
    assertThat(addBehindAnother(queue, report("a", 2))).isZero();
    Message stored = queue.find(id("a")).orElseThrow();
    assertThat(stored.attempt()).isEqualTo(2);
    assertThat(stored.version()).hasValue(2);
  }

  @Test
  void aMarkThatABareRemovalLeftBehindDoesNotPassForAPendingId() {
    DelayQueue queue = queue();
    queue.add(report("a", 1));
    redis().zrem(sortedSet(), id("a"));
    assertThat(addBehindAnother(queue, report("a", 2))).isOne();
    assertThat(queue.find(id("a")).orElseThrow().text()).isEqualTo("version 2");
    assertThat(queue.find(id("a")).orElseThrow().dueAt()).isEqualTo(START);
  }

  @Test
  void aWriteOfReportsAloneFindsTheIdThatABareRemovalTook() {
    DelayQueue queue = queue();
    queue.addAll(Stream.of("a", "b", "c", "d").map(stem -> report(stem, 5)).toList());
    redis().zrem(sortedSet(), id("b"));
    advance(SECOND);

    assertThat(
            queue.addAll(
                List.of(
                    report("a", 6),
                    report("b", 6),
                    report("new", 1),
                    report("c", 4),
                    report("d", 6))))
        .isEqualTo(2);
    assertThat(drain(queue))
        .extracting(Message::id, Message::text, Message::dueAt)
        .containsExactly(
            tuple(id("a"), "version 6", START),
            tuple(id("c"), "version 5", START),
            tuple(id("d"), "version 6", START),
            tuple(id("b"), "version 6", START.plus(SECOND)),
            tuple(id("new"), "version 1", START.plus(SECOND)));
  }

  @Test
  void aRememberedVersionStillCountsBesideALowerPendingOne() {
    DelayQueue queue = open(stepped().rememberVersions(HOUR));
    queue.add(report("a", 20));
    assertThat(drain(queue)).hasSize(1);
    // A process without the setting lets an old report in.
    queue().add(report("a", 5));
    addBehindAnother(queue, report("a", 20));
    assertThat(queue.find(id("a")).orElseThrow().version()).hasValue(5);
    addBehindAnother(queue, report("a", 21));
    assertThat(queue.find(id("a")).orElseThrow().version()).hasValue(21);
  }
}
