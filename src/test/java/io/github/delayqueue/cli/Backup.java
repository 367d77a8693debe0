package io.github.delayqueue.cli;

import io.github.delayqueue.support.TestRedis;

/** The tool's export of a queue on the shared server, for the tests of other packages. */
public record Backup(String lines) {
  public static Backup of(String queue) {
    return new Backup(tool().out("export", queue));
  }

  public void importInto(String queue, int shards) {
    tool().typing(lines).out("import", queue, "-", "--shards", Integer.toString(shards));
  }

  private static Tool tool() {
    return Tool.at(TestRedis.shared().address());
  }
}
