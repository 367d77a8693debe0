package io.github.delayqueue.cli;

import io.github.delayqueue.DelayQueueException;
import io.github.delayqueue.admin.Failure;
import io.github.delayqueue.admin.Failure.Kind;
import io.github.delayqueue.internal.jedis.JedisErrors;
import java.io.UncheckedIOException;
import java.util.Objects;
import redis.clients.jedis.exceptions.JedisException;

/** What an exception means for the operator, and for a script. */
final class Errors {
  private Errors() {}

  static int exitCode(Failure failure) {
    return switch (failure.kind) {
      case FAILED -> 1;
      case BAD_INPUT -> 2;
      case NOT_FOUND -> 3;
      case NOT_CONFIRMED -> 4;
      case TRY_AGAIN -> 5;
    };
  }

  static Failure explain(Throwable error) {
    if (error instanceof Failure failure) {
      return failure;
    } else if (error instanceof DelayQueueException e) {
      return new Failure(e.isTransient() ? Kind.TRY_AGAIN : Kind.FAILED, messageOf(e));
    } else if (error instanceof JedisException e) {
      return ofRedis(e);
    } else if (error instanceof IllegalArgumentException
        || error instanceof UnsupportedOperationException) {
      return Failure.badInput(messageOf(error));
    } else if (error instanceof UncheckedIOException e) {
      return new Failure(
          Kind.FAILED,
          "Input or output failed: " + messageOf(Objects.requireNonNull(e.getCause())));
    } else if (error instanceof OutOfMemoryError) {
      return new Failure(Kind.FAILED, "The command needs more memory. Give java a larger -Xmx.");
    }
    return new Failure(Kind.FAILED, error.toString());
  }

  /** The exit code of bad input promises that nothing was changed. */
  static Failure explainAfterWrites(Throwable error) {
    Failure failure = explain(error);
    return failure.kind == Kind.TRY_AGAIN ? failure : new Failure(Kind.FAILED, messageOf(failure));
  }

  private static Failure ofRedis(JedisException error) {
    Failure failure = explain(JedisErrors.translate("The server", error));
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
