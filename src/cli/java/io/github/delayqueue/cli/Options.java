package io.github.delayqueue.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options that every command takes, before or after its name. */
@Command(
    name = "delay-queue",
    synopsisSubcommandLabel = "COMMAND",
    description = "Inspects and repairs the queues of redis-delay-queue.",
    sortOptions = false,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Success.",
      "1:The command failed, and somebody must act.",
      "2:An argument or the file is wrong. Nothing was changed.",
      "3:The queue, the id or the dead letter was not found.",
      "4:The question was not answered with yes. Nothing was changed.",
      "5:Redis is unreachable or busy, a wait timed out, or the id is running. Try again."
    },
    footerHeading = "%nEnvironment:%n",
    footer = {
      "  DELAY_QUEUE_URL                 The URL, if there is no --url.",
      "  DELAY_QUEUE_PASSWORD            The password, if the URL has none.",
      "  REDISCLI_AUTH                   The password, if neither has one.",
      "  DELAY_QUEUE_SENTINEL_PASSWORD   The password of the sentinels.",
      "  DELAY_QUEUE_DASHBOARD_PASSWORD  The password that the dashboard asks for."
    })
final class Options {
  @Option(
      names = "--url",
      paramLabel = "URL",
      scope = ScopeType.INHERIT,
      description =
          "redis://[user:password@]host[:port][/database], or rediss:// for TLS. Repeat it to name several Cluster nodes or sentinels.")
  List<String> urls = new ArrayList<>();

  @Option(
      names = "--sentinel",
      paramLabel = "MASTER",
      scope = ScopeType.INHERIT,
      description = "The URL names a sentinel, which knows the primary by this name.")
  @Nullable String sentinelMaster;

  @Option(
      names = "--cacert",
      paramLabel = "FILE",
      scope = ScopeType.INHERIT,
      description = "The certificates to trust for TLS, in PEM form.")
  @Nullable Path trustedCertificates;

  @Option(
      names = "--tls-host",
      paramLabel = "HOST",
      scope = ScopeType.INHERIT,
      description = "The host name in the servers' certificates, if their addresses are not there.")
  @Nullable String tlsHost;

  @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print the result as JSON.")
  boolean json;

  @Option(
      names = {"-y", "--yes"},
      scope = ScopeType.INHERIT,
      description = "Do not ask before destroying or moving data.")
  boolean yes;

  @Option(
      names = "--key-prefix",
      paramLabel = "PREFIX",
      scope = ScopeType.INHERIT,
      description = "The key prefix of the application's Jedis client, if it has one.")
  String keyPrefix = "";

  @Option(
      names = "--lock-key",
      paramLabel = "KEY",
      scope = ScopeType.INHERIT,
      description = "The application's lockKey setting, if it has one.")
  @Nullable String lockKey;

  @Option(
      names = "--offset",
      paramLabel = "DURATION",
      scope = ScopeType.INHERIT,
      description = "The consumers' offset setting, if they have one.")
  Duration offset = Duration.ZERO;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the tool's version.")
  boolean version;
}
