package dev.sluice.store;

/** The jobs of one type in one queue. */
public record QueueType(String queue, String type) {}
