package io.github.delayqueue.cli;

import com.google.gson.JsonParser;
import io.github.delayqueue.support.TestRedis;
import java.util.List;

/** The tool's export of a queue on the shared server, for the tests of other packages. */
public record Backup(String lines) {
  public static Backup of(String queue) {
    return new Backup(tool().out("export", queue));
  }

  /** In the order of the file, and each once. */
  public List<String> ids() {
    return lines
        .lines()
        .map(line -> JsonParser.parseString(line).getAsJsonObject())
        .filter(line -> line.has("id"))
        .map(line -> line.get("id").getAsString())
        .distinct()
        .toList();
  }

  public void importInto(String queue, int shards) {
    tool().typing(lines).out("import", queue, "-", "--shards", Integer.toString(shards));
  }

  private static Tool tool() {
    return Tool.at(TestRedis.shared().address());
  }
}
