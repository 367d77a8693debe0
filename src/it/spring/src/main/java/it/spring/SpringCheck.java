package it.spring;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.micrometer.core.instrument.MeterRegistry;
import it.support.Expect;
import it.support.LocalRedis;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Stops the application in mid-work and starts it again: every id must be written once. */
@SpringBootApplication
public class SpringCheck {
  private static final int IDS = 10_000;

  public static void main(String[] args) throws Exception {
    List<String> ids = IntStream.range(0, IDS).mapToObj(i -> "vehicle-" + i).toList();
    try (LocalRedis server = LocalRedis.start()) {
      PositionStore first = stopInMidWork(server, ids);
      PositionStore second = finish(server);

      List<String> written = new ArrayList<>(first.written);
      written.addAll(second.written);
      Expect.equal(false, first.overtaken, "the store closed under a handler");
      Expect.equal(false, second.written.isEmpty(), "work left for the second start");
      Expect.equal(IDS, written.size(), "writes");
      Expect.equal(true, Set.copyOf(written).containsAll(ids), "every id is written");
      System.out.printf(
          "Passed on Spring Boot: %d ids written before the shutdown, %d after%n",
          first.written.size(), second.written.size());
    }
  }

  private static PositionStore stopInMidWork(LocalRedis server, List<String> ids) throws Exception {
    PositionStore store;
    List<CompletableFuture<Boolean>> lastAdds;
    try (ConfigurableApplicationContext context = start(server)) {
      DelayQueue fleet = context.getBean(DelayQueue.class);
      MeterRegistry registry = context.getBean(MeterRegistry.class);
      store = context.getBean(PositionStore.class);

      fleet.addBatch(ids.subList(0, IDS / 2));
      Expect.equal(
          IDS / 2.0,
          registry.get("delayqueue.added").tag("queue", "fleet").counter().count(),
          "delayqueue.added");
      Expect.eventually(
          "delayqueue.in.flight shows a batch",
          () -> registry.get("delayqueue.in.flight").gauge().value() > 0);
      lastAdds = ids.subList(IDS / 2, IDS).stream().map(Item::of).map(fleet::addAsync).toList();
    }
    Expect.equal(true, lastAdds.stream().allMatch(CompletableFuture::join), "the last adds");
    return store;
  }

  private static PositionStore finish(LocalRedis server) throws Exception {
    try (ConfigurableApplicationContext context = start(server)) {
      DelayQueue fleet = context.getBean(DelayQueue.class);
      Expect.eventually("an empty queue", () -> fleet.size() == 0 && fleet.sizeInFlight() == 0);
      return context.getBean(PositionStore.class);
    }
  }

  private static ConfigurableApplicationContext start(LocalRedis server) {
    return SpringApplication.run(
        SpringCheck.class,
        "--fleet.redis-url=" + server.uri(),
        "--fleet.delay=0s",
        "--spring.main.banner-mode=off",
        "--logging.level.root=warn");
  }
}
