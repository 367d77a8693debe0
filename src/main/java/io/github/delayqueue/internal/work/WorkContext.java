package io.github.delayqueue.internal.work;

import io.github.delayqueue.internal.base.Lifetime;
import io.github.delayqueue.internal.base.Settings;
import io.github.delayqueue.internal.consume.Claims;
import io.github.delayqueue.internal.store.Events;

/** What workers and flushes need of their queue. */
public record WorkContext(
    Claims claims, RunningCalls running, Events events, Settings settings, Lifetime queue) {}
