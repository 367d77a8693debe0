package io.github.delayqueue.web;

import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the dashboard listens, and what it allows.
 *
 * @param hosts the names that a request may have as its Host, besides the dashboard's own addresses
 * @param password null if the dashboard asks for none
 * @param basePath begins and ends with a slash
 */
public record DashboardSettings(
    InetSocketAddress address,
    List<String> hosts,
    @Nullable String password,
    String basePath,
    boolean allowsChanges,
    boolean hidesPayloads) {}
