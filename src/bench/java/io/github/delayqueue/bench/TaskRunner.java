package io.github.delayqueue.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.Scanner;
import java.util.concurrent.atomic.LongAdder;
import redis.clients.jedis.HostAndPort;

/** One process of the workload of slow tasks. */
public final class TaskRunner {
  static final int THREADS = 32;
  static final int TASK_MILLIS = 100;

  private TaskRunner() {}

  /**
   * Takes the server's address, the queue's name, and perhaps a released jar to use. For each line
   * on stdin, prints that line and its count since the last.
   */
  public static void main(String[] args) throws Exception {
    Driver.Library library =
        args.length > 2 ? ReleaseLoader.load(Path.of(args[2])) : new LinkedLibrary();
    LongAdder done = new LongAdder();
    try (Clients clients = new Clients(HostAndPort.from(args[0]));
        Driver queue = library.open(clients.jedis, args[1])) {
      queue.startTaskWorker(
          THREADS,
          () -> {
            Thread.sleep(TASK_MILLIS);
            done.increment();
          });
      for (Scanner in = new Scanner(System.in, UTF_8); in.hasNextLine(); ) {
        System.out.println(in.nextLine() + done.sumThenReset());
      }
    }
  }
}
