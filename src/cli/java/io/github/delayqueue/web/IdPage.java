package io.github.delayqueue.web;

import io.github.delayqueue.admin.Holder;
import io.github.delayqueue.admin.IdState;
import io.github.delayqueue.admin.Run;
import io.github.delayqueue.admin.StoredKind;
import io.github.delayqueue.admin.Words;
import io.github.delayqueue.internal.store.Addition;
import io.github.delayqueue.internal.store.Letter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a queue knows of one id.
 *
 * @param status null if the queue does not know the id
 * @param parts its attempt, its pending entry and its newest letters
 * @param allLetters null unless it has more letters than the page shows
 */
record IdPage(
    String id,
    @Nullable Status status,
    @Nullable Url runNow,
    @Nullable Url remove,
    @Nullable String rememberedVersion,
    List<Part> parts,
    @Nullable Url allLetters) {
  private static final int LETTERS = 10;
  private static final int RUN_CHARS = 50_000;
  private static final int LETTER_CHARS = 5_000;

  record Status(String word, String tone) {}

  /** Either a text or a time. */
  record Fact(String label, @Nullable String text, @Nullable Moment moment) {}

  record Part(
      String key,
      String heading,
      List<Fact> facts,
      Privacy.@Nullable Content content,
      Action.@Nullable ForLetters actions) {}

  static Page of(Visit visit) {
    visit.queue();
    Url url = visit.url.to("id", "queue", "id");
    byte[] id = url.id();
    IdPage page =
        visit.readQueue(
            IdPage.class,
            url,
            stored -> new Reader(stored.show(id), stored.kind(), url, visit.privacy).page());
    return new Page(page.status() == null ? 404 : 200, "id", page.id(), page, true);
  }

  private record Reader(IdState found, StoredKind kind, Url url, Privacy privacy) {
    IdPage page() {
      List<Part> parts = new ArrayList<>();
      Run attempt = found.attempt();
      Run pending = found.pending();
      if (found.hold() != null) {
        parts.add(heldPart(found.hold(), attempt));
      } else if (attempt != null) {
        parts.add(partOf("attempt", "Waiting attempt", usedBy(attempt), attempt));
      }
      if (pending != null) {
        String heading = attempt == null ? "Pending" : "Pending follow-up";
        parts.add(partOf("pending", heading, usedBy(pending), pending));
      }
      found.letters().stream().limit(LETTERS).map(this::partOf).forEach(parts::add);
      boolean canRun = pending != null || (attempt != null && found.hold() == null);
      return new IdPage(
          Texts.of(url.id()),
          found.state().map(Reader::statusOf).orElse(null),
          canRun ? Action.confirm("run", url) : null,
          pending != null || attempt != null ? Action.confirm("remove", url) : null,
          found.rememberedVersion() == null ? null : found.rememberedVersion().toString(),
          parts,
          found.letters().size() > LETTERS ? url.to("letters", "queue", "id") : null);
    }

    private static Status statusOf(String state) {
      return switch (state) {
        case "in-flight" -> new Status("In flight", "good");
        case "waiting" -> new Status("Waiting", "warn");
        case "pending" -> new Status("Pending", "adds");
        case "dead" -> new Status("Dead", "bad");
        default -> new Status("Done", "calm");
      };
    }

    private Part heldPart(IdState.Hold hold, @Nullable Run attempt) {
      Holder holder = hold.holder();
      List<Fact> facts = new ArrayList<>();
      facts.add(
          fact(
              "Attempt",
              attempt == null
                  ? "The id has been removed, and will not come back."
                  : Words.number(attempt.attempts() + 1L)));
      facts.add(
          fact("Held by", holder == null ? "a process that left no name" : holder.describe()));
      facts.add(fact("Held since", hold.since()));
      facts.add(
          hold.endsAt() == null
              ? fact("Lease ends", "It has ended.")
              : fact("Lease ends", hold.endsAt()));
      return attempt == null
          ? new Part("attempt", "In flight", facts, null, null)
          : partOf("attempt", "In flight", facts, attempt);
    }

    private static List<Fact> usedBy(Run run) {
      return List.of(fact("Attempts used", Words.number(run.attempts())));
    }

    private Part partOf(String key, String heading, List<Fact> first, Run run) {
      List<Fact> facts = new ArrayList<>(first);
      facts.add(fact("Due", run.dueAt()));
      if (run.firstDueAt() != null) {
        facts.add(fact("First due", run.firstDueAt()));
      }
      switch (run.mark()) {
        case NEXT -> facts.add(fact("Series", "This is the next run."));
        case REGULAR -> facts.add(fact("Series", "This is a regular run."));
        case EXTRA -> facts.add(fact("Series", "This is an extra run."));
        case NONE -> {}
      }
      addVersion(run.version(), facts);
      return new Part(key, heading, facts, privacy.content(kind, run.payload(), RUN_CHARS), null);
    }

    private Part partOf(Letter letter) {
      List<Fact> facts = new ArrayList<>();
      facts.add(fact("Error", privacy.error(letter.error())));
      facts.add(fact("Died", letter.diedAt()));
      facts.add(fact("Attempts used", Words.number(letter.attempts())));
      if (letter.resumesAt() != null) {
        facts.add(fact("Series", "The series has stopped. A redrive of this letter resumes it."));
      } else if (letter.isOfSeries()) {
        facts.add(fact("Series", "A redrive of this letter is an extra run."));
      }
      addVersion(letter.version(), facts);
      return new Part(
          Long.toString(letter.token()),
          "Dead letter",
          facts,
          privacy.content(kind, letter.payload(), LETTER_CHARS),
          Action.ForLetters.one(url, letter));
    }

    private static void addVersion(long version, List<Fact> facts) {
      if (version != Addition.NO_VERSION) {
        facts.add(fact("Version", Long.toString(version)));
      }
    }

    private static Fact fact(String label, String text) {
      return new Fact(label, text, null);
    }

    private Fact fact(String label, Instant time) {
      return new Fact(label, null, new Moment(time, found.now()));
    }
  }
}
