package dev.sluice.access;

import java.util.Locale;

/** A kind of thing that a token may do. Only {@link #ADMIN} includes the others. */
public enum Scope {
    READ,
    /** Also reads a job or a batch by its id. */
    SUBMIT,
    /** Claims, heartbeats and settles. */
    WORK,
    /** Cancels, retries, pauses and deletes jobs. */
    OPERATE,
    /** Also changes the settings of queues, types and schedules. */
    ADMIN;

    /** As the settings spell it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
