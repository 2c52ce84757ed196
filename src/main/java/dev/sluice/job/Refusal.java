package dev.sluice.job;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A request that Sluice turns down. Its message is shown to the caller, so it names the field and the mend. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    private static final Pattern KNOWN_QUEUES = Pattern.compile("(unknown queue \"[\\w.-]+\"); the known ones are .*");

    public enum Reason {
        INVALID,
        FORBIDDEN,
        NOT_FOUND,
        WRONG_STATE,
        TOO_LARGE,
        KEY_REUSED,
        FULL,
        UNAVAILABLE;

        /** Whether the same request may succeed later. */
        public boolean isPassing() {
            return this == FULL || this == UNAVAILABLE;
        }
    }

    private final Reason reason;

    public Refusal(Reason reason, String message) {
        this(reason, message, null);
    }

    private Refusal(Reason reason, String message, @Nullable Throwable cause) {
        super(message, cause, false, false);
        this.reason = reason;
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

    /** The only one with a cause, since it alone is a fault of this process. */
    public static Refusal shortOfMemory(Throwable cause) {
        return new Refusal(Reason.UNAVAILABLE, "the service is short of memory; try again", cause);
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
        return caller.isAll()
                ? this
                : new Refusal(reason, KNOWN_QUEUES.matcher(getMessage()).replaceFirst("$1"));
    }

    /** The same refusal, saying which part of a larger request it is about. */
    public Refusal at(String place) {
        return new Refusal(reason, place + ": " + getMessage());
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }

    public Reason reason() {
        return reason;
    }
}
