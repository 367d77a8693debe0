package io.github.delayqueue.internal.base;

import java.util.Collection;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Names, makes and waits for the library's threads. */
public final class Threads {
  private static final AtomicInteger NUMBERS = new AtomicInteger();

  private Threads() {}

  public static String name(String role) {
    return "delay-queue-" + role + "-" + NUMBERS.incrementAndGet();
  }

  public static <T extends Thread> T daemon(T thread, String role) {
    thread.setName(name(role));
    thread.setDaemon(true);
    return thread;
  }

  /** Returns false if the system has no thread to give. */
  public static boolean tryStart(Thread thread) {
    try {
      thread.start();
      return true;
    } catch (OutOfMemoryError noMoreThreads) {
      return false;
    }
  }

  /** A thread in {@code System.exit} waits for the shutdown hooks, which may close the queue. */
  public static boolean isExiting(Thread thread) {
    return Stream.of(thread.getStackTrace())
        .anyMatch(
            frame ->
                frame.getClassName().equals(Runtime.class.getName())
                    && frame.getMethodName().equals("exit"));
  }

  public static void checkInterrupt() throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
  }

  /** Waits for the threads, but never for the caller's own. Keeps an interrupt for the caller. */
  public static void join(Collection<Thread> threads, Deadline deadline) {
    try {
      for (Thread thread : threads) {
        if (!thread.equals(Thread.currentThread())) {
          TimeUnit.NANOSECONDS.timedJoin(thread, deadline.remainingNanos());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
