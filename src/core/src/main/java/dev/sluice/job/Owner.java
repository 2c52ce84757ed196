package dev.sluice.job;

import org.jspecify.annotations.Nullable;

/**
 * Who runs a job.
 *
 * @param name a replica's id, or a worker's name
 * @param lease null for a replica, whose one lease keeps all its claims
 */
public record Owner(String name, @Nullable Lease lease) {}
