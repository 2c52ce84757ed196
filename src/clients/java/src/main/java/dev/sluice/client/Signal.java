package dev.sluice.client;

import org.jspecify.annotations.Nullable;

/** What {@link Client#signal} sent, and a job's wait has taken. */
public record Signal<T>(String name, @Nullable T value) {}
