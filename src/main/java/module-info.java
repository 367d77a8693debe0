/** A distributed, de-duplicating delay queue on Redis. */
// Jedis, Micrometer, Spring and Lettuce have no descriptors of their own.
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"})
module io.github.delayqueue {
  requires transitive redis.clients.jedis;
  requires org.apache.commons.pool2;
  requires org.slf4j;
  requires static com.fasterxml.jackson.databind;
  requires static tools.jackson.databind;
  requires static micrometer.core;
  requires static micrometer.observation;
  requires static org.jspecify;
  requires static spring.aop;
  requires static spring.beans;
  requires static spring.boot;
  requires static spring.boot.actuator;
  requires static spring.boot.autoconfigure;
  requires static spring.boot.health;
  requires static spring.context;
  requires static spring.core;
  requires static spring.data.redis;
  requires static spring.tx;
  requires static lettuce.core;
  requires static io.netty.handler;

  exports io.github.delayqueue;
  exports io.github.delayqueue.micrometer;
  exports io.github.delayqueue.spring;

  // Spring makes the beans and binds the properties by reflection.
  opens io.github.delayqueue.spring;
}
