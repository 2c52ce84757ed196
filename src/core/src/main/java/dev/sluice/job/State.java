package dev.sluice.job;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;

/** Where a job stands. {@link Job} knows the moves between states. */
public enum State {
    /** Waits for the steps that it comes after. */
    BLOCKED,
    /** Waits for its time or its next attempt. */
    SCHEDULED,
    QUEUED,
    RUNNING,
    /** A durable function that waits, in no worker. */
    SUSPENDED,
    SUCCEEDED,
    FAILED,
    CANCELLED;

    public static final List<State> ALL = List.of(values());

    private final String label = name().toLowerCase(Locale.ROOT);

    public static State of(String label) {
        for (State state : ALL) {
            if (state.label.equals(label)) {
                return state;
            }
        }
        throw Refusal.invalid("unknown state \"" + label + "\"; the known ones are "
                + String.join(", ", ALL.stream().map(State::label).toList()));
    }

    /** The name in JSON, metrics and the store. */
    @JsonValue
    public String label() {
        return label;
    }

    /** Such a job can be reopened. */
    public boolean isUnsuccessful() {
        return this == FAILED || this == CANCELLED;
    }

    public boolean isFinal() {
        return this == SUCCEEDED || this == FAILED || this == CANCELLED;
    }
}
