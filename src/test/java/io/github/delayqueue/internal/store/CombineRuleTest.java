package io.github.delayqueue.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.delayqueue.DelayQueue;
import io.github.delayqueue.Item;
import io.github.delayqueue.Lease;
import io.github.delayqueue.Message;
import io.github.delayqueue.RepeatPolicy;
import io.github.delayqueue.internal.base.QueueKind;
import io.github.delayqueue.support.QueueCase;
import io.github.delayqueue.support.TestRedis;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.exceptions.JedisNoScriptException;
import redis.clients.jedis.providers.PooledConnectionProvider;

/** Changes the rule in combine.lua, and checks that no script has a rule of its own. */
class CombineRuleTest extends QueueCase {
  private static final String PAYLOAD_RULE = "return later.payload or earlier.payload";
  private static final String VERSION_RULE = "laterVersion < earlierVersion";
  private static final String SHORT_WAYS = "NEWER_ADD_REPLACES = true";
  private static final String NO_SHORT_WAYS = "NEWER_ADD_REPLACES = false";

  private static final Map<String, String> LONGER_WINS =
      Map.of(
          PAYLOAD_RULE,
          "return later.version == '' and #(payloadOf(earlier) or '') > #(payloadOf(later) or '')"
              + " and earlier.payload or later.payload or earlier.payload",
          SHORT_WAYS,
          NO_SHORT_WAYS);

  private static final List<String> IDS = anyIds(5);

  enum Meeting {
    SINGLE_ADDS,
    BULK_ADDS,
    ONE_BULK_ADD,
    ASYNC_ADDS,
    DEBOUNCED_ADDS,
    RETRY,
    RELEASE,
    EXPIRY,
    REDRIVE,
    LATEST
  }

  @ParameterizedTest
  @EnumSource
  void theLongerPayloadCanWin(Meeting meeting) throws Exception {
    UnifiedJedis client = clientWith(LONGER_WINS);
    assertThat(meet(client, meeting, items("longer"), items("new"))).containsOnly("longer");
    assertThat(meet(client, meeting, items("old"), items("longer"))).containsOnly("longer");
    assertThat(meet(client, meeting, items("longer"), items("new", 2))).containsOnly("new");
    assertThat(meet(client, meeting, items("longer", 1), items("new", 2))).containsOnly("new");
  }

  @ParameterizedTest
  @EnumSource
  void theFirstOfEqualVersionsCanWin(Meeting meeting) throws Exception {
    UnifiedJedis client = clientWith(Map.of(VERSION_RULE, "laterVersion <= earlierVersion"));
    assertThat(meet(client, meeting, items("old", 5), items("new", 5))).containsOnly("old");
    assertThat(meet(client, meeting, items("old", 5), items("new", 6))).containsOnly("new");
  }

  @ParameterizedTest
  @EnumSource
  void theLowerVersionCanWin(Meeting meeting) throws Exception {
    UnifiedJedis client =
        clientWith(
            Map.of(
                VERSION_RULE,
                "earlierVersion ~= '' and laterVersion > earlierVersion",
                SHORT_WAYS,
                NO_SHORT_WAYS));
    assertThat(meet(client, meeting, items("old", 5), items("new", 6))).containsOnly("old");
    assertThat(meet(client, meeting, items("old", 6), items("new", 5))).containsOnly("new");
  }

  @Test
  void thePayloadsOfACounterFollowTheSameRule() throws Exception {
    DelayQueue queue = open(DelayQueue.builder(clientWith(LONGER_WINS), name).counters());
    queue.add(item("a", "longer").increment("n", 1));
    queue.add(item("a", "new").increment("n", 2));
    Message both = queue.find("a").orElseThrow();
    assertThat(both.text()).isEqualTo("longer");
    assertThat(both.increments()).isEqualTo(Map.of("n", 3L));
  }

  /** Returns each id's payload after the two have met. */
  private List<String> meet(
      UnifiedJedis client, Meeting meeting, List<Item> earlier, List<Item> later) throws Exception {
    DelayQueue.Builder builder = DelayQueue.builder(client, name).delay(NOW).clock(testTime);
    if (meeting == Meeting.DEBOUNCED_ADDS) {
      builder.onRepeat(RepeatPolicy.restartDelay());
    }
    try (DelayQueue queue = builder.build()) {
      queue.addAll(
          meeting == Meeting.ONE_BULK_ADD
              ? Stream.concat(earlier.stream(), later.stream()).toList()
              : earlier);
      advance(MS);
      switch (meeting) {
        case ONE_BULK_ADD -> {}
        case SINGLE_ADDS -> later.forEach(queue::add);
        case BULK_ADDS, DEBOUNCED_ADDS -> queue.addAll(later);
        case ASYNC_ADDS -> later.stream().map(queue::addAsync).toList().forEach(add -> add.join());
        default -> meetAnAttempt(queue, meeting, later);
      }
      List<String> payloads =
          IDS.stream()
              .map(meeting == Meeting.LATEST ? queue::latest : queue::find)
              .map(message -> message.orElseThrow().text())
              .toList();
      queue.delete();
      return payloads;
    }
  }

  private void meetAnAttempt(DelayQueue queue, Meeting meeting, List<Item> later) throws Exception {
    Lease lease = claim(queue);
    if (meeting == Meeting.REDRIVE) {
      lease.fail(new IllegalStateException("the database is down"));
    }
    queue.addAll(later);
    switch (meeting) {
      case RETRY -> lease.retry(NOW);
      case RELEASE -> lease.release();
      case REDRIVE -> IDS.forEach(queue.deadLetters()::redrive);
      case EXPIRY -> {
        advance(LEASE.plus(SECOND));
        claim(queue).release();
      }
      default -> assertThat(meeting).isEqualTo(Meeting.LATEST);
    }
  }

  /** A client that sends each script as if combine.lua had these edits. */
  private UnifiedJedis clientWith(Map<String, String> edits) throws Exception {
    try (InputStream file = Script.class.getResourceAsStream("lua/shared/combine.lua")) {
      String rule = new String(file.readAllBytes(), UTF_8);
      edits.keySet().forEach(text -> assertThat(rule).containsOnlyOnce(text));
    }
    PooledConnectionProvider pool = new PooledConnectionProvider(TestRedis.shared().address());
    return closing(
        new UnifiedJedis(pool, (RedisProtocol) null) {
          @Override
          public Object evalsha(byte[] sha, List<byte[]> keys, List<byte[]> args) {
            throw new JedisNoScriptException("NOSCRIPT");
          }

          @Override
          public Object eval(byte[] script, List<byte[]> keys, List<byte[]> args) {
            String edited = linkAgain(new String(script, UTF_8), edits);
            return super.eval(edited.getBytes(UTF_8), keys, args);
          }
        });
  }

  private static String linkAgain(String linked, Map<String, String> edits) {
    for (QueueKind kind : QueueKind.values()) {
      for (Script script : Script.values()) {
        if (script.text().source(kind).equals(linked)) {
          String source = LuaFiles.join(script.name().toLowerCase(Locale.ROOT));
          for (Map.Entry<String, String> edit : edits.entrySet()) {
            source = source.replace(edit.getKey(), edit.getValue());
          }
          return Linker.link(source, kind).source();
        }
      }
    }
    throw new AssertionError("not a script of the library: " + linked);
  }

  private static List<Item> items(String payload) {
    return IDS.stream().map(id -> item(id, payload)).toList();
  }

  private static List<Item> items(String payload, long version) {
    return items(payload).stream().map(item -> item.withVersion(version)).toList();
  }
}
