package dev.sluice.job;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A valid batch that is not stored yet. */
public record NewBatch(List<NewJob> jobs, @Nullable String callback) {}
