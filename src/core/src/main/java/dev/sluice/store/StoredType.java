package dev.sluice.store;

import dev.sluice.job.Policy;

/** A type that workers run, with the defaults that it gives its jobs. */
public record StoredType(long seq, Policy policy) {}
