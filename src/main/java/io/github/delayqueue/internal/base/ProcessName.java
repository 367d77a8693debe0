package io.github.delayqueue.internal.base;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/** This process as {@code pid@host}, by which an operator finds the holder of a lease. */
public final class ProcessName {
  /**
   * The JDK also asks the name service, which can take seconds. The first claim waits this long.
   */
  private static final long LOOK_UP_MILLIS = 100;

  private static final AtomicReference<String> NAME = new AtomicReference<>(Host.nameOn("?"));

  static {
    Thread lookUp = Threads.daemon(new Thread(new Host(NAME)), "host-name");
    if (Threads.tryStart(lookUp)) {
      Threads.join(List.of(lookUp), Deadline.afterMillis(LOOK_UP_MILLIS));
    }
  }

  private ProcessName() {}

  public static String get() {
    return Objects.requireNonNull(NAME.get());
  }

  /** A class of its own, because a lambda could not run until the outer class is initialized. */
  private record Host(AtomicReference<String> name) implements Runnable {
    static String nameOn(String host) {
      return ProcessHandle.current().pid() + "@" + host;
    }

    @Override
    public void run() {
      try {
        name.set(nameOn(InetAddress.getLocalHost().getHostName()));
      } catch (UnknownHostException e) {
        // The message begins with the name that has no address.
        name.set(nameOn(String.valueOf(e.getMessage()).replaceFirst(":.*", "")));
      }
    }
  }
}
