package io.github.delayqueue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.delayqueue.support.ManualPage;
import io.github.delayqueue.support.OwnServerCase;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The recipes for a fleet in write-behind.md do what the page says. */
class FleetManualTest extends OwnServerCase {
  private static ManualPage examples;

  @BeforeAll
  static void compile(@TempDir Path folder) throws IOException {
    examples = ManualPage.compile(folder, "docs/write-behind.md");
  }

  @AfterAll
  static void unload() throws IOException {
    examples.close();
  }

  @Test
  void aTimestampFromTheFutureIsRefused() throws Exception {
    Instant slightlyAhead = Instant.now().plusSeconds(5);
    assertThat(examples.call("versionOf", slightlyAhead)).isEqualTo(slightlyAhead.toEpochMilli());
    assertThatIllegalArgumentException()
        .isThrownBy(() -> examples.call("versionOf", Instant.parse("2100-01-01T00:00:00Z")));
  }

  @Test
  void offsetsAreCommittedOnlyOnceTheirReportsAreInRedis() throws Exception {
    DelayQueue fleet = open(stepped().delay(MINUTE.multipliedBy(5)).mergeWindow(HOUR));
    DelayQueue other = queue();
    List<Item> reports = anyIds(300).stream().map(id -> item(id, "km 1")).toList();
    List<Long> pendingAtCommit = new CopyOnWriteArrayList<>();
    Runnable commit = () -> pendingAtCommit.add(other.size());

    administer(admin -> admin.configSet("maxmemory", "1"));
    assertThatThrownBy(() -> examples.call("consume", fleet, reports, commit))
        .hasCauseInstanceOf(DelayQueueException.class);
    administer(admin -> admin.configSet("maxmemory", "0"));
    examples.call("consume", fleet, reports, commit);

    assertThat(pendingAtCommit).containsExactly(300L);
    assertThat(other.list(300).messages())
        .extracting(Message::dueAt)
        .containsOnly(START.plusSeconds(300));
  }

  @Test
  void eachReportPutsTheAlarmOffAndSilenceRaisesIt() throws Exception {
    Consumer<String> alarm = handled::add;
    DelayQueue silent = closing((DelayQueue) examples.call("startAlarms", redis(), HOUR, alarm));
    silent.add("car-7");
    Instant first = silent.find("car-7").orElseThrow().dueAt();
    eventually()
        .until(
            () ->
                !silent.add("car-7") && silent.find("car-7").orElseThrow().dueAt().isAfter(first));

    closing((DelayQueue) examples.call("startAlarms", redis(), MS, alarm)).add("car-8");

    eventually().until(() -> handled, List.of("car-8")::equals);
  }

  @Test
  void theLastReportIsWrittenAtOnceInSpiteOfTheWindowTheDelayAndTheLinger() throws Exception {
    DelayQueue fleet = open(realTime().delay(HOUR).linger(HOUR).mergeWindow(HOUR));
    fleet.worker(batch -> batch.forEach(message -> handled.add(message.text()))).start();
    fleet.add(item("car-8", "driving"));
    var unused = fleet.addAsync(item("car-7", "km 1").withVersion(1));

    examples.call("onIgnitionOff", fleet, item("car-7", "km 2").withVersion(2), "car-7");

    eventually().until(() -> handled, List.of("km 2")::equals);
  }

  @Test
  void aFieldIsNotLostToAnotherFieldsLaterReport() throws Exception {
    DelayQueue fleet = queue();
    examples.call("onField", fleet, "eu:7", "place", "km 2", Instant.ofEpochSecond(20));
    examples.call("onField", fleet, "eu:7", "fuel", "40", Instant.ofEpochSecond(10));
    examples.call("onField", fleet, "eu:7", "place", "km 1", Instant.ofEpochSecond(15));
    examples.call("onField", fleet, "eu:8", "fuel", "5", Instant.ofEpochSecond(10));

    assertThat(examples.call("fieldsByVehicle", fleet.pollBatch()))
        .isEqualTo(
            Map.of("eu:7", Map.of("place", "km 2", "fuel", "40"), "eu:8", Map.of("fuel", "5")));
  }
}
