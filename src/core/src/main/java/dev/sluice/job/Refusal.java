package dev.sluice.job;

import org.jspecify.annotations.Nullable;

/** A request that Sluice turns down. Its message is shown to the caller, so it names the field and the mend. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    public enum Reason {
        INVALID(400),
        /** This process cannot judge it, since only a server has its type. */
        NEEDS_SERVER(400),
        FORBIDDEN(403),
        NOT_FOUND(404),
        WRONG_STATE(409),
        TOO_LARGE(413),
        KEY_REUSED(422),
        FULL(429),
        UNAVAILABLE(503);

        /** What HTTP calls it. */
        public final int status;

        Reason(int status) {
            this.status = status;
        }

        /** Whether the same request may succeed later. */
        public boolean isPassing() {
            return this == FULL || this == UNAVAILABLE;
        }
    }

    private final Reason reason;

    /** For an unknown queue: the end of the message, which lists the queues that there are. */
    private final @Nullable String knownQueues;

    public Refusal(Reason reason, String message) {
        this(reason, message, null, null);
    }

    private Refusal(Reason reason, String message, @Nullable String knownQueues, @Nullable Throwable cause) {
        super(message, cause, false, false);
        this.reason = reason;
        this.knownQueues = knownQueues;
    }

    public static Refusal invalid(String message) {
        return new Refusal(Reason.INVALID, message);
    }

    public static Refusal notFound(String message) {
        return new Refusal(Reason.NOT_FOUND, message);
    }

    public static Refusal wrongState(String message) {
        return new Refusal(Reason.WRONG_STATE, message);
    }

    public static Refusal tooLarge(String message) {
        return new Refusal(Reason.TOO_LARGE, message);
    }

    public static Refusal full(String message) {
        return new Refusal(Reason.FULL, message);
    }

    public static Refusal unavailable(String message) {
        return new Refusal(Reason.UNAVAILABLE, message);
    }

    public static Refusal unknownQueue(Reason reason, String name, String knownQueues) {
        return new Refusal(reason, "unknown queue \"" + name + "\"", knownQueues, null);
    }

    /** The only one with a cause, since it alone is a fault of this process. */
    public static Refusal shortOfMemory(Throwable cause) {
        return new Refusal(Reason.UNAVAILABLE, "the service is short of memory; try again", null, cause);
    }

    public static Refusal draining() {
        return unavailable("the service is shutting down; try again, with the same Idempotency-Key");
    }

    /** Gives the value of a field that the caller must not leave out. */
    public static <T> T required(String field, @Nullable T value) {
        if (value == null) {
            throw invalid(field + " is required");
        }
        return value;
    }

    /** Gives the value of a field that has a range. */
    public static int within(String field, int value, int least, int most) {
        if (value < least || value > most) {
            throw invalid(field + " must be from " + least + " to " + most + ", not " + value);
        }
        return value;
    }

    /** The same refusal for a caller that may not see every queue, without the list that an unknown one brings. */
    public Refusal shownTo(QueueScope caller) {
        return caller.isAll() ? this : new Refusal(reason, String.valueOf(super.getMessage()));
    }

    /** The same refusal, saying which part of a larger request it is about. */
    public Refusal at(String place) {
        return new Refusal(reason, place + ": " + super.getMessage(), knownQueues, null);
    }

    @Override
    public String getMessage() {
        return super.getMessage() + (knownQueues == null ? "" : "; " + knownQueues);
    }

    public boolean isOfUnknownQueue() {
        return knownQueues != null;
    }

    public Reason reason() {
        return reason;
    }
}
