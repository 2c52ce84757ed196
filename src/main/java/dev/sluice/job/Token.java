package dev.sluice.job;

/** Names one claim of a job. Attempt numbers only rise, so a worker that lost its claim can never match again. */
public record Token(String job, int attempt) {}
