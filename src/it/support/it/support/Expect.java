package it.support;

import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** Assertions for projects that have no test library on their class path. */
public final class Expect {
  private Expect() {}

  public static void equal(Object expected, Object actual, String what) {
    if (!expected.equals(actual)) {
      throw new AssertionError(what + ": expected " + expected + ", but got " + actual);
    }
  }

  public static void eventually(String what, Callable<Boolean> reached) throws Exception {
    long start = System.nanoTime();
    while (!reached.call()) {
      if (System.nanoTime() - start > TimeUnit.SECONDS.toNanos(60)) {
        throw new AssertionError("Not within a minute: " + what);
      }
      Thread.sleep(10);
    }
  }
}
