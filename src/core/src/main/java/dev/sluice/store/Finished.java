package dev.sluice.store;

import java.time.Instant;

/** A job or batch, as retention needs to know it. */
public record Finished(long seq, String queue, Instant at) {}
