package io.github.delayqueue.bench;

import static io.github.delayqueue.bench.Report.text;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Scanner;
import java.util.concurrent.atomic.AtomicLong;
import redis.clients.jedis.HostAndPort;

/** The other process of the lateness workload. Each id that it adds opens with its due time. */
public final class RemoteAdder {
  static final String DONE = "done";

  private RemoteAdder() {}

  static String order(TimedQueue.Kind kind, int turn, Schedule schedule) {
    return text(
        "%s %d %d %d %d", kind, turn, schedule.ids(), schedule.gapMicros(), schedule.aheadMillis());
  }

  static long dueAt(String id) {
    return Long.parseLong(id, 0, id.indexOf(':'), 10);
  }

  /** Takes the server's address, and then orders on stdin, each followed by a line that ends it. */
  public static void main(String[] args) {
    Scanner in = new Scanner(System.in, UTF_8);
    AtomicLong serial = new AtomicLong();
    try (Clients clients = new Clients(HostAndPort.from(args[0]))) {
      while (in.hasNext()) {
        List<TimedQueue> queues =
            Schedule.open(TimedQueue.Kind.valueOf(in.next()), in.nextInt(), clients);
        new Schedule(in.nextInt(), in.nextInt(), in.nextInt())
            .play(
                (queue, dueAt) ->
                    queues.get(queue).add(dueAt + ":" + serial.incrementAndGet(), dueAt));
        // Closing waits until the last id has arrived, so that it delays none.
        in.next();
        queues.forEach(TimedQueue::close);
        System.out.println(DONE);
      }
    }
  }
}
