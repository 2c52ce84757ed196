package dev.sluice.store;

/** The jobs of one queue that one {@linkplain JobSpec#pool pool} runs. */
public record QueuePool(String queue, String pool) {}
