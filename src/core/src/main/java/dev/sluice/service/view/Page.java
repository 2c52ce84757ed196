package dev.sluice.service.view;

import dev.sluice.job.json.JsonShape;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Part of a list, newest first.
 *
 * @param next the cursor of the following page, or null on the last
 */
@JsonShape
public record Page<T>(List<T> items, @Nullable String next) {}
