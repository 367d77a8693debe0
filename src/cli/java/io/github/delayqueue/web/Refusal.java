package io.github.delayqueue.web;

/** Ends a request with a status and a sentence of plain text. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  final int status;

  Refusal(int status, String message) {
    super(message);
    this.status = status;
  }
}
