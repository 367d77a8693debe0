package io.github.delayqueue.spring;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A part of a stack trace, with the outermost call first. */
record CallPath(List<StackTraceElement> frames) {
  /** The calls inside a method, or the whole of a trace that does not reach that method. */
  static CallPath of(Throwable thrown, Class<?> type, String method) {
    List<StackTraceElement> frames = new ArrayList<>();
    for (StackTraceElement frame : thrown.getStackTrace()) {
      if (isIn(frame, type) && frame.getMethodName().equals(method)) {
        break;
      }
      frames.add(frame);
    }
    Collections.reverse(frames);
    return new CallPath(frames);
  }

  /** This path from its first frame that differs from the other's. */
  CallPath after(CallPath other) {
    int shared = 0;
    while (shared < Math.min(frames.size(), other.frames.size())
        && frames.get(shared).equals(other.frames.get(shared))) {
      shared++;
    }
    return new CallPath(frames.subList(shared, frames.size()));
  }

  boolean startsIn(Class<?> type) {
    return !frames.isEmpty() && isIn(frames.get(0), type);
  }

  boolean passes(Class<?> type) {
    return frames.stream().anyMatch(frame -> isIn(frame, type));
  }

  private static boolean isIn(StackTraceElement frame, Class<?> type) {
    return frame.getClassName().equals(type.getName());
  }
}
