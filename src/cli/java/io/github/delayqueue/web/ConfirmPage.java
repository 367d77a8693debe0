package io.github.delayqueue.web;

import io.github.delayqueue.web.LettersPage.Filter;
import io.github.delayqueue.web.Readings.Latest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The question before a change. Once it is complete it no longer refreshes, so that the reader
 * agrees to what they have read.
 *
 * @param change where the form goes, or null if there is nothing to agree to
 * @param step how far the letters have been counted, until they all are
 */
record ConfirmPage(
    Action action,
    String subject,
    List<Filter> filters,
    @Nullable Url change,
    Meter.@Nullable Step step) {

  static Page of(Visit visit) {
    if (!visit.settings.allowsChanges()) {
      return new Problem(
              "The dashboard is read-only", null, "Start it with --allow-changes to make changes.")
          .page(403);
    }
    Action action = Action.of(visit.url, visit.privacy);
    visit.queue();
    return new Page(200, "confirm", action.title() + "?", questionFor(action, visit), false);
  }

  private static ConfirmPage questionFor(Action action, Visit visit) {
    Url url = visit.url;
    Url change = url.to("change", "queue", "do", "id", "error", "group", "letter", "from");
    List<Filter> id = LettersPage.filtersOf(url.to("", "id"), null);
    return switch (url.text("do").orElseThrow()) {
      case "pause", "resume" -> new ConfirmPage(action, "this queue", List.of(), change, null);
      case "run", "remove" -> new ConfirmPage(action, "this id", id, change, null);
      default ->
          url.has("letter")
              ? new ConfirmPage(action, "1 dead letter", id, change, null)
              : afterCounting(action, change, visit);
    };
  }

  /** The change leaves out the letters that die after the count. */
  private static ConfirmPage afterCounting(Action action, Url change, Visit visit) {
    Url selection = LetterFilter.pageOf(change);
    Latest<LettersPage.Selection> latest = LettersPage.find(visit, selection);
    LettersPage.Selection found = latest.value();
    List<Filter> filters = LettersPage.filtersOf(selection, found);
    if (found == null || latest.step() != null) {
      return new ConfirmPage(action, "dead letters", filters, null, latest.step());
    }
    Url bounded = change.with("until", Long.toString(found.lastDiedAt().toEpochMilli()));
    return new ConfirmPage(
        action, found.amount(), filters, found.hasLetters() ? bounded : null, null);
  }
}
