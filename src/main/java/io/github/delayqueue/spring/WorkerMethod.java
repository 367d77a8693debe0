package io.github.delayqueue.spring;

import io.github.delayqueue.BatchHandler;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Worker;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** A method with {@link QueueWorker}, and the bean to call it on. */
final class WorkerMethod {
  private final String queue;
  private final Object bean;
  private final Method declared;
  private final WorkerParameter parameter;
  private final Method invocable;

  WorkerMethod(String queue, Object bean, Class<?> type, Method declared) {
    this.queue = queue;
    this.bean = bean;
    this.declared = declared;
    parameter = parameterIn(type);
    checkEndsBeforeTheAck(type);
    invocable = onProxy();
    ReflectionUtils.makeAccessible(invocable);
  }

  /** The name of the queue's bean. */
  String queue() {
    return queue;
  }

  /** Returns null for a queue that is a mock. */
  Worker.@Nullable Builder workerOn(
      DelayQueue target, JsonCodecs codecs, UnaryOperator<BatchHandler> around) {
    if (!StringUtils.hasLength(target.name())) {
      return null;
    }
    try {
      return parameter.workerOn(target, codecs, around, this::invoke);
    } catch (UnsupportedOperationException e) {
      throw invalid(
          "must take a Message instead of a Batch, or a TypedMessage instead of a list: "
              + e.getMessage());
    } catch (IllegalArgumentException e) {
      throw invalid("cannot decode its payloads: " + e.getMessage());
    }
  }

  IllegalStateException invalid(String problem) {
    return new IllegalStateException("@QueueWorker(\"" + queue + "\") on " + this + " " + problem);
  }

  @Override
  public String toString() {
    return ClassUtils.getQualifiedMethodName(declared);
  }

  private WorkerParameter parameterIn(Class<?> type) {
    Optional<WorkerParameter> only =
        declared.getParameterCount() == 1
            ? WorkerParameter.of(ResolvableType.forMethodParameter(declared, 0, type))
            : Optional.empty();
    return only.orElseThrow(
        () ->
            invalid(
                "must take exactly one parameter: an io.github.delayqueue.Batch, an io.github.delayqueue.Message, a TypedMessage<T>, a List<TypedMessage<T>>, or the payload's own type. For a payload that is a JSON string or array, take a TypedMessage"));
  }

  private void checkEndsBeforeTheAck(Class<?> type) {
    Class<?> result = declared.getReturnType();
    if (Future.class.isAssignableFrom(result)
        || CompletionStage.class.isAssignableFrom(result)
        || (result != void.class
            && ReactiveAdapterRegistry.getSharedInstance().getAdapter(result) != null)) {
      throw invalid(
          "must not return a "
              + result.getSimpleName()
              + ", since its ids would be acked before the work is done");
    }
    if (AnnotatedElementUtils.hasAnnotation(declared, Async.class)
        || AnnotatedElementUtils.hasAnnotation(type, Async.class)) {
      throw invalid("must not be @Async, since its ids would be acked before the work is done");
    }
  }

  private Method onProxy() {
    int modifiers = declared.getModifiers();
    if (Modifier.isStatic(modifiers)) {
      throw invalid("must not be static");
    } else if (AopUtils.isCglibProxy(bean)
        && (Modifier.isPrivate(modifiers) || Modifier.isFinal(modifiers))) {
      throw invalid("must be neither private nor final, since the bean's proxy cannot forward it");
    } else if (AopUtils.isCglibProxy(bean)
        && !Modifier.isPublic(modifiers)
        && !Modifier.isProtected(modifiers)
        && !declared
            .getDeclaringClass()
            .getPackageName()
            .equals(bean.getClass().getPackageName())) {
      throw invalid("must be public or protected, since the bean's proxy is in another package");
    }
    try {
      return AopUtils.selectInvocableMethod(declared, bean.getClass());
    } catch (IllegalStateException e) {
      throw invalid("cannot be called through the bean's proxy: " + e.getMessage());
    }
  }

  private void invoke(Object argument) throws Exception {
    try {
      invocable.invoke(bean, argument);
    } catch (InvocationTargetException e) {
      ReflectionUtils.rethrowException(e.getTargetException());
    }
  }
}
