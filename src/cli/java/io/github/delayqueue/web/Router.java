package io.github.delayqueue.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import io.github.delayqueue.admin.Failure;
import io.github.delayqueue.internal.base.Deadline;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Answers each request with a page, a file, a redirect or a refusal. */
final class Router implements HttpHandler {
  private static final Map<String, String> FILE_TYPES =
      Map.of("style.css", "text/css", "live.js", "text/javascript", "icon.svg", "image/svg+xml");

  private record Response(int status, String type, String body) {}

  private final DashboardSettings settings;
  private final Source source;
  private final String server;
  private final Readings readings;
  private final Changes changes;
  private final Templates templates = new Templates();

  Router(DashboardSettings settings, Source source, Readings readings, Changes changes) {
    this.settings = settings;
    this.source = source;
    this.readings = readings;
    this.changes = changes;
    server = source.server();
  }

  /** Reads the first page once, so that its first reader waits for no scan of all keys. */
  void prepare() {
    Deadline deadline = Deadline.afterMillis(3000);
    Visit visit;
    do {
      visit = new Visit(Url.HOME, settings, readings);
      show(visit);
    } while (visit.isIncomplete() && !deadline.passed() && !Thread.currentThread().isInterrupted());
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    Response response;
    try {
      new Guard(settings).check(exchange);
      response = route(exchange);
    } catch (Refusal e) {
      response = new Response(e.status, "text/plain", e.getMessage() + "\n");
    } catch (RuntimeException e) {
      Failure failure = source.explain(e);
      response = new Response(Problem.statusOf(failure), "text/plain", failure.getMessage() + "\n");
    }
    try (exchange) {
      send(response, exchange);
    }
  }

  private Response route(HttpExchange exchange) {
    String path = Objects.requireNonNullElse(exchange.getRequestURI().getRawPath(), "");
    String base = settings.basePath();
    if (!(path + "/").startsWith(base)) {
      throw new Refusal(404, "The dashboard is under " + base);
    } else if (!path.startsWith(base)) {
      return redirect(Url.HOME, exchange);
    }
    Url url = Url.parse(path.substring(base.length()), exchange.getRequestURI().getRawQuery());
    List<String> methods = url.page().equals("change") ? List.of("POST") : List.of("GET", "HEAD");
    if (!methods.contains(exchange.getRequestMethod())) {
      exchange.getResponseHeaders().set("Allow", String.join(", ", methods));
      throw new Refusal(405, "This URL takes only " + String.join(" and ", methods) + ".");
    }
    String fileType = FILE_TYPES.get(url.page());
    if (fileType != null) {
      return new Response(200, fileType, Templates.resource(url.page()));
    }
    return switch (url.page()) {
      case "change" -> redirect(change(url), exchange);
      case "look-up" -> redirect(lookUp(url), exchange);
      default -> show(new Visit(url, settings, readings));
    };
  }

  private Url change(Url url) {
    Action action = Action.of(url, new Privacy(settings.hidesPayloads()));
    return action.back().with("change", changes.start(url.queue(), action.title(), action.work()));
  }

  /** A form would rewrite the line breaks in a queue's name, so it sends that name encoded. */
  private static Url lookUp(Url url) {
    String queue = Url.parse("", url.text("in").orElse(null)).queue();
    return Url.of("id", queue).withBytes("id", url.id());
  }

  private Response show(Visit visit) {
    Page page = pageFor(visit);
    Frame frame = Frame.of(visit, page, server, changes.notices(visit.url));
    return new Response(
        page.status(), "text/html", templates.fill(page.template(), page.view(), frame));
  }

  private Page pageFor(Visit visit) {
    try {
      return switch (visit.url.page()) {
        case "" -> QueuesPage.of(visit);
        case "queue" -> QueuePage.of(visit);
        case "pending" -> PendingPage.of(visit);
        case "id" -> IdPage.of(visit);
        case "letters" -> LettersPage.of(visit);
        case "confirm" -> ConfirmPage.of(visit);
        default -> Problem.noSuchPage();
      };
    } catch (Visit.NotYet e) {
      return Problem.waiting();
    } catch (Failure e) {
      return Problem.of(e);
    }
  }

  private Response redirect(Url target, HttpExchange exchange) {
    String relative = target.equals(Url.HOME) ? "" : target.toString();
    exchange.getResponseHeaders().set("Location", settings.basePath() + relative);
    return new Response(303, "text/plain", "");
  }

  private static void send(Response response, HttpExchange exchange) throws IOException {
    boolean isHead = exchange.getRequestMethod().equals("HEAD");
    byte[] body = (isHead ? "" : response.body()).getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", response.type() + "; charset=utf-8");
    exchange.sendResponseHeaders(response.status(), body.length == 0 ? -1 : body.length);
    if (body.length > 0) {
      try (OutputStream out = exchange.getResponseBody()) {
        out.write(body);
        // Closing first reads what is left of the request, which may never come.
        out.flush();
      }
    }
  }
}
