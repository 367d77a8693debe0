package io.github.delayqueue.spring;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.support.CapturedLog;
import io.github.delayqueue.support.RedisProcess;
import io.github.delayqueue.support.TestRedis;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.UnifiedJedis;

/** The queues use the bean that Spring would inject. The shared server is always the right one. */
class ConnectionChoiceTest extends SpringCase {
  enum Trait {
    PRIMARY,
    FALLBACK,
    NOT_DEFAULT,
    NOT_AUTOWIRED
  }

  private final CapturedLog log = closing(new CapturedLog());
  private final RedisProcess wrong = closing(RedisProcess.start());

  @Test
  void aClientThatIsNoDefaultCandidateIsPassedOverAndNamed() {
    factory("main", TestRedis.shared().address());
    wrongClient(context, Trait.NOT_DEFAULT);
    assertWarnsOfTheFormerBean();
  }

  @Test
  void aClientThatIsNoAutowireCandidateIsPassedOverAndNamed() {
    factory("main", TestRedis.shared().address());
    wrongClient(context, Trait.NOT_AUTOWIRED);
    assertWarnsOfTheFormerBean();
  }

  @Test
  void aClientInTheParentThatIsNoDefaultCandidateIsPassedOverAndNamed() {
    factory("main", TestRedis.shared().address());
    inParent(parent -> wrongClient(parent, Trait.NOT_DEFAULT));
    assertWarnsOfTheFormerBean();
  }

  @Test
  void aPrimaryClientThatIsNoDefaultCandidateLosesToAPlainOne() {
    rightClient(context);
    wrongClient(context, Trait.PRIMARY, Trait.NOT_DEFAULT);
    assertWarnsOfTheFormerBean();
  }

  @Test
  void aPrimaryClientInTheParentWinsOverAPlainOne() {
    inParent(parent -> rightClient(parent, Trait.PRIMARY));
    wrongClient(context);
    assertWarnsOfTheFormerBean();
  }

  @Test
  void aFactoryThatIsNoDefaultCandidateLosesEvenToAFallback() {
    factory("main", TestRedis.shared().address(), Trait.FALLBACK);
    factory("cache", wrong.address(), Trait.NOT_DEFAULT);
    assertWarnsOfTheFormerBean();
  }

  @Test
  void aPrimaryClientWinsWithNoWarning() {
    wrongClient(context);
    rightClient(context, Trait.PRIMARY);
    assertThat(warningsOfAnAdd()).isEmpty();
  }

  @Test
  void aFallbackClientLosesWithNoWarning() {
    wrongClient(context, Trait.FALLBACK);
    rightClient(context);
    assertThat(warningsOfAnAdd()).isEmpty();
  }

  @Test
  void aClientBeanThatIsNullLeavesTheChoiceToTheFactory() {
    context.registerBean("cache", UnifiedJedis.class, () -> null);
    factory("main", TestRedis.shared().address());
    assertThat(warningsOfAnAdd()).isEmpty();
  }

  @Test
  void theOnlyRedisIsUsedWithAWarningThoughItIsNoDefaultCandidate() {
    rightClient(context, Trait.NOT_DEFAULT);
    assertThat(warningsOfAnAdd()).singleElement().asString().contains("'main'", "would not inject");
  }

  @Test
  void whereSpringCannotDecideTheChildsClientIsUsedWithAWarning() {
    inParent(parent -> wrongClient(parent));
    rightClient(context);
    assertThat(warningsOfAnAdd()).singleElement().asString().contains("'main'", "would not inject");
  }

  private void assertWarnsOfTheFormerBean() {
    assertThat(warningsOfAnAdd())
        .singleElement()
        .asString()
        .contains("uses the bean 'main'", "0.2.0 used the bean 'cache'", "upgrading.md");
  }

  private List<String> warningsOfAnAdd() {
    start(FLEET + "name=" + name);
    context.getBean(DelayQueue.class).add("a");
    assertThat(redis().zcard(name)).isEqualTo(1);
    return log.linesAt(Level.WARN).stream().filter(line -> line.contains("'fleet'")).toList();
  }

  private void inParent(Consumer<GenericApplicationContext> beans) {
    GenericApplicationContext parent = closing(new AnnotationConfigApplicationContext());
    beans.accept(parent);
    parent.refresh();
    context.setParent(parent);
  }

  private void rightClient(GenericApplicationContext owner, Trait... traits) {
    owner.registerBean("main", UnifiedJedis.class, () -> TestRedis.shared().client());
    apply(List.of(traits), (AbstractBeanDefinition) owner.getBeanDefinition("main"));
  }

  private void wrongClient(GenericApplicationContext owner, Trait... traits) {
    owner.registerBean("cache", UnifiedJedis.class, () -> wrong.client());
    apply(List.of(traits), (AbstractBeanDefinition) owner.getBeanDefinition("cache"));
  }

  private void factory(String bean, HostAndPort server, Trait... traits) {
    context.registerBean(
        bean,
        LettuceConnectionFactory.class,
        () -> new LettuceConnectionFactory(server.getHost(), server.getPort()));
    apply(List.of(traits), (AbstractBeanDefinition) context.getBeanDefinition(bean));
  }

  private static void apply(List<Trait> traits, AbstractBeanDefinition bean) {
    bean.setPrimary(traits.contains(Trait.PRIMARY));
    bean.setFallback(traits.contains(Trait.FALLBACK));
    bean.setDefaultCandidate(!traits.contains(Trait.NOT_DEFAULT));
    bean.setAutowireCandidate(!traits.contains(Trait.NOT_AUTOWIRED));
  }
}
