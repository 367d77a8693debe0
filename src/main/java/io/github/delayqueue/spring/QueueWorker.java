package io.github.delayqueue.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.aot.hint.annotation.Reflective;

/**
 * Runs a worker that calls this method of a bean. The method takes either a {@link
 * io.github.delayqueue.Batch}, for a batch worker, or a {@link io.github.delayqueue.Message}, for a
 * task worker. If the method returns, its ids are acked. If it throws, they are retried.
 *
 * <p>For JSON payloads, it may instead take the payload's own type or a {@link
 * io.github.delayqueue.TypedMessage}, for a task worker, or a {@code List<TypedMessage<T>>}, for a
 * batch worker. The application's Jackson mapper decodes them, as in a {@link
 * io.github.delayqueue.TypedQueue}.
 *
 * <pre>{@code
 * @QueueWorker("fleet")
 * @Transactional
 * public void write(Batch batch) { ... }
 * }</pre>
 *
 * <p>The call goes through the bean's proxy, so a transaction commits before the ack. If a {@link
 * io.github.delayqueue.PartialFailureException} rolls a transaction back, the ids that it names
 * fail, and the method is called once more with the others alone.
 *
 * <p>The worker's settings are the properties under {@code delay-queue.queues.<name>.worker}. The
 * worker starts after all beans are created. At shutdown, it finishes its batches before the
 * application's connections close. A queue has at most one such method.
 */
@Documented
@Reflective
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface QueueWorker {
  /**
   * Names the queue.
   *
   * @return the name of a {@link io.github.delayqueue.DelayQueue} bean; the name may contain
   *     property placeholders
   */
  String value();
}
