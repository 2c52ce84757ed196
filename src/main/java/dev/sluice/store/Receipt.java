package dev.sluice.store;

/**
 * What an idempotency key made.
 *
 * @param fingerprint a digest of the request that first used the key
 * @param target the id of the job or batch
 */
public record Receipt(String key, String fingerprint, String target) {}
