package dev.sluice.client;

import org.jspecify.annotations.Nullable;

/** What happens to a job, as {@link Client#events} tells it. A {@link Step}'s value is missing if it is over 4 KiB. */
public sealed interface JobEvent permits JobEvent.StateChange, JobEvent.Progress, LogLine, Step {

    record StateChange(State state, int attempt, @Nullable String error) implements JobEvent {}

    record Progress(long done, long total) implements JobEvent {}
}
