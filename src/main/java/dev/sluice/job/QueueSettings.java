package dev.sluice.job;

/** All that a caller can set on a queue. */
public record QueueSettings(QueueLimits limits, QueueOptions options, boolean paused) {}
