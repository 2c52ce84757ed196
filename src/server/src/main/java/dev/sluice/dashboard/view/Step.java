package dev.sluice.dashboard.view;

import dev.sluice.job.State;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A member of a workflow.
 *
 * @param label its name, or its type if it has none
 * @param after the ids of the steps that it comes after, and of the one that spawned it
 */
record Step(String id, String label, State state, @Nullable String error, List<String> after) {}
