package io.github.delayqueue.spring;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.HostAndPortMapper;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;

/** Asks a server for its primary before each new connection, since the roles can change. */
final class PrimaryLookup implements HostAndPortMapper {
  private static final Pattern PRIMARY =
      Pattern.compile("^master_host:(\\S+)\\s+master_port:(\\d+)", Pattern.MULTILINE);

  private final JedisClientConfig config;
  private volatile @Nullable HostAndPort lastPrimary;

  PrimaryLookup(JedisClientConfig config) {
    this.config = config;
  }

  @Override
  public HostAndPort getHostAndPort(HostAndPort member) {
    try (Jedis jedis = new Jedis(member, config)) {
      Matcher named = PRIMARY.matcher(jedis.info("replication"));
      HostAndPort primary =
          named.find() ? new HostAndPort(named.group(1), Integer.parseInt(named.group(2))) : null;
      lastPrimary = primary;
      return primary == null ? member : primary;
    } catch (JedisConnectionException down) {
      HostAndPort primary = lastPrimary;
      if (primary == null) {
        throw down;
      }
      return primary;
    } catch (JedisDataException refused) {
      // The user may lack INFO. Any other refusal shows again on the connection itself.
      return member;
    }
  }
}
