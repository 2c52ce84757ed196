package dev.sluice.job;

/** How far an attempt has come, in units of its handler's choosing. */
public record Progress(long done, long total) {}
