package io.github.delayqueue.cli;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.github.delayqueue.admin.Holder;
import io.github.delayqueue.admin.StoredKind;
import io.github.delayqueue.admin.Tally;
import io.github.delayqueue.admin.Words;
import io.github.delayqueue.internal.store.Addition;
import io.github.delayqueue.internal.store.CounterValue;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds one JSON object. A field without a value is left out. */
final class Json {
  private final JsonObject object = new JsonObject();

  Json with(String name, @Nullable Object value) {
    if (value != null) {
      object.add(name, elementOf(value));
    }
    return this;
  }

  /** Bytes that are not UTF-8 go into a field whose name ends in Base64. */
  Json withBytes(String name, byte @Nullable [] bytes) {
    if (bytes == null) {
      return this;
    }
    return Words.textOf(bytes)
        .map(text -> with(name, text))
        .orElseGet(() -> withBase64(name, bytes));
  }

  Json withBase64(String name, byte[] bytes) {
    return with(name + "Base64", Base64.getEncoder().encodeToString(bytes));
  }

  /** A flag that is not set is left out. */
  Json withFlag(String name, boolean isSet) {
    return with(name, isSet ? true : null);
  }

  Json withKind(StoredKind kind) {
    return with("kind", kind.code()).with("groupBy", kind.separator());
  }

  /** Takes what a queue of this kind stores as a payload. */
  Json withContent(StoredKind kind, byte @Nullable [] stored) {
    CounterValue content = kind.contentOf(stored);
    return withBytes("payload", content.payload())
        .with("increments", kind.hasCounters() ? content.increments().asMap() : null)
        .with("sequence", content.sequence() == 0 ? null : content.sequence());
  }

  Json withTally(Tally tally) {
    return with("added", tally.added()).with("merged", tally.merged()).with("stale", tally.stale());
  }

  Json withHolder(@Nullable Holder holder) {
    return holder == null ? this : with("host", holder.host()).with("pid", holder.pid());
  }

  Json withVersion(long version) {
    return with("version", version == Addition.NO_VERSION ? null : version);
  }

  @Override
  public String toString() {
    return object.toString();
  }

  private static JsonElement elementOf(Object value) {
    if (value instanceof Json json) {
      return json.object;
    } else if (value instanceof List<?> list) {
      JsonArray array = new JsonArray();
      list.forEach(element -> array.add(elementOf(element)));
      return array;
    } else if (value instanceof Map<?, ?> map) {
      Json json = new Json();
      map.forEach((name, field) -> json.with(String.valueOf(name), field));
      return json.object;
    } else if (value instanceof Number number) {
      return new JsonPrimitive(number);
    } else if (value instanceof Boolean flag) {
      return new JsonPrimitive(flag);
    }
    return new JsonPrimitive(value.toString());
  }
}
