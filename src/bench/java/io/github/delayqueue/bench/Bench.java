package io.github.delayqueue.bench;

import static io.github.delayqueue.bench.Report.text;

import io.github.delayqueue.support.RedisProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Runs the workloads against one server of its own, and reports on stdout and in target/bench. */
public final class Bench {
  private static final Path OUTPUT = Path.of("target", "bench");

  private interface Workload {
    List<Result> run(Rig rig) throws Exception;
  }

  private Bench() {}

  public static void main(String[] args) throws Exception {
    Map<String, Workload> workloads = workloads();
    Options options = Options.fromProperties(workloads.keySet());
    Lineup lineup = new Lineup(options);
    List<Result> results = new ArrayList<>();
    StringBuilder page = new StringBuilder();
    try (RedisProcess process = RedisProcess.start();
        Server server = new Server(process)) {
      print(page, Report.heading(server, options));
      for (String name : options.workloads()) {
        long start = System.nanoTime();
        server.flush();
        try (Rig rig = new Rig(server, options, lineup)) {
          for (Result result : Objects.requireNonNull(workloads.get(name)).run(rig)) {
            results.add(result);
            print(page, Report.section(name, result));
          }
        }
        System.err.printf("%s took %.0f s%n%n", name, (System.nanoTime() - start) / 1e9);
      }
    }
    print(page, Report.summary(results));
    Files.createDirectories(OUTPUT);
    Files.writeString(OUTPUT.resolve("results.md"), page);
    Files.writeString(OUTPUT.resolve("chart.svg"), Chart.of(results));
  }

  private static Map<String, Workload> workloads() {
    Map<String, Workload> workloads = new LinkedHashMap<>();
    workloads.put("add", rig -> new Adds(rig).oneThread());
    workloads.put("add64", rig -> new Adds(rig).manyThreads());
    workloads.put("async", rig -> new Adds(rig).async());
    workloads.put("versioned", rig -> new Adds(rig).versioned());
    workloads.put("batch", rig -> new BulkAdd(rig).run(0.9));
    workloads.put("merge", rig -> new Merging(rig).run());
    workloads.put("far-add", acrossLink(rig -> new Adds(rig).sixteenThreads()));
    workloads.put("far-async", acrossLink(rig -> new Adds(rig).async()));
    workloads.put("far-batch", acrossLink(rig -> new BulkAdd(rig).run(1.3)));
    workloads.put("poll", rig -> new Drain(rig).poll());
    workloads.put("claim", rig -> new Drain(rig).claim());
    workloads.put("lateness", rig -> new Lateness(rig).run());
    workloads.put("burst", rig -> new Burst(rig).run());
    workloads.put("tasks", rig -> new Tasks(rig).slow());
    workloads.put("empty-tasks", rig -> new Tasks(rig).empty());
    workloads.put("jobrunr", rig -> new Tasks(rig).againstJobRunr());
    workloads.put("counters", rig -> new Counters(rig).async(0.7));
    workloads.put("far-counters", acrossLink(rig -> new Counters(rig).async(1.2)));
    workloads.put("merged-counters", rig -> new Counters(rig).merged());
    workloads.put("hot-counter", rig -> new Counters(rig).hot());
    workloads.put("fairness", rig -> new Groups(rig).fairness());
    workloads.put("grouped-tasks", rig -> new Groups(rig).emptyTasks());
    workloads.put("grouped-growth", rig -> new Groups(rig).growth());
    workloads.put("memory", rig -> new Memory(rig).run());
    workloads.put("idle", rig -> new Idle(rig).run());
    workloads.put("growth", rig -> new Growth(rig).run());
    workloads.put("reclaim", rig -> new ReclaimGrowth(rig).run());
    workloads.put("fleet", rig -> new Fleet(rig).run());
    return workloads;
  }

  private static Workload acrossLink(Workload workload) {
    return near -> {
      try (Rig far = near.acrossLink()) {
        return workload.run(far);
      }
    };
  }

  private static void print(StringBuilder page, String text) {
    page.append(text);
    System.out.print(text);
  }
}
