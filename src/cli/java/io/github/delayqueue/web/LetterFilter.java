package io.github.delayqueue.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.admin.LetterSelection;
import io.github.delayqueue.admin.StoredQueue;
import io.github.delayqueue.internal.store.Letter;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * The dead letters that a URL selects, by these parameters:
 *
 * <ul>
 *   <li>{@code error}: the key of one error, which is short and gives no message away
 *   <li>{@code group} and {@code id}
 *   <li>{@code letter}: the token of one letter of that id
 *   <li>{@code until}: the latest time of death, in epoch milliseconds
 * </ul>
 */
final class LetterFilter {
  private LetterFilter() {}

  /** The page that lists the letters which the URL selects. */
  static Url pageOf(Url url) {
    return url.to("letters", "queue", "error", "group", "id");
  }

  static String keyOf(String shownError) {
    return UUID.nameUUIDFromBytes(shownError.getBytes(UTF_8)).toString().replace("-", "");
  }

  static LetterSelection select(StoredQueue queue, Url url, Privacy privacy) {
    Predicate<Letter> condition = letter -> true;
    String error = url.text("error").orElse(null);
    if (error != null) {
      condition = letter -> keyOf(privacy.error(letter.error())).equals(error);
    }
    if (url.has("letter")) {
      long token = url.number("letter");
      condition = condition.and(letter -> letter.token() == token);
    }
    if (url.has("until")) {
      long until = url.number("until");
      condition = condition.and(letter -> letter.diedAt().toEpochMilli() <= until);
    }
    return new LetterSelection(
        queue,
        url.has("id") ? List.of(url.id()) : List.of(),
        null,
        url.text("group").orElse(null),
        condition);
  }
}
