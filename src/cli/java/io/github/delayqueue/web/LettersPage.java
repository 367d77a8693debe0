package io.github.delayqueue.web;

import io.github.delayqueue.admin.Commonest;
import io.github.delayqueue.admin.LetterSummary;
import io.github.delayqueue.admin.StoredQueue;
import io.github.delayqueue.admin.Words;
import io.github.delayqueue.internal.store.Letter;
import io.github.delayqueue.internal.store.Position;
import io.github.delayqueue.web.Readings.Latest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A queue's dead letters, or those of one error, group or id. */
record LettersPage(List<Filter> filters, Latest<Selection> found, Moment countedAt) {
  private static final int COUNT_ROWS = 20;

  /** One condition of the selection, and the page without it. */
  record Filter(String label, String text, Url without) {}

  /** What the selection holds. */
  record Selection(
      long total,
      Instant lastDiedAt,
      List<Breakdown> breakdowns,
      List<Row> rows,
      Pager pager,
      Action.ForLetters all,
      @Nullable String error) {
    boolean hasLetters() {
      return total > 0;
    }

    String amount() {
      return Words.count(total, "dead letter");
    }
  }

  /** The commonest errors or groups, and how many letters have another, if any do. */
  record Breakdown(String subject, List<Count> counts, boolean isExact, @Nullable Long others) {}

  record Count(String text, Url url, long letters, int percent, Moment last) {}

  record Row(
      String id, Url url, Moment died, int attempts, String error, Action.ForLetters actions) {}

  static Page of(Visit visit) {
    visit.queue();
    Url url = LetterFilter.pageOf(visit.url);
    Latest<Selection> found =
        find(visit, url.with("before", visit.url.text("before").orElse(null)));
    return Page.of(
        "letters",
        "Dead letters",
        new LettersPage(
            filtersOf(url, found.value()), found, new Moment(found.readAt(), Instant.now())));
  }

  static Latest<Selection> find(Visit visit, Url url) {
    Position before = url.position("before");
    return visit.countQueue(
        Selection.class, url, stored -> read(stored, url, before, visit.privacy));
  }

  /** The URL has only the key of an error, so its text is known once a letter has been found. */
  static List<Filter> filtersOf(Url url, @Nullable Selection found) {
    List<Filter> filters = new ArrayList<>();
    if (url.has("error")) {
      String error = found == null || found.error() == null ? "one error" : found.error();
      filters.add(new Filter("Error", error, url.with("error", null)));
    }
    url.bytes("group")
        .ifPresent(
            name -> filters.add(new Filter("Group", Texts.of(name), url.with("group", null))));
    url.bytes("id")
        .ifPresent(id -> filters.add(new Filter("Id", Texts.of(id), url.with("id", null))));
    return filters;
  }

  private static Selection read(
      StoredQueue queue, Url url, @Nullable Position before, Privacy privacy) {
    LetterSummary summary =
        LetterSummary.of(
            LetterFilter.select(queue, url, privacy), privacy::error, before, Page.ROWS);
    Reader reader = new Reader(LetterFilter.pageOf(url), summary, queue.overview().now(), privacy);
    List<Breakdown> breakdowns = new ArrayList<>();
    if (!url.has("error")) {
      breakdowns.add(reader.breakdown("error", summary.errors(), LetterFilter::keyOf));
    }
    if (queue.kind().hasGroups() && !url.has("group")) {
      breakdowns.add(reader.breakdown("group", summary.groups(), name -> name));
    }
    return new Selection(
        summary.total(),
        summary.lastDiedAt(),
        breakdowns,
        summary.page().stream().map(reader::rowOf).toList(),
        Pager.of(url, "before", summary.next() == null ? null : summary.next().cursor()),
        Action.ForLetters.all(reader.url()),
        summary.errors().first(1).stream().map(Commonest.Count::text).findAny().orElse(null));
  }

  private record Reader(Url url, LetterSummary summary, Instant now, Privacy privacy) {
    Breakdown breakdown(String parameter, Commonest commonest, UnaryOperator<String> valueOf) {
      List<Count> counts =
          commonest.first(COUNT_ROWS).stream()
              .map(
                  one ->
                      new Count(
                          Words.shorten(Texts.of(one.text()), 300),
                          url.with(parameter, valueOf.apply(one.text())),
                          one.count(),
                          (int) Math.ceil(100.0 * one.count() / summary.total()),
                          new Moment(one.last(), now)))
              .toList();
      long others = summary.total() - counts.stream().mapToLong(Count::letters).sum();
      return new Breakdown(parameter, counts, commonest.isExact(), others == 0 ? null : others);
    }

    Row rowOf(Letter letter) {
      return new Row(
          Texts.of(letter.id()),
          url.to("id", "queue").withBytes("id", letter.id()),
          new Moment(letter.diedAt(), now),
          letter.attempts(),
          Words.shorten(privacy.error(letter.error()), 160),
          Action.ForLetters.one(url, letter));
    }
  }
}
