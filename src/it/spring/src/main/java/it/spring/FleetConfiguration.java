package it.spring;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Worker;
import io.github.delayqueue.micrometer.DelayQueueMetrics;
import java.net.URI;
import java.time.Duration;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.UnifiedJedis;

@Configuration
class FleetConfiguration {
  @Bean
  UnifiedJedis redis(@Value("${fleet.redis-url}") URI url) {
    return RedisClient.create(url);
  }

  @Bean
  DelayQueue fleet(UnifiedJedis redis, @Value("${fleet.delay:5m}") Duration delay) {
    return DelayQueue.builder(redis, "fleet").delay(delay).build();
  }

  @Bean
  Worker fleetWorker(DelayQueue fleet, PositionStore positions) {
    return fleet.worker(positions::write).threads(2).start();
  }

  @Bean
  DelayQueueMetrics fleetMetrics(DelayQueue fleet) {
    return new DelayQueueMetrics(fleet);
  }
}
