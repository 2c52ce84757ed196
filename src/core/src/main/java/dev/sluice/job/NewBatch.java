package dev.sluice.job;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A valid batch that is not stored yet. The steps of its workflow, if it is one, have no cycle. */
public record NewBatch(List<NewJob> jobs, @Nullable Callback callback) {}
