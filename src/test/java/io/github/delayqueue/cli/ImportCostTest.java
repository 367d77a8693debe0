package io.github.delayqueue.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.support.OwnServerCase;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Letters that want the same name in Redis. */
class ImportCostTest extends OwnServerCase {
  private static final int LETTERS = 3000;
  private static final String TIME = "\"diedAt\":\"2030-01-01T00:00:00Z\"";

  private static String letters(int count, IntFunction<String> fields) {
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                "{\"type\":\"dead\",\"id\":\"a\",\"payload\":\"%d\",%s}\n"
                    .formatted(i, fields.apply(i)))
        .collect(Collectors.joining());
  }

  static Stream<Named<IntFunction<String>>> collisions() {
    return Stream.of(
        Named.of("one time", i -> TIME),
        Named.of("one token", i -> "\"token\":9007199254740991,\"diedAt\":" + i),
        Named.of("times beyond the last token", i -> "\"diedAt\":" + (10_000_000_000_000L + i)),
        Named.of("each token twice", i -> TIME + ",\"token\":" + i % (LETTERS / 2)));
  }

  @ParameterizedTest
  @MethodSource("collisions")
  void eachLetterTakesAFewCommandsAndIsStoredOnce(IntFunction<String> fields) {
    Tool tool = Tool.at(server().address()).typing(letters(LETTERS, fields));
    for (int run = 1; run <= 2; run++) {
      long before = Long.parseLong(server().info("total_commands_processed"));
      tool.out("import", name, "-");
      assertThat(Long.parseLong(server().info("total_commands_processed")) - before)
          .isLessThan(20L * LETTERS);
      assertThat(open(on(redis())).stats().dead()).isEqualTo(LETTERS);
    }
    String export = tool.out("export", name);
    tool.typing(export).out("import", "copy", "-");
    assertThat(tool.out("export", "copy")).isEqualTo(export);
  }

  @Test
  void theLastOfFourLettersOfOneTimeIsTheNewest() {
    Tool tool = Tool.at(server().address());
    tool.typing(letters(4, i -> TIME)).out("import", name, "-");
    tool.out("redrive", name, "--all", "-y");
    assertThat(open(on(redis())).find("a").orElseThrow().text()).isEqualTo("3");
  }
}
