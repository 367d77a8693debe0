package io.github.delayqueue.internal.base;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Describes an error and its causes for a dead letter. It survives any method of the error. */
public final class ErrorText {
  private static final int MAX_CHARS = 1000;
  private static final int MAX_CAUSES = 200;
  private static final int LEAST_MESSAGE_CHARS = 20;
  private static final String SEPARATOR = "; caused by ";

  /** One error of the chain, and how much of its text must stay. */
  private record Cause(String text, int leastChars) {}

  private ErrorText() {}

  /**
   * Joins the errors and their causes in one chain. They share the room equally. Only a very long
   * chain loses some, from its middle.
   */
  public static String of(@Nullable Throwable... errors) {
    List<Cause> causes = new ArrayList<>();
    for (Throwable error : errors) {
      chainOf(error).forEach(cause -> causes.add(causeOf(cause)));
    }
    while (causes.size() > 1 && join(causes, 0).length() > MAX_CHARS) {
      causes.remove((causes.size() - 1) / 2);
    }
    int fits = 0;
    for (int step = Integer.highestOneBit(MAX_CHARS); step > 0; step /= 2) {
      fits += join(causes, fits + step).length() <= MAX_CHARS ? step : 0;
    }
    return cut(join(causes, fits), MAX_CHARS);
  }

  /** The error and its causes, each once. */
  public static List<Throwable> chainOf(@Nullable Throwable error) {
    List<Throwable> chain = new ArrayList<>();
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    try {
      for (Throwable t = error;
          t != null && chain.size() < MAX_CAUSES && seen.add(t);
          t = t.getCause()) {
        chain.add(t);
      }
    } catch (Throwable brokenGetCause) {
      // The chain ends here.
    }
    return chain;
  }

  private static Cause causeOf(Throwable error) {
    String name = error.getClass().getName();
    try {
      return new Cause(cut(error.toString(), MAX_CHARS), name.length() + 2 + LEAST_MESSAGE_CHARS);
    } catch (Throwable brokenToString) {
      return new Cause(name, name.length());
    }
  }

  private static String join(List<Cause> causes, int moreChars) {
    StringJoiner text = new StringJoiner(SEPARATOR);
    causes.forEach(cause -> text.add(cut(cause.text, cause.leastChars + moreChars)));
    return text.toString();
  }

  private static String cut(String text, int chars) {
    if (text.length() <= chars) {
      return text;
    }
    return text.substring(0, Character.isHighSurrogate(text.charAt(chars - 1)) ? chars - 1 : chars);
  }
}
