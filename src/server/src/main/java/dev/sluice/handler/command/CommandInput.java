package dev.sluice.handler.command;

import org.jspecify.annotations.Nullable;

/** A command's {@code input}: which of the operator's programs to run, and what it reads. */
public record CommandInput(@Nullable String name, @Nullable String stdin) {}
