package io.github.delayqueue.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.temporal.ChronoUnit.MICROS;
import static java.util.stream.Collectors.joining;

import io.github.delayqueue.Message;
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
import java.util.Collection;
import java.util.List;

/**
 * One thread's part of the history, as a file with one line per event: its name, its time, and what
 * else is known. Nothing is buffered, so a line survives kill -9.
 */
final class Journal {
  static final String SUFFIX = ".journal";

  enum Event {
    SENDING,
    ACKNOWLEDGED,
    COMMANDED,
    RECEIVED,
    STEP,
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

  void commanded(Verb verb, String id, long sent, Answer answer) {
    write(Event.COMMANDED, " " + verb + " " + id + " " + sent + " " + answer);
  }

  void received(Holder holder, List<Message> messages) {
    String each = messages.stream().map(Journal::words).collect(joining());
    write(Event.RECEIVED, " " + holder + " " + messages.get(0).token() + each);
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
