package io.github.delayqueue.web;

import io.github.delayqueue.admin.Failure;
import org.jspecify.annotations.Nullable;

/** The page that stands in for one which cannot be shown. It turns into that one when it can. */
record Problem(String heading, @Nullable String detail, String advice) {
  static Page of(Failure failure) {
    String detail = failure.getMessage();
    Problem problem =
        switch (failure.kind) {
          case NOT_FOUND ->
              new Problem(
                  "No such queue",
                  detail,
                  "A queue exists from its first add, and this page will then show it. Check the name, the database in the URL, and --key-prefix.");
          case BAD_INPUT, NOT_CONFIRMED ->
              new Problem(
                  "This link does not work",
                  detail,
                  "It may have been cut off when it was copied.");
          case TRY_AGAIN ->
              new Problem(
                  "Redis is not answering",
                  detail,
                  "The dashboard keeps trying, and this page comes back by itself. Check that the server is running, and that the dashboard's machine can reach it.");
          case FAILED ->
              new Problem("This page cannot be read", detail, "The dashboard keeps trying.");
        };
    return problem.page(statusOf(failure));
  }

  static Page waiting() {
    return new Problem(
            "Reading from Redis", null, "The page appears as soon as Redis has answered.")
        .page(202);
  }

  static Page noSuchPage() {
    return new Problem("No such page", null, "The dashboard has no page at this URL.").page(404);
  }

  static int statusOf(Failure failure) {
    return switch (failure.kind) {
      case BAD_INPUT, NOT_CONFIRMED -> 400;
      case NOT_FOUND -> 404;
      case FAILED -> 500;
      case TRY_AGAIN -> 503;
    };
  }

  Page page(int status) {
    return new Page(status, "problem", heading, this, true);
  }
}
