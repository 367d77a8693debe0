package io.github.delayqueue.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.time.temporal.ChronoUnit.MICROS;
import static java.util.stream.Collectors.joining;

import io.github.delayqueue.Batch;
import io.github.delayqueue.Message;
import io.github.delayqueue.chaos.History.Add;
import io.github.delayqueue.chaos.History.Claim;
import io.github.delayqueue.chaos.History.Delivery;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One thread's part of the history, as a file in which lines alternate: a step that begins, then
 * how it ended. Nothing is buffered, so a line survives kill -9.
 */
final class Journal {
  private static final String ADDS = "adds";
  private static final String CLAIMS = "claims";

  private final Path file;

  private Journal(Path directory, String kind) {
    try {
      file = Files.createTempFile(directory, "", "." + kind);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Journal ofAdds(Path directory) {
    return new Journal(directory, ADDS);
  }

  static Journal ofClaims(Path directory) {
    return new Journal(directory, CLAIMS);
  }

  static long now() {
    return MICROS.between(Instant.EPOCH, Instant.now());
  }

  void sending(long version, long due, Collection<String> ids) {
    write(version + " " + due + " " + String.join(" ", ids));
  }

  void acknowledged(Collection<String> ids) {
    write(String.join(" ", ids));
  }

  void received(Batch batch) {
    long token = batch.messages().get(0).token();
    write(now() + " " + token + batch.messages().stream().map(Journal::words).collect(joining()));
  }

  void ended(boolean handled) {
    write(now() + " " + handled);
  }

  private static String words(Message message) {
    long due = message.dueAt().toEpochMilli() * 1000;
    return " " + message.id() + " " + message.text() + " " + due + " " + message.attempt();
  }

  private void write(String line) {
    try {
      Files.write(file, (line + "\n").getBytes(UTF_8), APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads all journals in a directory, once their processes have ended. */
  static History read(Path directory, List<Long> crashes) throws IOException {
    History history = new History(new ArrayList<>(), new ArrayList<>(), crashes);
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.toList()) {
        String text = Files.readString(file);
        // A kill can cut the last line short.
        List<String> lines = text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
        if (file.toString().endsWith(ADDS)) {
          readAdds(lines, history.adds());
        } else {
          readClaims(lines, history.deliveries());
        }
      }
    }
    return history;
  }

  private static void readAdds(List<String> lines, List<Add> adds) {
    for (int i = 0; i < lines.size(); i += 2) {
      List<String> sent = split(lines.get(i));
      Set<String> acknowledged = Set.copyOf(split(i + 1 < lines.size() ? lines.get(i + 1) : ""));
      for (String id : sent.subList(2, sent.size())) {
        adds.add(new Add(id, number(sent, 0), number(sent, 1), acknowledged.contains(id)));
      }
    }
  }

  private static void readClaims(List<String> lines, List<Delivery> deliveries) {
    // A worker's thread claims only after its last handler has ended.
    long asked = 0;
    for (int i = 0; i < lines.size(); i += 2) {
      List<String> batch = split(lines.get(i));
      List<String> end = split(i + 1 < lines.size() ? lines.get(i + 1) : History.NEVER + " false");
      boolean handled = Boolean.parseBoolean(end.get(1));
      Claim claim = new Claim(number(batch, 1), asked, number(batch, 0), number(end, 0), handled);
      for (int at = 2; at < batch.size(); at += 4) {
        int attempt = Integer.parseInt(batch.get(at + 3));
        deliveries.add(
            new Delivery(batch.get(at), batch.get(at + 1), number(batch, at + 2), attempt, claim));
      }
      asked = claim.ended();
    }
  }

  private static List<String> split(String line) {
    return List.of(line.split(" ", -1));
  }

  private static long number(List<String> words, int index) {
    return Long.parseLong(words.get(index));
  }
}
