package io.github.delayqueue.admin;

/** Ends a request with a message for the operator. */
public final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What the operator can do about it. */
  public enum Kind {
    FAILED,
    BAD_INPUT,
    NOT_FOUND,
    NOT_CONFIRMED,
    TRY_AGAIN
  }

  public final Kind kind;

  public Failure(Kind kind, String message) {
    super(message);
    this.kind = kind;
  }

  public static Failure badInput(String message) {
    return new Failure(Kind.BAD_INPUT, message);
  }

  public static Failure notFound(String message) {
    return new Failure(Kind.NOT_FOUND, message);
  }

  public Failure followedBy(String advice) {
    String message = String.valueOf(getMessage());
    return new Failure(kind, message + (message.endsWith(".") ? " " : ". ") + advice);
  }
}
