package io.github.delayqueue.admin;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The settings of the application that Redis does not store, so that the operator repeats them. */
public record AppSettings(String keyPrefix, @Nullable String lockKey, Duration offset) {}
