package dev.sluice.queue.view;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Part of a list, newest first.
 *
 * @param next the cursor of the following page, or null on the last
 */
@RegisterForReflection
public record Page<T>(List<T> items, @Nullable String next) {}
