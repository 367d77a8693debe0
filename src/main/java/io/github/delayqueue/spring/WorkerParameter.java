package io.github.delayqueue.spring;

import io.github.delayqueue.Batch;
import io.github.delayqueue.BatchHandler;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Message;
import io.github.delayqueue.TypedHandler;
import io.github.delayqueue.TypedMessage;
import io.github.delayqueue.TypedQueue;
import io.github.delayqueue.Worker;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.springframework.core.ResolvableType;

/**
 * The parameter of a {@link QueueWorker} method, which decides the kind of its worker.
 *
 * @param payload the type of the values, if the form has any
 */
record WorkerParameter(Form form, ResolvableType payload) {
  enum Form {
    BATCH,
    MESSAGE,
    TYPED_BATCH,
    TYPED_MESSAGE,
    VALUE
  }

  /** Returns nothing for a type that could as well mean an id, the raw payload or a batch. */
  static Optional<WorkerParameter> of(ResolvableType type) {
    Class<?> raw = type.toClass();
    if (raw == Batch.class || raw == Message.class) {
      return of(raw == Batch.class ? Form.BATCH : Form.MESSAGE, ResolvableType.NONE);
    } else if (raw == TypedMessage.class) {
      return of(Form.TYPED_MESSAGE, type.getGeneric());
    } else if (raw == List.class && type.getGeneric().toClass() == TypedMessage.class) {
      return of(Form.TYPED_BATCH, type.getGeneric(0, 0));
    }
    boolean isUnclear =
        raw.isAssignableFrom(String.class)
            || raw.isPrimitive()
            || Number.class.isAssignableFrom(raw)
            || raw == UUID.class
            || raw.isArray()
            || Iterable.class.isAssignableFrom(raw)
            || raw.getPackageName().equals(Message.class.getPackageName());
    return isUnclear ? Optional.empty() : of(Form.VALUE, type);
  }

  private static Optional<WorkerParameter> of(Form form, ResolvableType payload) {
    return Optional.of(new WorkerParameter(form, payload));
  }

  /**
   * Builds the worker that passes this parameter to {@code method}.
   *
   * @param around wraps each call, and may repeat it with a part of its batch
   */
  Worker.Builder workerOn(
      DelayQueue queue,
      JsonCodecs codecs,
      UnaryOperator<BatchHandler> around,
      TypedHandler<Object> method) {
    return switch (form) {
      case BATCH -> queue.worker(around.apply(method::handle));
      case MESSAGE -> queue.taskWorker(task -> callTask(around, method, task, task));
      case TYPED_BATCH -> view(queue, codecs).worker(batch -> callBatch(around, method, batch));
      case TYPED_MESSAGE ->
          view(queue, codecs).taskWorker(task -> callTask(around, method, task.message(), task));
      case VALUE ->
          view(queue, codecs)
              .taskWorker(task -> callTask(around, method, task.message(), task.value()));
    };
  }

  private TypedQueue<Object> view(DelayQueue queue, JsonCodecs codecs) {
    return queue.typed(codecs.codecFor(payload));
  }

  private static void callTask(
      UnaryOperator<BatchHandler> around, TypedHandler<Object> method, Message task, Object input)
      throws Exception {
    around.apply(one -> method.handle(input)).handle(Batch.of(task));
  }

  private static void callBatch(
      UnaryOperator<BatchHandler> around,
      TypedHandler<Object> method,
      List<TypedMessage<Object>> batch)
      throws Exception {
    BatchHandler typed =
        part -> {
          Set<String> ids = Set.copyOf(part.ids());
          method.handle(batch.stream().filter(message -> ids.contains(message.id())).toList());
        };
    around.apply(typed).handle(Batch.of(batch.stream().map(TypedMessage::message).toList()));
  }
}
