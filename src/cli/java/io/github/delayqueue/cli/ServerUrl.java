package io.github.delayqueue.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.delayqueue.admin.Failure;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;

/**
 * A server's URL, as the common clients write it. This does not use {@link java.net.URI}, which
 * refuses host names with an underscore and many passwords. No error repeats any part of the URL.
 *
 * @param master the primary's name, if the addresses are those of sentinels
 */
record ServerUrl(
    boolean isTls,
    List<HostAndPort> addresses,
    @Nullable String user,
    @Nullable String password,
    int database,
    @Nullable String master) {
  /** A password may hold any character, so an @ after "password=" ends no user's name. */
  private static final Pattern FORM =
      Pattern.compile(
          "(?i)(?:redis|valkey)(?<tls>s|\\+ssl|\\+tls)?(?<sentinel>-sentinel)?://"
              + "(?:(?![^@]*[?&,]password=)(?:(?<user>[^:]*):)?(?<password>.*)@)?"
              + "(?<addresses>[^/@?#]+)(?:/(?<db>\\d+)?/?)?"
              + "(?:\\?(?<query>[^#]*))?(?:#(?<master>.+))?");

  private static final Pattern ADDRESS =
      Pattern.compile("(?:\\[(?<ipv6>[^]]+)]|(?<host>[^:=\\s]+))(?::(?<port>\\d{1,5}))?");

  /** These tune another client. They do not change which data the URL names. */
  private static final Pattern IGNORED_PARAMETER =
      Pattern.compile(
          "|.*(timeout|retries|keepalive|poolsize|maxconnections)|protocol|clientname|family"
              + "|decoderesponses|encoding|healthcheckinterval|sslcertreqs|verifypeer");

  static ServerUrl parse(String text) {
    // Some files of environment variables keep the quotes around a value.
    String bare = text.strip().replaceFirst("^([\"'])(.*)\\1$", "$2");
    Matcher url = FORM.matcher(bare.matches("[^/]+:\\d+(/\\d*)?") ? "redis://" + bare : bare);
    if (!url.matches() || (url.group("master") != null && url.group("sentinel") == null)) {
      throw malformed();
    }
    Map<String, String> parts = new HashMap<>();
    put(parts, "tls", url.group("tls") == null ? null : "true");
    Stream.of("user", "password", "db", "master")
        .forEach(part -> put(parts, part, url.group(part)));
    for (String parameter : Objects.requireNonNullElse(url.group("query"), "").split("&", -1)) {
      putParameter(parts, parameter.split("=", 2));
    }
    String database = parts.getOrDefault("db", "0");
    String tls = parts.getOrDefault("tls", "false");
    if (!database.matches("\\d{1,9}") || !tls.matches("true|false")) {
      throw Failure.badInput("In the URL, db must be a number, and ssl must be true or false.");
    }
    int defaultPort = url.group("sentinel") == null ? 6379 : 26_379;
    return new ServerUrl(
        tls.equals("true"),
        Stream.of(url.group("addresses").split(",", -1))
            .map(address -> addressOf(address, defaultPort))
            .toList(),
        parts.get("user"),
        parts.get("password"),
        Integer.parseInt(database),
        parts.get("master"));
  }

  /** A misspelt parameter is refused, since it would otherwise lead to the wrong database. */
  private static void putParameter(Map<String, String> parts, String[] nameAndValue) {
    String name = nameAndValue[0].replace("_", "").toLowerCase(Locale.ROOT);
    String value = nameAndValue.length == 2 ? nameAndValue[1] : "true";
    switch (name) {
      case "db", "database" -> put(parts, "db", value);
      case "user", "username" -> put(parts, "user", value);
      case "password" -> put(parts, "password", value);
      case "ssl", "tls" -> put(parts, "tls", value.toLowerCase(Locale.ROOT));
      case "sentinelmasterid" -> put(parts, "master", value);
      default -> {
        if (!IGNORED_PARAMETER.matcher(name).matches()) {
          throw Failure.badInput(
              "The URL has an unknown parameter. The tool reads db, username, password, ssl and sentinelMasterId.");
        }
      }
    }
  }

  private static void put(Map<String, String> parts, String name, @Nullable String encoded) {
    if (encoded == null || encoded.isEmpty()) {
      return;
    }
    // A plus sign, and a percent sign that begins no escape, stand for themselves.
    String value =
        URLDecoder.decode(
            encoded.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
    if (!parts.computeIfAbsent(name, absent -> value).equals(value)) {
      throw Failure.badInput("The URL gives two different values for " + name + ".");
    }
  }

  private static HostAndPort addressOf(String text, int defaultPort) {
    Matcher address = ADDRESS.matcher(text);
    if (!address.matches()) {
      throw malformed();
    }
    int port =
        address.group("port") == null ? defaultPort : Integer.parseInt(address.group("port"));
    if (port < 1 || port > 65_535) {
      throw malformed();
    }
    return new HostAndPort(
        Objects.requireNonNullElse(address.group("host"), address.group("ipv6")), port);
  }

  private static Failure malformed() {
    return Failure.badInput(
        "The URL must have the form redis://[user:password@]host[:port][/database], or rediss:// for TLS.");
  }

  @Override
  public String toString() {
    return addresses.toString();
  }
}
