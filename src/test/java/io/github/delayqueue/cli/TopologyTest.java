package io.github.delayqueue.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.support.ClusterCase;
import io.github.delayqueue.support.RedisCluster;
import io.github.delayqueue.support.SentinelGroup;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The tool on Cluster and behind Sentinel. */
class TopologyTest extends ClusterCase {
  private Tool tool() {
    // Any node will do, a replica too.
    RedisCluster cluster = RedisCluster.shared();
    return Tool.at(cluster.replicaOf(cluster.primaries().get(0)).address());
  }

  @Test
  void queuesFindsTheQueuesOfEveryNode() {
    List<String> names = IntStream.range(0, 20).mapToObj(i -> name + "-" + (10 + i)).toList();
    names.forEach(
        one ->
            open(DelayQueue.builder(redis(), one).shards(one.endsWith("0") ? SHARDS : 1)).add("a"));
    assertThat(Tool.column(tool().json("queues"), "queues", "queue"))
        .filteredOn(one -> one.startsWith(name))
        .isEqualTo(names);
  }

  @Test
  void statusAddsUpTheShards() {
    open(on(redis(), SHARDS)).addBatch(anyIds(600));
    JsonObject status = tool().json("status", name);
    assertThat(Tool.values(status, "shards", "pending", "due")).containsExactly("6", "600", "600");
    assertThat(Tool.column(status, "reasons", "code")).containsExactly("no-consumer");
  }

  @Test
  void moveCrossesNodes() throws Exception {
    DelayQueue from = open(on(redis(), SHARDS).rememberVersions(HOUR));
    ToolCase.kill(from, item("dead", "x"), "bad");
    from.add(Item.of("done").withVersion(2));
    drain(from);
    from.addBatch(anyIds(600));
    tool().out("move", name, name + "2", "--shards", "4", "-y");

    DelayQueue to = open(DelayQueue.builder(redis(), name + "2").shards(4).rememberVersions(HOUR));
    assertThat(to.add(Item.of("done").withVersion(1))).isFalse();
    tool().out("redrive", name + "2", "--error", "bad", "-y");
    assertThat(drainIds(to)).hasSize(601).contains("dead");
  }

  @Test
  void sentinelLeadsToThePrimary() {
    SentinelGroup group = SentinelGroup.shared();
    DelayQueue queue = open(DelayQueue.builder(closing(group.client()), name));
    queue.resume();
    Tool tool = Tool.at(group.sentinels().get(0).address());
    tool.run("queues").failsWith(2, "--sentinel");
    tool.run("queues", "--sentinel", "other").failsWith(1, "other");
    tool.out("add", name, "a", "--sentinel", SentinelGroup.NAME);
    assertThat(tool.out("queues", "--sentinel", SentinelGroup.NAME)).contains(name);
    assertThat(
            Tool.at(
                    "redis-sentinel://"
                        + group.sentinels().get(0).address()
                        + "#"
                        + SentinelGroup.NAME)
                .out("queues"))
        .contains(name);
    assertThat(drainIds(queue)).containsExactly("a");
  }
}
