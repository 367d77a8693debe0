package it.invoices;

import brave.handler.MutableSpan;
import brave.handler.SpanHandler;
import brave.propagation.TraceContext;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import it.invoices.Invoices.Invoice;
import it.support.Expect;
import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.management.ObjectName;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** Has Actuator, Jackson and the tracer Brave. It prints the trace id of its handler's span. */
@SpringBootApplication
public class InvoicesApplication {
  private static final List<MutableSpan> SPANS = new CopyOnWriteArrayList<>();

  public static void main(String[] args) throws Exception {
    try (ConfigurableApplicationContext context =
        SpringApplication.run(InvoicesApplication.class, args)) {
      sendAndHandle(context.getBean("invoices", DelayQueue.class), context.getBean(Invoices.class));
      checkSpan();
      context.getBean("behind", DelayQueue.class).add("late", Instant.EPOCH);
      checkHealth();
    }
  }

  private static void sendAndHandle(DelayQueue queue, Invoices invoices) throws Exception {
    Invoice invoice = new Invoice("acme", LocalDate.of(2030, 1, 31));
    queue.pause();
    invoices.send("7", invoice);
    queue.add(Item.of("8").withPayload("{"));
    Expect.equal(
        "{\"customer_name\":\"acme\",\"due\":\"2030-01-31\"}",
        queue.find("7").orElseThrow().text(),
        "the JSON of the application's mapper");
    queue.resume();

    Expect.eventually("an empty queue", () -> queue.latest(List.of("7", "8")).isEmpty());
    Expect.equal(List.of(invoice), invoices.mailed, "the invoices");
    Expect.equal("8", queue.deadLetters().list(0, 1).get(0).id(), "the dead letter");
  }

  private static void checkSpan() {
    List<MutableSpan> spans =
        SPANS.stream().filter(span -> span.name().equals("invoices process")).toList();
    Expect.equal(1, spans.size(), "the handler's spans among " + SPANS);
    Expect.equal(
        Map.of("queue", "invoices", "id", "7", "attempt", "1", "batch.size", "1"),
        spans.get(0).tags(),
        "the span's tags");
    System.out.println("trace=" + spans.get(0).traceId());
  }

  /** The endpoint's Java type differs between Boot 3.5 and 4, but its MBean does not. */
  private static void checkHealth() throws Exception {
    ObjectName endpoint = new ObjectName("org.springframework.boot:type=Endpoint,name=Health");
    Object health =
        ManagementFactory.getPlatformMBeanServer()
            .invoke(endpoint, "health", new Object[0], new String[0]);
    Object queues = at(health, "components", "delayQueue");
    Expect.equal("UP", at(queues, "status"), "the status in " + health);
    Expect.equal("running", at(queues, "details", "invoices", "worker"), "the worker");
    Expect.equal("1", at(queues, "details", "behind", "due").toString(), "the due ids");
  }

  private static Object at(Object tree, String... path) {
    Object node = tree;
    for (String key : path) {
      node = ((Map<?, ?>) node).get(key);
      Expect.equal(true, node != null, key + " in " + tree);
    }
    return node;
  }

  @Bean
  SpanHandler finishedSpans() {
    return new SpanHandler() {
      @Override
      public boolean end(TraceContext context, MutableSpan span, Cause cause) {
        return SPANS.add(span);
      }
    };
  }
}
