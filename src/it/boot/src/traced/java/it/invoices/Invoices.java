package it.invoices;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.TypedQueue;
import io.github.delayqueue.spring.QueueWorker;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.stereotype.Service;

/** Sends and handles a record, with no JSON code. */
@Service("invoiceService")
class Invoices {
  record Invoice(String customerName, LocalDate due) {}

  final List<Invoice> mailed = new CopyOnWriteArrayList<>();
  private final DelayQueue queue;
  private final TypedQueue<Invoice> json;

  Invoices(
      @Qualifier("invoices") DelayQueue queue, @Qualifier("invoices") TypedQueue<Invoice> json) {
    this.queue = queue;
    this.json = json;
  }

  void send(String id, Invoice invoice) {
    queue.add(json.item(id, invoice));
  }

  @QueueWorker("invoices")
  void mail(Invoice invoice) {
    LoggerFactory.getLogger(Invoices.class).info("Mailing an invoice");
    mailed.add(invoice);
  }
}
