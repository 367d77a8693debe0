package io.github.delayqueue.spring;

import io.github.delayqueue.Batch;
import io.github.delayqueue.BatchHandler;
import io.github.delayqueue.Message;
import io.github.delayqueue.SnoozeException;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;

/** Makes each call of a handler an observation, and so a span if the application has a tracer. */
record ObservedHandler(BatchHandler handler, String queue, ObservationRegistry registry)
    implements BatchHandler {
  @Override
  public void handle(Batch batch) throws Exception {
    Observation observation =
        Observation.createNotStarted("delayqueue.handler", registry)
            .contextualName(queue + " process")
            .lowCardinalityKeyValue("queue", queue)
            .highCardinalityKeyValue("batch.size", Integer.toString(batch.size()));
    if (batch.size() == 1) {
      Message only = batch.messages().get(0);
      observation
          .highCardinalityKeyValue("id", only.id())
          .highCardinalityKeyValue("attempt", Integer.toString(only.attempt()));
    }
    Observation.Scope scope = observation.start().openScope();
    try (scope) {
      handler.handle(batch);
    } catch (SnoozeException noError) {
      throw noError;
    } catch (Throwable failure) {
      observation.error(failure);
      throw failure;
    } finally {
      observation.stop();
    }
  }
}
