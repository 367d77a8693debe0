package io.github.delayqueue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoMoreInteractions;
import static org.mockito.Mockito.when;

import io.github.delayqueue.support.QueueCase;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** What an application needs to test its own code. */
class HandlerTestingTest extends QueueCase {
  private static final Item FULL = Item.of("car-7").withPayload("km 9").withVersion(4).at(START);

  @Test
  void aMadeMessageReadsAsOneFromAQueueDoes() {
    DelayQueue queue = open(stepped());
    queue.add(FULL);
    Message real = queue.pollBatch().messages().get(0);
    assertThat(Message.of(FULL).withToken(real.token())).usingRecursiveComparison().isEqualTo(real);
  }

  @Test
  void aMadeMessageIsDueNowUnlessItsItemHasAnInstant() {
    Instant before = Instant.ofEpochMilli(System.currentTimeMillis());
    Message message = Message.of(Item.of("a").after(HOUR));
    assertThat(message.dueAt()).isBetween(before, Instant.now());
    assertThat(message.hasPayload()).isFalse();
    assertThat(message.version()).isEmpty();
  }

  @Test
  void theAttemptAndTheTokenAreSetOnACopy() {
    Message first = Message.of(FULL);
    assertThat(first.withAttempt(3).withToken(99))
        .extracting(Message::attempt, Message::token, Message::text)
        .containsExactly(3, 99L, "km 9");
    assertThat(first).extracting(Message::attempt, Message::token).containsExactly(1, 1L);
    assertThatThrownBy(() -> first.withAttempt(0)).hasMessageStartingWith("attempt must be");
    assertThatThrownBy(() -> first.withToken(-1)).hasMessageStartingWith("token must be");
  }

  @Test
  void aMadeBatchKeepsItsOrderAndHoldsEachIdOnce() {
    List<Message> messages = new ArrayList<>(List.of(Message.of(FULL), Message.of(Item.of("a"))));
    Batch batch = Batch.of(messages);
    messages.clear();
    assertThat(batch.ids()).containsExactly("car-7", "a");
    assertThat(Batch.of().isEmpty()).isTrue();
    assertThatThrownBy(() -> Batch.of(Message.of(FULL), Message.of(FULL)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("car-7");
  }

  @Test
  void anItemShowsWhatWasSet() {
    FULL.payload()[0] = 0;
    assertThat(FULL.text()).isEqualTo("km 9");
    assertThat(FULL.version()).hasValue(4);
    assertThat(FULL.dueAt()).contains(START);
    assertThat(FULL.delay()).isEmpty();
    assertThat(FULL.after(HOUR).delay()).contains(HOUR);
    assertThat(FULL.after(HOUR).dueAt()).isEmpty();
    assertThat(FULL.toString()).contains("car-7", "4 bytes", "version 4").doesNotContain("km");
    assertThat(Item.of("a").hasPayload()).isFalse();
    assertThat(Item.of("a").payload()).isEmpty();
    assertThat(Item.of("a").version()).isEmpty();
  }

  @Test
  void itemsAreEqualOnlyIfAllTheirValuesAre() {
    assertThat(Item.of("car-7").at(START).withVersion(4).withPayload("km 9".getBytes(UTF_8)))
        .isEqualTo(FULL)
        .hasSameHashCodeAs(FULL)
        .isNotIn(
            Item.of("car-8").withPayload("km 9").withVersion(4).at(START),
            FULL.withPayload("km 8"),
            FULL.withVersion(5),
            FULL.after(Duration.ofMillis(START.toEpochMilli())));
    assertThat(Item.of("a").withPayload("")).isNotEqualTo(Item.of("a"));
  }

  @Test
  void mockitoVerifiesAnAddByValue() {
    DelayQueue queue = mock(DelayQueue.class);
    report(queue, "car-7", "km 9");
    verify(queue).add(Item.of("car-7").withPayload("km 9"));
    verifyNoMoreInteractions(queue);
  }

  @Test
  void aMockCanFailAsRedisDoes() {
    DelayQueue queue = mock(DelayQueue.class);
    when(queue.add(Item.of("car-7").withPayload("km 9")))
        .thenThrow(new DelayQueueException("down", null, true));
    assertThatThrownBy(() -> report(queue, "car-7", "km 9"))
        .isInstanceOfSatisfying(
            DelayQueueException.class, e -> assertThat(e.isTransient()).isTrue())
        .hasMessage("down");
  }

  private static void report(DelayQueue fleet, String vehicle, String position) {
    fleet.add(Item.of(vehicle).withPayload(position));
  }

  @Test
  void aRemovedListenerHearsNoMore() {
    DelayQueue queue = queue();
    AtomicInteger added = new AtomicInteger();
    QueueListener listener =
        new QueueListener() {
          @Override
          public void added(int count) {
            added.addAndGet(count);
          }
        };
    queue.addListener(listener);
    queue.add("a");
    assertThat(queue.removeListener(listener)).isTrue();
    queue.add("b");
    assertThat(queue.removeListener(listener)).isFalse();
    assertThat(added).hasValue(1);
  }
}
