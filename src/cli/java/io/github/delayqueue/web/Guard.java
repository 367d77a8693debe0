package io.github.delayqueue.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The safety rules, which every request passes before anything else reads it. */
record Guard(DashboardSettings settings) {
  /** Holds a name, an id and a position of 1,024 bytes each, with every byte encoded. */
  private static final int MAX_URL_CHARS = 16_384;

  private static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
              + " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
          "Cross-Origin-Resource-Policy",
          "same-origin",
          "X-Content-Type-Options",
          "nosniff",
          // With no-referrer, a browser would leave out the Origin of our own forms.
          "Referrer-Policy",
          "same-origin",
          "Cache-Control",
          "no-store");

  /** Throws a {@link Refusal} if the request must not go on. */
  void check(HttpExchange exchange) {
    HEADERS.forEach(exchange.getResponseHeaders()::set);
    checkSize(exchange);
    checkHost(exchange);
    checkPassword(exchange);
    if (exchange.getRequestMethod().equals("POST")) {
      checkWrite(exchange.getRequestHeaders());
    }
  }

  private static void checkSize(HttpExchange exchange) {
    Headers headers = exchange.getRequestHeaders();
    if (exchange.getRequestURI().toString().length() > MAX_URL_CHARS) {
      throw new Refusal(414, "The URL is over the limit of " + MAX_URL_CHARS + " characters.");
    } else if (headers.containsKey("Transfer-Encoding")
        || !valueOf(headers, "Content-Length").matches("0*")) {
      exchange.getResponseHeaders().set("Connection", "close");
      throw new Refusal(413, "No request to the dashboard has a body.");
    }
  }

  /** Another site could point its own name at this address, and then read the pages. */
  private void checkHost(HttpExchange exchange) {
    String host = valueOf(exchange.getRequestHeaders(), "Host").replaceFirst(":\\d*$", "");
    InetAddress local = exchange.getLocalAddress().getAddress();
    List<String> own =
        List.of(
            "localhost",
            "127.0.0.1",
            "[::1]",
            local.getHostAddress(),
            settings.address().getHostString());
    if (Stream.concat(own.stream(), settings.hosts().stream()).noneMatch(host::equalsIgnoreCase)
        && !isIpv6Of(host, local)) {
      throw new Refusal(
          403,
          "The dashboard does not know this host name. If it is yours, name it with --allow-host.");
    }
  }

  /** Such an address has many spellings. Java asks no name server about text in brackets. */
  private static boolean isIpv6Of(String host, InetAddress local) {
    try {
      return host.matches("\\[\\p{XDigit}*:[\\p{XDigit}:]+]")
          && InetAddress.getByName(host).equals(local);
    } catch (UnknownHostException e) {
      return false;
    }
  }

  private void checkPassword(HttpExchange exchange) {
    String password = settings.password();
    if (password != null
        && !MessageDigest.isEqual(
            passwordIn(exchange.getRequestHeaders()).getBytes(UTF_8), password.getBytes(UTF_8))) {
      exchange
          .getResponseHeaders()
          .set("WWW-Authenticate", "Basic realm=\"delay-queue\", charset=\"UTF-8\"");
      throw new Refusal(401, "Log in with any user name and the dashboard's password.");
    }
  }

  private static String passwordIn(Headers headers) {
    String encoded = valueOf(headers, "Authorization").replaceFirst("(?i)^Basic +", "");
    try {
      String login = new String(Base64.getDecoder().decode(encoded), UTF_8);
      return login.substring(login.indexOf(':') + 1);
    } catch (IllegalArgumentException notBase64) {
      return "";
    }
  }

  /** Browsers send Sec-Fetch-Site only over HTTPS and to loopback, and else only an Origin. */
  private void checkWrite(Headers headers) {
    String site = valueOf(headers, "Sec-Fetch-Site");
    String origin = valueOf(headers, "Origin").replaceFirst("^https?://", "");
    if (!settings.allowsChanges()) {
      throw new Refusal(403, "The dashboard is read-only. It needs --allow-changes for this.");
    } else if (site.isEmpty()
        ? !origin.equalsIgnoreCase(valueOf(headers, "Host"))
        : !site.equals("same-origin")) {
      throw new Refusal(403, "A change must come from one of the dashboard's own pages.");
    }
  }

  private static String valueOf(Headers headers, String name) {
    return Objects.requireNonNullElse(headers.getFirst(name), "");
  }
}
