package io.github.delayqueue.cli;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.internal.jedis.JedisErrors;
import java.io.UncheckedIOException;
import java.util.Objects;
import redis.clients.jedis.exceptions.JedisException;

/** Ends a command with a message for the operator and an exit code. */
final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The exit codes, which scripts depend on. */
  enum Kind {
    FAILED(1),
    BAD_INPUT(2),
    NOT_FOUND(3),
    NOT_CONFIRMED(4),
    TRY_AGAIN(5);

    final int exitCode;

    Kind(int exitCode) {
      this.exitCode = exitCode;
    }
  }

  final Kind kind;

  Failure(Kind kind, String message) {
    super(message);
    this.kind = kind;
  }

  static Failure badInput(String message) {
    return new Failure(Kind.BAD_INPUT, message);
  }

  static Failure notFound(String message) {
    return new Failure(Kind.NOT_FOUND, message);
  }

  /** Says what any exception means for the operator. */
  static Failure of(Throwable error) {
    if (error instanceof Failure failure) {
      return failure;
    } else if (error instanceof DelayQueueException e) {
      return new Failure(e.isTransient() ? Kind.TRY_AGAIN : Kind.FAILED, messageOf(e));
    } else if (error instanceof JedisException e) {
      return ofRedis(e);
    } else if (error instanceof IllegalArgumentException) {
      return badInput(messageOf(error));
    } else if (error instanceof UncheckedIOException e) {
      return new Failure(
          Kind.FAILED,
          "Input or output failed: " + messageOf(Objects.requireNonNull(e.getCause())));
    } else if (error instanceof OutOfMemoryError) {
      return new Failure(Kind.FAILED, "The command needs more memory. Give java a larger -Xmx.");
    }
    return new Failure(Kind.FAILED, error.toString());
  }

  Failure followedBy(String advice) {
    String message = messageOf(this);
    return new Failure(kind, message + (message.endsWith(".") ? " " : ". ") + advice);
  }

  private static Failure ofRedis(JedisException error) {
    Failure failure = of(JedisErrors.translate("The server", error));
    String message = messageOf(failure).replaceFirst("^The server: ", "");
    if (message.matches("(?s).*(NOAUTH|WRONGPASS).*")) {
      return new Failure(Kind.FAILED, message)
          .followedBy("Give the password in DELAY_QUEUE_PASSWORD or in the URL.");
    } else if (message.matches("(?s).*No (subject alternative|name matching).*")) {
      return new Failure(failure.kind, message)
          .followedBy("If the certificate is for another name, give that with --tls-host.");
    }
    return new Failure(failure.kind, message);
  }

  private static String messageOf(Throwable error) {
    return String.valueOf(error.getMessage());
  }
}
