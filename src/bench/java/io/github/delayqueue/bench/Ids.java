package io.github.delayqueue.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.Item;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** The ids and the payload that every contender gets. */
final class Ids {
  static final int PAYLOAD_BYTES = 64;

  private Ids() {}

  /** Distinct ids of 15 bytes, in a seeded order, since sorted ones flatter a skip list. */
  static List<String> shuffled(int count) {
    List<String> ids = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      ids.add("vehicle" + (10_000_000 + i));
    }
    Collections.shuffle(ids, new Random(1));
    return ids;
  }

  static byte[] payload() {
    return "p".repeat(PAYLOAD_BYTES).getBytes(UTF_8);
  }

  /** Items that fall due one after another, a step apart. */
  static List<Item> spaced(List<String> ids, Instant first, Duration step) {
    return IntStream.range(0, ids.size())
        .mapToObj(i -> Item.of(ids.get(i)).at(first.plus(step.multipliedBy(i))))
        .toList();
  }

  /** Hands the ids over 1,000 at a time, in order, scored as the queue's default delay would. */
  static long inChunks(List<String> ids, ToLongFunction<Map<String, Double>> write) {
    long added = 0;
    for (int from = 0; from < ids.size(); from += 1000) {
      Double score = Clients.defaultScore();
      Map<String, Double> chunk = new LinkedHashMap<>(2048);
      ids.subList(from, Math.min(ids.size(), from + 1000)).forEach(id -> chunk.put(id, score));
      added += write.applyAsLong(chunk);
    }
    return added;
  }
}
