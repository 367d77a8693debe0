package io.github.delayqueue.web;

import io.github.delayqueue.admin.Failure;
import io.github.delayqueue.admin.Ids;
import io.github.delayqueue.admin.StoredQueue;
import io.github.delayqueue.admin.Taken;
import io.github.delayqueue.admin.Words;
import io.github.delayqueue.internal.store.Letter;
import io.github.delayqueue.internal.store.ZSetStore.LetterAction;
import java.util.function.Function;

/**
 * A change that a URL describes. Its parameter {@code do} names the change, and the others name
 * what it acts on. The question and the change itself have the same parameters.
 *
 * @param title what it is called on its button
 * @param effect what it will do
 * @param back the page to which the reader returns
 * @param work makes the change, and says what it has done
 */
record Action(
    String title, String effect, boolean destroys, Url back, Function<StoredQueue, String> work) {

  /** The links to the two questions about some letters. */
  record ForLetters(Url redrive, Url purge) {
    static ForLetters all(Url selection) {
      return new ForLetters(confirm("redrive", selection), confirm("purge", selection));
    }

    /** The reader returns to the page that has the link. */
    static ForLetters one(Url page, Letter letter) {
      return all(
          page.withBytes("id", letter.id())
              .with("letter", Long.toString(letter.token()))
              .with("from", page.page()));
    }
  }

  /** The link to the question that comes before a change. */
  static Url confirm(String name, Url subject) {
    return new Url("confirm", subject.parameters()).with("do", name);
  }

  static Action of(Url url, Privacy privacy) {
    return switch (url.text("do").orElse("")) {
      case "pause" -> pause(url);
      case "resume" -> resume(url);
      case "run" -> runNow(url, url.id());
      case "remove" -> remove(url, url.id());
      case "redrive" ->
          new Action(
              "Redrive",
              "The id of each letter becomes due now, and the letter is deleted.",
              false,
              backFromLetters(url),
              take(LetterAction.REDRIVE, "Redrove ", url, privacy));
      case "purge" ->
          new Action(
              "Purge",
              "Each letter is deleted with its payload. This cannot be undone.",
              true,
              backFromLetters(url),
              take(LetterAction.PURGE, "Purged ", url, privacy));
      default -> throw Url.wrong("do");
    };
  }

  private static Action pause(Url url) {
    return new Action(
        "Pause",
        "No process gets ids from this queue until it is resumed. Adds go on, and running handlers finish.",
        false,
        url.to("queue", "queue"),
        queue -> {
          queue.api().pause();
          return "Paused the queue.";
        });
  }

  private static Action resume(Url url) {
    return new Action(
        "Resume",
        "Consumers get ids from this queue again, starting with those that fell due during the pause.",
        false,
        url.to("queue", "queue"),
        queue -> {
          queue.api().resume();
          return "Resumed the queue.";
        });
  }

  private static Action runNow(Url url, byte[] id) {
    return new Action(
        "Run",
        "The id becomes due at once, even during a backoff. A series gets an extra run, and keeps its next one.",
        false,
        url.to("id", "queue", "id"),
        queue -> {
          if (!new Ids(queue).runNow(id)) {
            throw Failure.notFound("Nothing was changed: the id is running already, or has gone.");
          }
          return "Made the id due now.";
        });
  }

  private static Action remove(Url url, byte[] id) {
    return new Action(
        "Remove",
        "The id leaves the queue with its payload, and its series ends. If it is in flight, it stays with its holder and does not come back. This cannot be undone.",
        true,
        url.to("id", "queue", "id"),
        queue -> {
          if (!new Ids(queue).remove(id)) {
            throw Failure.notFound("Nothing was changed: the id is neither pending nor in flight.");
          }
          return "Removed the id.";
        });
  }

  private static Url backFromLetters(Url url) {
    if (url.has("from", "id")) {
      return url.to("id", "queue", "id");
    }
    Url list = LetterFilter.pageOf(url);
    return url.has("letter") ? list.with("id", null) : list;
  }

  private static Function<StoredQueue, String> take(
      LetterAction action, String verb, Url url, Privacy privacy) {
    return queue -> {
      Taken taken = LetterFilter.select(queue, url, privacy).take(action);
      String done = verb + Words.count(taken.letters(), "dead letter") + ".";
      return taken.kept() == 0 ? done : done + " " + taken.whyKept(queue.kind());
    };
  }
}
