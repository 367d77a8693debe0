package io.github.delayqueue.spring;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.TypedQueue;
import java.util.Objects;
import org.springframework.beans.factory.ObjectFactory;
import org.springframework.beans.factory.UnsatisfiedDependencyException;
import org.springframework.beans.factory.config.AutowireCapableBeanFactory;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.DependencyDescriptor;
import org.springframework.core.ResolvableType;

/**
 * Makes a {@link TypedQueue} for each place that asks for one. It is a view of the queue that a
 * {@link DelayQueue} with the same name and annotations would get there.
 *
 * <p>The views are not beans. A bean that needs an injection point would break applications that
 * fetch all of their beans.
 */
final class TypedQueues implements BeanFactoryPostProcessor {
  /** Spring passes over a value that has the wrong type. */
  private static final Object NONE = new Object();

  /** Spring shows the current injection point only to a constructor or a factory method. */
  record Current(DependencyDescriptor point) {}

  @Override
  public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
    ObjectFactory<Object> views = () -> viewForCurrentPoint(beans);
    beans.registerResolvableDependency(TypedQueue.class, views);
  }

  private static Object viewForCurrentPoint(ConfigurableListableBeanFactory beans) {
    DependencyDescriptor point =
        ((Current)
                beans.autowire(
                    Current.class, AutowireCapableBeanFactory.AUTOWIRE_CONSTRUCTOR, false))
            .point();
    ResolvableType wanted = point.getResolvableType();
    if (wanted.toClass() != TypedQueue.class || beans.getBeanNamesForType(wanted).length > 0) {
      return NONE;
    }
    if (!(beans.resolveDependency(new QueueInstead(point), null) instanceof DelayQueue queue)) {
      return NONE;
    }
    try {
      // A mock returns null.
      return Objects.requireNonNullElse(
          queue.typed(new JsonCodecs(beans).codecFor(wanted.getGeneric())), NONE);
    } catch (IllegalArgumentException e) {
      throw new UnsatisfiedDependencyException(null, null, point, e.getMessage());
    }
  }

  private static final class QueueInstead extends DependencyDescriptor {
    private static final long serialVersionUID = 1L;

    QueueInstead(DependencyDescriptor point) {
      super(point);
    }

    @Override
    public Class<?> getDependencyType() {
      return DelayQueue.class;
    }

    @Override
    public ResolvableType getResolvableType() {
      return ResolvableType.forClass(DelayQueue.class);
    }
  }
}
