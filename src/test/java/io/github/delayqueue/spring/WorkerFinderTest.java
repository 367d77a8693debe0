package io.github.delayqueue.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;

import ch.qos.logback.classic.Level;
import io.github.delayqueue.Batch;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.micrometer.DelayQueueMetrics;
import io.github.delayqueue.support.CapturedLog;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.Answers;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.framework.ProxyFactoryBean;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;
import org.springframework.samples.Visits;

/** However its bean is declared, a {@link QueueWorker} method runs or the application is told. */
class WorkerFinderTest extends SpringCase {
  private final CapturedLog log = closing(new CapturedLog());

  public interface Store {
    void write(Batch batch);
  }

  public static class Positions implements Store {
    @Override
    @QueueWorker("fleet")
    public void write(Batch batch) {}
  }

  static class ByInterface {
    @Bean
    Store positions() {
      return new Positions();
    }
  }

  static class Prototype {
    @Bean
    @Scope("prototype")
    Store positions() {
      return new Positions();
    }
  }

  static class UsedPrototype extends Prototype {
    @Bean
    String user(Store positions) {
      return "user";
    }
  }

  static class ScopedByInterface {
    @Bean
    @Scope(value = "prototype", proxyMode = ScopedProxyMode.INTERFACES)
    Positions positions() {
      return new Positions();
    }
  }

  static class ScopedByClass {
    @Bean
    @Scope(value = "prototype", proxyMode = ScopedProxyMode.TARGET_CLASS)
    Positions positions() {
      return new Positions();
    }
  }

  static class ScopedAndHidden {
    @Bean
    @Scope(value = "prototype", proxyMode = ScopedProxyMode.INTERFACES)
    Store positions() {
      return new Positions();
    }
  }

  static class StoreFactory implements FactoryBean<Store> {
    @Override
    public Store getObject() {
      return new Positions();
    }

    @Override
    public Class<?> getObjectType() {
      return Store.class;
    }
  }

  static class Product {
    @Bean
    StoreFactory positions() {
      return new StoreFactory();
    }
  }

  static class UsedProduct extends Product {
    @Bean
    String user(Store positions) {
      return "user";
    }
  }

  static class WorkingFactory extends StoreFactory {
    @QueueWorker("fleet")
    void write(Batch batch) {}
  }

  static class Wrapped extends ByInterface {
    @Bean
    static BeanPostProcessor wrapper() {
      return new BeanPostProcessor() {
        @Override
        public Object postProcessAfterInitialization(Object bean, String name) {
          return bean instanceof Store
              ? Proxy.newProxyInstance(
                  Store.class.getClassLoader(),
                  new Class<?>[] {Store.class},
                  (proxy, method, arguments) -> method.invoke(bean, arguments))
              : bean;
        }
      };
    }
  }

  static class ProxyAndTarget {
    @Bean
    ProxyFactoryBean store(Positions positions) {
      ProxyFactoryBean proxy = new ProxyFactoryBean();
      proxy.setTarget(positions);
      return proxy;
    }

    @Bean
    Positions positions() {
      return new Positions();
    }

    @Bean
    String user(@Qualifier("store") Store store) {
      return "user";
    }
  }

  static class NeededByALazyWorker {
    @Bean
    @Lazy
    Store positions() {
      return new Positions();
    }

    @Bean
    @Lazy
    Orders orderHandler(Store positions) {
      return new Orders();
    }
  }

  static class Orders {
    @QueueWorker("orders")
    void write(Batch batch) {}
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        ByInterface.class,
        UsedPrototype.class,
        ScopedByInterface.class,
        ScopedByClass.class,
        UsedProduct.class,
        WorkingFactory.class,
        Wrapped.class,
        ProxyAndTarget.class,
        Visits.class
      })
  void aMethodWhoseClassCanBeKnownRunsWithNoWarning(Class<?> declaration) {
    context.register(declaration);
    assertRuns(startFleet());
  }

  @Test
  void aLazyBeanThatAnotherWorkerNeedsRuns() {
    context.register(NeededByALazyWorker.class);
    assertRuns(startFleet("delay-queue.queues.orders.name=" + name + "-orders"));
  }

  @ParameterizedTest
  @ValueSource(classes = {ByInterface.class, Prototype.class, ScopedAndHidden.class, Product.class})
  void aBeanThatMayHideAMethodIsNamedAtTheStartAndItsMethodWhenItIsMade(Class<?> declaration) {
    context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor());
    context.register(declaration);
    startFleet();
    assertThat(warnings()).singleElement().asString().contains("[fleet]", "positions");

    context.getBean("positions", Store.class).write(Batch.of());
    context.getBean("positions", Store.class).write(Batch.of());
    assertThat(warnings()).hasSize(2).last().asString().contains("Positions.write", "does not run");
  }

  @Test
  void aProcessThatOnlyAddsGetsNoWarningAndItsLazyBeansSleep() {
    context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor());
    context.register(ByInterface.class);
    startFleet(FLEET + "worker.enabled=false");
    assertThat(warnings()).isEmpty();
    assertThat(context.getBeanFactory().containsSingleton("positions")).isFalse();
  }

  @Test
  void anInnerBeanIsNamed() {
    RootBeanDefinition holder = new RootBeanDefinition(Holder.class);
    holder
        .getConstructorArgumentValues()
        .addGenericArgumentValue(new RootBeanDefinition(Positions.class));
    context.registerBeanDefinition("holder", holder);
    startFleet();
    assertWarns("Positions.write", "not a bean with a name");
  }

  record Holder(Store store) {}

  @Test
  void aBeanOfAParentThatRunsNoWorkersIsNamed() {
    context.setParent(closing(new AnnotationConfigApplicationContext(Positions.class)));
    startFleet();
    assertWarns("Positions.write", "its context has no");
  }

  @Test
  void aBeanOfAChildThatRunsNoWorkersIsNamed() {
    startFleet();
    AnnotationConfigApplicationContext child = closing(new AnnotationConfigApplicationContext());
    child.setParent(context);
    child.register(Positions.class);
    child.refresh();
    assertWarns("Positions.write", "its context has no");
  }

  public static class NeedsAMissingClass {
    @QueueWorker("fleet")
    public void write(Batch batch) {}

    public void use(Store missing) {}
  }

  @Test
  void aClassWhoseMethodsCannotBeReadIsNamed() throws Exception {
    Class<?> type = new WithoutStore().copyOf(NeedsAMissingClass.class);
    context.getBeanFactory().registerSingleton("handler", type.getConstructor().newInstance());
    startFleet();
    assertWarns("NeedsAMissingClass", "cannot be read", "$Store");
  }

  private static class WithoutStore extends ClassLoader {
    Class<?> copyOf(Class<?> type) throws IOException {
      try (InputStream file =
          type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
        byte[] bytes = file.readAllBytes();
        return defineClass(type.getName(), bytes, 0, bytes.length);
      }
    }

    @Override
    public Class<?> loadClass(String name) throws ClassNotFoundException {
      if (name.equals(Store.class.getName())) {
        throw new ClassNotFoundException(name);
      }
      return Store.class.getClassLoader().loadClass(name);
    }
  }

  static class InheritsFromAnotherPackage extends Visits {}

  @Test
  void aMethodThatTheProxyCannotOverrideStopsTheStart() {
    Object proxy = new ProxyFactory(new InheritsFromAnotherPackage()).getProxy();
    context.getBeanFactory().registerSingleton("handler", proxy);
    assertThat(failureOf(this::startFleet)).contains("Visits.write", "public or protected");
  }

  @ParameterizedTest
  @EnumSource(names = {"RETURNS_DEFAULTS", "RETURNS_DEEP_STUBS", "RETURNS_SMART_NULLS"})
  void aMockOfTheQueueGetsNoWorkerAndNoMeters(Answers answers) {
    DelayQueue queue = mock(DelayQueue.class, answers);
    // This is how @MockitoBean replaces a bean.
    context.addBeanFactoryPostProcessor(beans -> beans.registerSingleton("fleet", queue));
    MeterRegistry registry = new SimpleMeterRegistry();
    context.registerBean(MeterRegistry.class, () -> registry);
    context.register(Positions.class);
    start(FLEET + "worker.threads=2");
    new DelayQueueMetrics(queue).bindTo(registry);

    assertThat(context.getBean(WorkerLifecycle.class).isRunning()).isFalse();
    assertThat(registry.getMeters()).isEmpty();
    assertThat(log.linesAt(Level.INFO)).anyMatch(line -> line.contains("its queue is a mock"));
  }

  private void assertRuns(DelayQueue queue) {
    queue.add("a");
    awaitEmpty(queue);
    assertThat(queue.stats().dead()).isZero();
    assertThat(warnings()).isEmpty();
  }

  private void assertWarns(String... parts) {
    assertThat(warnings()).singleElement().asString().contains(parts);
  }

  private List<String> warnings() {
    return log.linesAt(Level.WARN).stream().filter(line -> line.contains("@QueueWorker")).toList();
  }
}
