package io.github.delayqueue.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Message;
import io.github.delayqueue.PartialFailureException;
import io.github.delayqueue.TypedMessage;
import io.github.delayqueue.TypedQueue;
import io.github.delayqueue.support.Numbers;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.Transactional;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/** JSON payloads in the methods of workers, and typed views that are injected. */
class TypedPayloadTest extends TransactionCase {
  private static final Trip TRIP = new Trip(7);
  private static final String JSON = "{\"total_km\":7}";

  record Trip(int totalKm) {}

  static class Seen {
    final List<Object> seen = new CopyOnWriteArrayList<>();
  }

  static class TakesValue extends Seen {
    @QueueWorker("fleet")
    void run(Trip trip) {
      seen.add(trip);
    }
  }

  static class TakesMessage extends Seen {
    @QueueWorker("fleet")
    void run(TypedMessage<Trip> trip) {
      seen.add(trip.value());
    }
  }

  static class TakesList<T> extends Seen {
    @QueueWorker("fleet")
    void run(List<TypedMessage<T>> batch) {
      batch.forEach(message -> seen.add(message.value()));
    }
  }

  static class TakesTrips extends TakesList<Trip> {}

  static class TakesNested<T> extends TakesList<List<T>> {}

  static class TakesTripLists extends TakesNested<Trip> {}

  private void addMapper() {
    context.registerBean(
        JsonMapper.class,
        () ->
            JsonMapper.builder()
                .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .build());
  }

  private List<Object> handle(Class<? extends Seen> handler, String json) {
    context.registerBean(handler);
    DelayQueue queue = startFleet();
    queue.addAll(List.of(item("a", json), item("bad", "{")));
    awaitEmpty(queue);
    assertThat(queue.deadLetters().list(0, 9))
        .singleElement()
        .matches(letter -> letter.id().equals("bad") && letter.lastError().contains("jackson"));
    return context.getBean(handler).seen;
  }

  @ParameterizedTest
  @ValueSource(classes = {TakesValue.class, TakesMessage.class, TakesTrips.class})
  void eachFormOfMethodGetsWhatTheApplicationsMapperDecodes(Class<? extends Seen> handler) {
    addMapper();
    assertThat(handle(handler, JSON)).containsExactly(TRIP);
  }

  @Test
  void aPayloadsTypeMayHaveArgumentsThatASubclassGives() {
    addMapper();
    assertThat(handle(TakesTripLists.class, "[" + JSON + "]")).containsExactly(List.of(TRIP));
  }

  @Test
  void aMapperOfJackson2ServesIfThereIsNoOther() {
    context.registerBean(
        com.fasterxml.jackson.databind.ObjectMapper.class,
        () ->
            new com.fasterxml.jackson.databind.ObjectMapper()
                .setPropertyNamingStrategy(
                    com.fasterxml.jackson.databind.PropertyNamingStrategies.SNAKE_CASE));
    context.register(Sender.class);
    assertThat(handle(TakesValue.class, JSON)).containsExactly(TRIP);
    assertThat(context.getBean(Sender.class).trips().item("a", TRIP).text()).isEqualTo(JSON);
  }

  static class WritesTrips {
    TransactionCase test;

    @QueueWorker("fleet")
    @Transactional
    public void write(List<TypedMessage<Trip>> batch) {
      test.calls.add(batch.stream().map(TypedMessage::id).toList());
      for (TypedMessage<Trip> trip : batch) {
        if (trip.id().equals("bad")) {
          throw new PartialFailureException(List.of("bad"), new SQLException("refused"));
        }
        test.insert(trip.id());
      }
    }
  }

  @Test
  void aTypedMethodIsCalledAgainAfterARollback() {
    DelayQueue producer = open(realTime());
    producer.addAll(IDS.stream().map(id -> item(id, JSON)).toList());
    producer.add(item("broken", "{"));
    WritesTrips handler = new WritesTrips();
    handler.test = this;
    addMapper();
    context.register(Transactions.class);
    context.registerBean(PlatformTransactionManager.class, () -> manager);
    context.registerBean(WritesTrips.class, () -> handler);
    DelayQueue queue = startFleet(FLEET + "retry.fixed-backoff=1h");

    eventually().until(() -> queue.stats().dead() == 1);
    assertThat(calls).containsExactly(IDS, GOOD);
    assertOnlyTheBadIdIsLeft(queue);
  }

  record Sender(TypedQueue<Trip> trips) {}

  static class Chooser {
    @Autowired TypedQueue<Trip> fleet;

    @Autowired
    @Qualifier("other")
    TypedQueue<List<Trip>> lists;

    @Autowired
    @Qualifier("fleet")
    ObjectProvider<TypedQueue<Trip>> later;

    @Autowired(required = false)
    @Qualifier("absent")
    TypedQueue<Trip> absent;
  }

  @Test
  void aViewBelongsToTheQueueThatItsNameOrQualifierChooses() {
    addMapper();
    context.register(Chooser.class);
    DelayQueue fleet = startFleet("delay-queue.queues.other.name=other-" + name);
    Chooser views = context.getBean(Chooser.class);
    fleet.add(views.fleet.item("a", TRIP));
    context.getBean("other", DelayQueue.class).add(views.lists.item("b", List.of(TRIP)));

    assertThat(fleet.find("a").map(Message::text)).contains(JSON);
    assertThat(views.fleet.latest("a")).contains(TRIP);
    assertThat(views.later.getObject().latest("a")).contains(TRIP);
    assertThat(views.lists.latest("a")).isEmpty();
    assertThat(views.lists.latest("b")).contains(List.of(TRIP));
    assertThat(views.absent).isNull();
    assertThat(context.getBeansOfType(Object.class)).containsKey("fleet");
  }

  @Test
  void aViewThatCouldBeOfTwoQueuesStopsTheStart() {
    addMapper();
    context.register(Sender.class);
    assertThat(failureOf(() -> startFleet("delay-queue.queues.other.delay=1m")))
        .contains("Sender", "fleet", "other");
  }

  @Configuration(proxyBeanMethods = false)
  static class OwnView {
    @Bean
    TypedQueue<Integer> own(DelayQueue fleet) {
      return fleet.typed(new Numbers());
    }
  }

  record TakesBoth(TypedQueue<Integer> numbers, TypedQueue<Trip> trips) {}

  @Test
  void theApplicationsOwnViewIsInjectedForItsType() {
    addMapper();
    context.register(OwnView.class, TakesBoth.class);
    startFleet();
    assertThat(context.getBean(TakesBoth.class).numbers()).isSameAs(context.getBean("own"));
    assertThat(context.getBean(TakesBoth.class).trips().item("a", TRIP).text()).isEqualTo(JSON);
  }

  @Test
  void aTypedMethodOfAMockQueueNeedsNoMapper() {
    context.registerBean("fleet", DelayQueue.class, () -> mock(DelayQueue.class));
    context.register(TakesValue.class);
    start();
    assertThat(context.getBean(WorkerLifecycle.class).isRunning()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(classes = {TakesValue.class, Sender.class})
  void withoutAMapperTheStartSaysWhatToAdd(Class<?> user) {
    context.register(user);
    assertThat(failureOf(this::startFleet))
        .contains(user.getSimpleName(), "spring-boot-starter-jackson");
  }

  static class TakesValues {
    @QueueWorker("fleet")
    void run(List<Trip> trips) {}
  }

  static class TakesBytes {
    @QueueWorker("fleet")
    void run(byte[] payload) {}
  }

  static class TakesNumber {
    @QueueWorker("fleet")
    void run(long orderId) {}
  }

  static class TakesUuid {
    @QueueWorker("fleet")
    void run(UUID id) {}
  }

  static class TakesAnything {
    @QueueWorker("fleet")
    void run(TypedMessage<?> message) {}
  }

  static Stream<Arguments> unclearMethods() {
    return Stream.of(
        Arguments.of(TakesValues.class, "take a TypedMessage"),
        Arguments.of(TakesBytes.class, "take a TypedMessage"),
        Arguments.of(TakesNumber.class, "take a TypedMessage"),
        Arguments.of(TakesUuid.class, "take a TypedMessage"),
        Arguments.of(TakesAnything.class, "must be fully known"),
        Arguments.of(TakesList.class, "must be fully known"));
  }

  @ParameterizedTest
  @MethodSource("unclearMethods")
  void aParameterWhoseMeaningIsUnclearStopsTheStart(Class<?> handler, String problem) {
    addMapper();
    context.register(handler);
    assertThat(failureOf(this::startFleet)).contains(".run", problem);
  }
}
