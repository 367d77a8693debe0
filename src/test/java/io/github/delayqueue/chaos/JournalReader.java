package io.github.delayqueue.chaos;

import static io.github.delayqueue.chaos.History.NEVER;

import io.github.delayqueue.chaos.Counts.Cell;
import io.github.delayqueue.chaos.Counts.Commit;
import io.github.delayqueue.chaos.History.Add;
import io.github.delayqueue.chaos.History.Answer;
import io.github.delayqueue.chaos.History.Call;
import io.github.delayqueue.chaos.History.Command;
import io.github.delayqueue.chaos.History.Delivery;
import io.github.delayqueue.chaos.History.Ending;
import io.github.delayqueue.chaos.History.Holder;
import io.github.delayqueue.chaos.History.Kind;
import io.github.delayqueue.chaos.History.Lease;
import io.github.delayqueue.chaos.History.Verb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Puts what one {@link Journal} holds into a history. */
final class JournalReader {
  private final Setup setup;
  private final History history;

  /** By payload, the adds that have no acknowledgement so far. */
  private final Map<String, Add> unanswered = new HashMap<>();

  /** The line that began the last call, and what is known of that call so far. */
  private List<String> received = List.of();

  private final List<Long> steps = new ArrayList<>();
  private long ended;
  private Ending ending = Ending.KILLED;
  private long previousEnd;

  private JournalReader(Setup setup, History history) {
    this.setup = setup;
    this.history = history;
  }

  /** Reads all journals in a directory, once their processes have ended. */
  static void readAll(Path directory, Setup setup, History into) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.filter(one -> one.toString().endsWith(Journal.SUFFIX)).toList()) {
        new JournalReader(setup, into).read(Files.readString(file));
      }
    }
  }

  private void read(String text) {
    // A kill can cut the last line short.
    text.substring(0, text.lastIndexOf('\n') + 1)
        .lines()
        .forEach(line -> readLine(List.of(line.split(" ", -1))));
    addCall();
    history.adds().addAll(unanswered.values());
  }

  private void readLine(List<String> words) {
    long time = number(words, 1);
    switch (Journal.Event.valueOf(words.get(0))) {
      case SENDING -> sending(words);
      case ACKNOWLEDGED -> acknowledged(words, time);
      case INCREMENTING -> addSums(words, history.counts().sent());
      case INCREMENTED -> addSums(words, history.counts().acknowledged());
      case COMMITTED -> committed(words, time);
      case COMMANDED -> commanded(words, time);
      case RECEIVED -> beginCall(words);
      case REJECTED -> rejected(words, time);
      case STEP -> steps.add(time);
      case HANDLED -> endCall(Ending.HANDLED, time);
      case FAILED -> endCall(Ending.FAILED, time);
      case SNOOZED -> endCall(Ending.SNOOZED, time);
      case DIED -> endCall(Ending.DIED, time);
      case RETRIED -> ending = Ending.RETRIED;
    }
  }

  private void sending(List<String> words) {
    Kind kind = Kind.valueOf(words.get(4));
    for (String id : words.subList(5, words.size())) {
      Add add = new Add(id, number(words, 2), number(words, 3), kind, NEVER);
      unanswered.put(add.payload(), add);
    }
  }

  private void acknowledged(List<String> words, long time) {
    for (String id : words.subList(3, words.size())) {
      Add sent = unanswered.remove(Add.payload(id, number(words, 2)));
      history.adds().add(new Add(sent.id(), sent.version(), sent.due(), sent.kind(), time));
    }
  }

  private static void addSums(List<String> words, Map<Cell, Long> sums) {
    for (int at = 2; at < words.size(); at += 3) {
      sums.merge(new Cell(words.get(at), words.get(at + 1)), number(words, at + 2), Long::sum);
    }
  }

  private void committed(List<String> words, long time) {
    Iterator<String> rest = words.listIterator(2);
    while (rest.hasNext()) {
      Commit commit = new Commit(time, rest.next(), Long.parseLong(rest.next()), new HashMap<>());
      for (int names = Integer.parseInt(rest.next()); names > 0; names--) {
        commit.increments().put(rest.next(), Long.parseLong(rest.next()));
      }
      history.counts().commits().add(commit);
    }
  }

  private void commanded(List<String> words, long time) {
    Verb verb = Verb.valueOf(words.get(2));
    Answer answer = Answer.valueOf(words.get(5));
    history.commands().add(new Command(verb, words.get(3), number(words, 4), time, answer));
  }

  private void beginCall(List<String> words) {
    addCall();
    received = words;
    steps.clear();
    previousEnd = ended;
    endCall(Ending.KILLED, NEVER);
  }

  private void endCall(Ending how, long time) {
    ending = how;
    ended = time;
  }

  private void addCall() {
    if (received.isEmpty()) {
      return;
    }
    Holder holder = Holder.valueOf(received.get(2));
    // A thread claims a batch only after its last handler has ended. Another may claim its task.
    long asked = holder.takesTasks() ? 0 : previousEnd;
    long began = number(received, 1);
    addDeliveries(
        received,
        new Call(leaseOf(received), holder, asked, began, ended, ending, List.copyOf(steps)));
  }

  private void rejected(List<String> words, long time) {
    Holder holder = Holder.valueOf(words.get(2));
    addDeliveries(words, new Call(leaseOf(words), holder, 0, time, time, Ending.DIED, List.of()));
  }

  private Lease leaseOf(List<String> words) {
    boolean isJob = Holder.valueOf(words.get(2)) == Holder.JOB_WORKER;
    return new Lease(setup.shardOf(words.get(4)) + (isJob ? setup.shards : 0), number(words, 3));
  }

  private void addDeliveries(List<String> words, Call call) {
    for (int at = 4; at < words.size(); at += 5) {
      int attempt = Integer.parseInt(words.get(at + 4));
      long due = number(words, at + 2);
      long firstDue = number(words, at + 3);
      history
          .deliveries()
          .add(new Delivery(words.get(at), words.get(at + 1), due, firstDue, attempt, call));
    }
  }

  private static long number(List<String> words, int index) {
    return Long.parseLong(words.get(index));
  }
}
