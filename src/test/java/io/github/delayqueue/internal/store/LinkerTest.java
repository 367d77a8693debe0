package io.github.delayqueue.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.internal.base.QueueKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LinkerTest {
  @Test
  void aKeyIsNamedByItsPositionInTheScript() {
    assertThat(link("call('HLEN', META, PENDING, PENDING_STEPS, recall)"))
        .isEqualTo("redis.call('HLEN', KEYS[2], KEYS[1], PENDING_STEPS, recall)");
  }

  @Test
  void aScriptTakesOnlyTheKeysThatItCanReach() {
    String source =
        """
        local function unused()
          return FLIGHT
        end
        -- LEASES
        return call('DEAD', RECEIPT, META)
        """;
    assertThat(Linker.link(source, QueueKind.ORDINARY).keys())
        .containsExactly(Key.META, Key.RECEIPT);
  }

  @Test
  void aScriptHasNothingOfAnotherKindOfQueue() {
    String source =
        """
        local function index()
          return GROUP_IDS
        end
        if GROUPED then
          if META then
            index()
          end
        else
          return COUNTERS
        end
        """;
    assertThat(link(source)).isEqualTo("if false then\nelse\n  return false\nend");
    assertThat(Linker.link(source, QueueKind.GROUPED).keys())
        .containsExactly(Key.META, Key.GROUP_IDS);
  }

  @Test
  void aFileComesOnceAndAfterThoseThatItNeeds() {
    String joined = LuaFiles.join("pause");
    assertThat(joined)
        .containsOnlyOnce("local function now()")
        .containsSubsequence(
            "local function reply(",
            "'UNOPENED",
            "local function recordedReply(",
            "local function now()",
            "local function sendHint(",
            "-- Pauses or resumes");
  }

  @Test
  void aStringStaysAsItIs() {
    String source = "return 'META -- a call of $1 \\n'";

    assertThat(link(source)).isEqualTo(source);
  }

  @Test
  void aCommentIsDroppedAlthoughItHoldsAQuote() {
    assertThat(link("a = 1 -- a key's name\nb = META -- the id's place"))
        .isEqualTo("a = 1 \nb = KEYS[1] ");
  }

  @Test
  void onlyTheFunctionsThatTheScriptReachesAreKept() {
    String linked =
        link(
            """
            local function inner()
              return 1
            end
            local function onlyForUnused()
              if true then
                return 2
              end
            end
            local function unused()
              return onlyForUnused()
            end
            local function outer()
              return inner()
            end
            -- unused() is named only here, and in a string.
            return pcall(outer, 'unused')
            """);

    assertThat(linked.lines().filter(line -> !line.isBlank()))
        .containsExactly(
            "local function inner()",
            "  return 1",
            "end",
            "local function outer()",
            "  return inner()",
            "end",
            "return pcall(outer, 'unused')");
  }

  @Test
  void aCheckoutWithWindowsLineEndsGivesTheSameLines() {
    String source = "local function unused()\n  return 1\nend\nreturn META -- why\n";

    assertThat(link(source.replace("\n", "\r\n"))).isEqualTo(link(source));
  }

  @Test
  void everyLuaFileKeepsToWhatTheLinkerReads() throws IOException {
    List<Path> files;
    try (Stream<Path> all = Files.walk(Path.of("src"))) {
      files = all.filter(file -> file.toString().endsWith(".lua")).toList();
    }

    assertThat(files).isNotEmpty();
    for (Path file : files) {
      String source = Files.readString(file);
      String code = source.replaceAll("'[^'\n]*'|--.*", "");
      assertThat(source).as("%s", file).doesNotContain("--[[", "\\'");
      assertThat(code).as("%s", file).doesNotContain("'", "\"", "[[", "redis.call");
      assertThat(code).as("%s", file).doesNotContainPattern("(?m)^local function .*\\bend\\b");
    }
  }

  private static String link(String source) {
    return Linker.link(source, QueueKind.ORDINARY).source();
  }
}
