package io.github.delayqueue.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.support.ChildJvm;
import io.github.delayqueue.support.TestRedis;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tool's memory does not grow with the number of shards, or with a wrong file. */
class SmallHeapTest extends ToolCase {
  @Test
  void listReadsOnlyThePayloadsThatItPrints() throws Exception {
    DelayQueue queue = open(realTime().shards(128));
    for (int i = 0; i < 200; i++) {
      queue.add(Item.of("car-" + i).at(LATER.plusSeconds(i)).withPayload(new byte[500_000]));
    }
    String url = "redis://" + TestRedis.shared().address();
    ChildJvm tool =
        closing(
            ChildJvm.start(
                List.of("-Xmx32m"),
                Main.class,
                "--url",
                url,
                "list",
                queue.name(),
                "--limit",
                "3"));
    assertThat(tool.awaitExit(MINUTE)).as(tool.errors()).isZero();
    assertThat(tool.lines()).hasSize(4).last().asString().contains("car-2");
  }

  private Tool.Outcome importing(String start, String piece, int megabytes, Path folder)
      throws Exception {
    Path file = folder.resolve("ids.jsonl");
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write("\r\n{\"id\":\"a\",\"dueAt\":0," + start);
      for (int i = 0; i < (megabytes << 20) / piece.length(); i++) {
        out.write(piece.replace("#", Integer.toString(i)));
      }
      out.write("\"}");
    }
    String url = "redis://" + TestRedis.shared().address();
    ChildJvm tool =
        closing(
            ChildJvm.start(
                List.of("-Xmx64m"), Main.class, "--url", url, "import", name, file.toString()));
    return new Tool.Outcome(tool.awaitExit(MINUTE), String.join("\n", tool.lines()), tool.errors());
  }

  @Test
  void aLineLargerThanTheHeapIsRefusedWithTheLimit(@TempDir Path folder) throws Exception {
    importing("\"payload\":\"", "x".repeat(1024), 200, folder)
        .failsWith(2, "line 2", "over the limit of", "-Xmx", "Nothing was imported");
  }

  @Test
  void aLineThatFillsTheHeapWithFieldsIsRefused(@TempDir Path folder) throws Exception {
    importing("", "\"#\":1,", 7, folder).failsWith(2, "line 2", "Nothing was imported");
  }

  @Test
  void aLineOfATenthOfTheHeapIsImported(@TempDir Path folder) throws Exception {
    assertThat(importing("\"payload\":\"", "x".repeat(1024), 6, folder).code()).isZero();
    assertThat(open(realTime()).find("a").orElseThrow().payload()).hasSize(6 << 20);
  }
}
