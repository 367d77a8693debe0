package io.github.delayqueue.spring;

import io.github.delayqueue.DelayQueue;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ClassUtils;

/**
 * Finds the {@link QueueWorker} methods of a context, and warns of each that will not run.
 *
 * <p>It looks at the types of the beans, so that it finds a lazy bean and wakes no other. A
 * declared type or a proxy can hide the real class, so it also sees each object as Spring makes it.
 */
final class WorkerFinder implements BeanPostProcessor, ApplicationListener<ContextRefreshedEvent> {
  private static final Logger LOG = LoggerFactory.getLogger(DelayQueue.class);

  private final ConfigurableListableBeanFactory beans;
  private final BeanCatalog catalog;
  private final Map<Class<?>, Map<Method, QueueWorker>> methods = new ConcurrentHashMap<>();

  /** By the name of the bean, the class of each object that Spring made before the search. */
  private final Map<String, Class<?>> made = new ConcurrentHashMap<>();

  /** The classes whose methods have a worker or a warning. */
  private final Set<Class<?>> known = ConcurrentHashMap.newKeySet();

  /** The beans that have workers, with their targets. A scope can make those again at any time. */
  private final Set<String> working = ConcurrentHashMap.newKeySet();

  private volatile boolean hasSearched;

  WorkerFinder(ConfigurableListableBeanFactory beans) {
    this.beans = beans;
    catalog = new BeanCatalog(beans);
  }

  @Override
  public Object postProcessBeforeInitialization(Object bean, String beanName) {
    String name =
        bean instanceof FactoryBean ? BeanFactory.FACTORY_BEAN_PREFIX + beanName : beanName;
    Class<?> type = ClassUtils.getUserClass(AopProxyUtils.ultimateTargetClass(bean));
    if (!hasSearched) {
      // The first class is the real one. What follows it may be a wrapper.
      made.merge(name, type, (first, next) -> methodsOf(first).isEmpty() ? next : first);
    } else if (!working.contains(name)) {
      warnOf(
          name,
          type,
          "Spring made the object after the search for workers. Declare the bean with its own class as its type, or make it an eager singleton");
    }
    return bean;
  }

  /** This is the only call for what a {@link FactoryBean} makes. */
  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    return postProcessBeforeInitialization(bean, name);
  }

  List<WorkerMethod> search() {
    List<WorkerMethod> found = new ArrayList<>();
    List<String> unseen = catalog.names();
    unseen.sort(Comparator.comparing(this::isHidden));
    // To make one lazy bean can make others, whose classes only then show.
    for (int before = -1; before != found.size(); ) {
      before = found.size();
      unseen.removeIf(name -> found.addAll(workersOf(name)));
    }
    hasSearched = true;
    made.keySet().removeAll(working);
    made.forEach(
        (name, type) -> warnOf(name, type, "the object is not a bean with a name of its own"));
    return found;
  }

  /** Only a bean that exists shows its class, and a lazy one may never exist. */
  void warnOfHiddenMethods(List<String> queuesWithoutWorker) {
    if (queuesWithoutWorker.isEmpty()) {
      return;
    }
    List<String> unknown = catalog.names().stream().filter(this::hasUnknownClass).toList();
    if (!unknown.isEmpty()) {
      LOG.warn(
          "No @QueueWorker method was found for the queues {}. The beans {} do not exist yet, and their declared types may hide one. Declare such a bean with its own class as its type, or make it an eager singleton. If this process only adds, set delay-queue.queues.<name>.worker.enabled=false",
          queuesWithoutWorker,
          unknown);
    }
  }

  /** The event comes from this context and from each of its children. */
  @Override
  public void onApplicationEvent(ContextRefreshedEvent event) {
    for (ApplicationContext context = event.getApplicationContext();
        context != null;
        context = context.getParent()) {
      if (context instanceof ConfigurableApplicationContext relative
          && relative.isActive()
          && relative.getBeanNamesForType(WorkerFinder.class, false, false).length == 0) {
        BeanCatalog theirs = new BeanCatalog(relative.getBeanFactory());
        for (String name : theirs.names()) {
          warnOf(name, theirs.typeOf(name), "its context has no DelayQueueAutoConfiguration");
        }
      }
    }
  }

  private List<WorkerMethod> workersOf(String name) {
    // A hidden bean whose class already has workers is another view of it, such as a proxy.
    if (methodsOf(classOf(name)).isEmpty() || (isHidden(name) && known.contains(classOf(name)))) {
      return List.of();
    }
    Object bean = beans.getBean(name);
    // The object may be of a subclass, which has more such methods.
    Class<?> actual = classOf(name);
    known.add(actual);
    Collections.addAll(working, name, catalog.targetOf(name));
    List<WorkerMethod> workers = new ArrayList<>();
    methodsOf(actual)
        .forEach(
            (method, annotation) -> {
              String queue = String.valueOf(beans.resolveEmbeddedValue(annotation.value()));
              workers.add(new WorkerMethod(queue, bean, actual, method));
            });
    return workers;
  }

  private boolean isHidden(String name) {
    return methodsOf(catalog.typeOf(name)).isEmpty();
  }

  private Class<?> classOf(String name) {
    Class<?> seen = made.get(catalog.targetOf(name));
    return seen == null || methodsOf(seen).isEmpty() ? catalog.typeOf(name) : seen;
  }

  private void warnOf(String name, Class<?> type, String reason) {
    if (!methodsOf(type).isEmpty() && known.add(type)) {
      methodsOf(type)
          .forEach(
              (method, annotation) ->
                  LOG.warn(
                      "@QueueWorker(\"{}\") on {} of the bean '{}' does not run, because {}",
                      annotation.value(),
                      ClassUtils.getQualifiedMethodName(method),
                      name,
                      reason));
    }
  }

  private boolean hasUnknownClass(String name) {
    return !made.containsKey(catalog.targetOf(name))
        && !working.contains(name)
        && catalog.mayBeOfASubtype(name);
  }

  private Map<Method, QueueWorker> methodsOf(Class<?> type) {
    return methods.computeIfAbsent(type, WorkerFinder::annotatedIn);
  }

  private static Map<Method, QueueWorker> annotatedIn(Class<?> type) {
    if (!AnnotationUtils.isCandidateClass(type, QueueWorker.class)) {
      return Map.of();
    }
    MethodIntrospector.MetadataLookup<QueueWorker> annotation =
        method -> AnnotatedElementUtils.findMergedAnnotation(method, QueueWorker.class);
    try {
      return MethodIntrospector.selectMethods(type, annotation);
    } catch (IllegalStateException | LinkageError unreadable) {
      // Some libraries have methods whose types are not on the class path.
      LOG.warn(
          "The methods of {} cannot be read, so no @QueueWorker among them runs: {}",
          type.getName(),
          NestedExceptionUtils.getMostSpecificCause(unreadable).toString());
      return Map.of();
    }
  }
}
