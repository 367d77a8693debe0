package it.invoices;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.TypedQueue;
import it.invoices.Invoices.Invoice;
import it.orders.Launcher;
import it.support.Expect;
import it.support.LocalRedis;
import java.time.LocalDate;
import java.util.List;
import org.mockito.Mockito;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.TestContextManager;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import redis.clients.jedis.Jedis;

/** Runs {@link InvoicesApplication} as it is, after ahead-of-time processing, and in a test. */
public final class InvoicesCheck {
  private static final String APPLICATION = InvoicesApplication.class.getName();

  private InvoicesCheck() {}

  public static void main(String[] args) throws Exception {
    try (LocalRedis server = LocalRedis.start();
        Jedis admin = new Jedis(server.uri())) {
      List<String> settings =
          List.of(
              "-Dspring.data.redis.url=" + server.uri(),
              "-Ddelay-queue.queues.invoices.delay=0s",
              "-Ddelay-queue.queues.behind.delay=0s",
              "-Dspring.jackson.property-naming-strategy=SNAKE_CASE",
              "-Dmanagement.tracing.sampling.probability=1",
              "-Dspring.jmx.enabled=true");
      checkLog(Launcher.java(Launcher.CLASS_PATH, settings, APPLICATION));

      admin.flushAll();
      String processed = Launcher.processAheadOfTime(APPLICATION, settings);
      checkLog(Launcher.java(processed, settings, "-Dspring.aot.enabled=true", APPLICATION));

      Launcher.java(Launcher.CLASS_PATH, settings, WithMocks.class.getName());
    }
    System.out.println(
        "Passed on Spring Boot " + SpringBootVersion.getVersion() + ": JSON, a span and health");
  }

  /** A test of the application, which runs without JUnit. */
  @SpringBootTest(classes = InvoicesApplication.class)
  public static final class WithMocks {
    @MockitoBean DelayQueue invoices;

    @MockitoBean
    @Qualifier("invoices")
    TypedQueue<Invoice> json;

    @Autowired Invoices service;

    public static void main(String[] args) throws Exception {
      WithMocks test = new WithMocks();
      new TestContextManager(WithMocks.class).prepareTestInstance(test);
      Invoice invoice = new Invoice("acme", LocalDate.EPOCH);
      test.service.send("7", invoice);
      Mockito.verify(test.json).item("7", invoice);
    }
  }

  private static void checkLog(String log) {
    String trace = log.replaceFirst("(?s).*trace=(\\w+).*", "$1");
    Expect.equal(
        true,
        log.lines().anyMatch(line -> line.contains("Mailing an invoice") && line.contains(trace)),
        "the span's trace id in the handler's line of " + log);
    Expect.equal(false, log.contains("may hide"), "a warning about Boot's own beans in " + log);
  }
}
