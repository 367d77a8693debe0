package io.github.delayqueue.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.temporal.ChronoUnit.MICROS;
import static java.util.stream.Collectors.joining;

import io.github.delayqueue.Item;
import io.github.delayqueue.Message;
import io.github.delayqueue.chaos.Counts.Cell;
import io.github.delayqueue.chaos.History.Add;
import io.github.delayqueue.chaos.History.Answer;
import io.github.delayqueue.chaos.History.Holder;
import io.github.delayqueue.chaos.History.Kind;
import io.github.delayqueue.chaos.History.Verb;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One thread's part of the history, as a file with one line per event: its name, its time, and what
 * else is known. Nothing is buffered, so a line survives kill -9.
 */
final class Journal {
  static final String SUFFIX = ".journal";

  enum Event {
    SENDING,
    ACKNOWLEDGED,
    INCREMENTING,
    INCREMENTED,
    COMMANDED,
    RECEIVED,
    REJECTED,
    STEP,
    COMMITTED,
    HANDLED,
    FAILED,
    SNOOZED,
    DIED,
    RETRIED
  }

  /** Unlike a channel, this stream outlives an interrupt. It stays open until the process ends. */
  private final OutputStream file;

  Journal(Path directory) {
    try {
      file = new FileOutputStream(Files.createTempFile(directory, "", SUFFIX).toFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static long now() {
    return MICROS.between(Instant.EPOCH, Instant.now());
  }

  void sending(long version, long due, Kind kind, Collection<String> ids) {
    write(Event.SENDING, " " + version + " " + due + " " + kind + words(ids));
  }

  void acknowledged(long version, Collection<String> ids) {
    write(Event.ACKNOWLEDGED, " " + version + words(ids));
  }

  /** Writes the items' sums, by id and name. */
  void increments(Event event, List<Item> items) {
    Map<Cell, Long> sums = new HashMap<>();
    for (Item item : items) {
      item.increments()
          .forEach((name, amount) -> sums.merge(new Cell(item.id(), name), amount, Long::sum));
    }
    List<String> words = new ArrayList<>();
    sums.forEach((cell, sum) -> words.add(cell.id() + " " + cell.name() + " " + sum));
    write(event, words(words));
  }

  /** This line is the commit. It has each id, its sequence, and its count of names and amounts. */
  void committed(List<Message> messages) {
    List<String> words = new ArrayList<>();
    for (Message message : messages) {
      Map<String, Long> increments = message.increments();
      words.add(message.id() + " " + message.sequence() + " " + increments.size());
      increments.forEach((name, amount) -> words.add(name + " " + amount));
    }
    write(Event.COMMITTED, words(words));
  }

  void commanded(Verb verb, String id, long sent, Answer answer) {
    write(Event.COMMANDED, " " + verb + " " + id + " " + sent + " " + answer);
  }

  void received(Holder holder, List<Message> messages) {
    String each = messages.stream().map(Journal::words).collect(joining());
    write(Event.RECEIVED, " " + holder + " " + messages.get(0).token() + each);
  }

  /** For an id that a typed worker has claimed, and will not pass to its handler. */
  void rejected(Holder holder, Message message) {
    write(Event.REJECTED, " " + holder + " " + message.token() + words(message));
  }

  /** For an event of the call that was received last. */
  void write(Event event) {
    write(event, "");
  }

  private static String words(Collection<String> ids) {
    return ids.stream().map(id -> " " + id).collect(joining());
  }

  private static String words(Message message) {
    long due = message.dueAt().toEpochMilli() * 1000;
    long firstDue =
        message.id().startsWith(Scheduler.JOB) ? message.firstDueAt().toEpochMilli() * 1000 : 0;
    String payload =
        message.hasPayload() ? message.text() : Add.payload(message.id(), Add.PLAIN_VERSION);
    return " "
        + message.id()
        + " "
        + payload
        + " "
        + due
        + " "
        + firstDue
        + " "
        + message.attempt();
  }

  private void write(Event event, String details) {
    try {
      file.write((event + " " + now() + details + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
