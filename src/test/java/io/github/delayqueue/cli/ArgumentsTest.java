package io.github.delayqueue.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.DelayQueue;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Arguments that look like something else, and arguments in the wrong place. */
class ArgumentsTest extends ToolCase {
  @ParameterizedTest
  @ValueSource(strings = {"-hello", "-y", "--json", "--at=now", "--help", "--", "-", "-1", "list"})
  void anOptionsValueMayBeginWithADash(String value) throws Exception {
    DelayQueue queue = open(realTime());
    kill(queue, item("dead", "x"), "it said " + value);
    tool().out("add", name, "a", "--payload", value, "--at", LATER.toString());
    tool().out("add", name, "--payload=" + value, "--lock-key", value, "b");
    assertThat(queue.find("a").orElseThrow().text()).isEqualTo(value);
    assertThat(queue.find("a").orElseThrow().dueAt()).isEqualTo(LATER);
    assertThat(queue.find("b").orElseThrow().text()).isEqualTo(value);
    assertThat(Tool.column(tool().json("dead", name, "--error", value), "letters", "id"))
        .containsExactly("dead");
    tool().run("--key-prefix", value, "status", name).failsWith(3, "no queue");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-hello", "-yes", "-x"})
  void anIdThatBeginsWithADashIsNotSkippedInSilence(String id) {
    DelayQueue queue = open(realTime());
    queue.resume();
    tool().run("add", name, "a", id).failsWith(2, "unknown", "Put --");
    assertThat(queue.size()).isZero();
    tool().out("add", name, "--payload", "--", "--", id, "--", "--json");
    assertThat(drainIds(queue)).containsExactlyInAnyOrder(id, "--", "--json");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "redis://:hunter2@host",
        "rediss://hunter2@host:6380/1",
        "valkey://app:a@hunter2 \"/hunter2@host",
        "redis://app:hunter2-and-more-than-a-message-shows-hunter2@host",
        "redis://host?password=hunter2",
        "app:hunter2@host:6379"
      })
  void aUrlInTheWrongPlaceDoesNotShowItsPassword(String url) {
    open(realTime()).resume();
    for (String command :
        List.of(
            "queues --ulr URL",
            "--ulr=URL queues",
            "URL queues",
            "queues URL",
            "status URL",
            "show NAME URL",
            "remove NAME URL -y",
            "list NAME --limit URL",
            "list NAME --json=URL",
            "add NAME a --at URL",
            "add NAME a --after URL",
            "import NAME URL",
            "queues --url rediss://localhost --cacert URL",
            "queues --url rediss://localhost --tls-host URL")) {
      Tool.Outcome outcome =
          tool()
              .run(
                  Stream.of(command.split(" "))
                      .map(word -> word.replace("NAME", name).replace("URL", url))
                      .toArray(String[]::new));
      assertThat(outcome.code()).as(command).isIn(2, 3);
      assertThat(outcome.out() + outcome.err()).as(command).isNotBlank().doesNotContain("hunter2");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-a hunter2 queues",
        "queues -ahunter2",
        "queues --pass hunter2",
        "queues --auth=hunter2",
        "queues --url redis://localhost hunter2",
        "--url redis://localhost hunter2 queues"
      })
  void anArgumentThatNothingTakesIsNotRepeated(String command) {
    Tool.Outcome outcome = tool().run(command.split(" "));
    outcome.failsWith(2, "--help");
    assertThat(outcome.err()).doesNotContain("hunter2");
  }

  @Test
  void aMistypedOptionIsNamed() {
    tool().run("queues", "--ulr", "redis://host").failsWith(2, "--ulr");
  }

  @Test
  void aResultKeepsAUrlAsItIs() {
    open(realTime()).add(item("a", "https://ann:pw@example.com?password=x"));
    assertThat(tool().out("export", name)).contains("https://ann:pw@example.com?password=x");
  }
}
