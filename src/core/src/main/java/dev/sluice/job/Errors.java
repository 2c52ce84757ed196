package dev.sluice.job;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The words of a job's {@code error}. */
public final class Errors {
    private static final String HOW_LOST = " was lost: its process died, or its lease ran out";
    private static final String CRASHED = "its process was lost: ";

    static final String CANCELLED = "cancelled";
    static final String HANDED_BACK = "handed back: ";

    private Errors() {}

    /** A failure as a user should read it. */
    public static String describe(Throwable failure) {
        if (failure instanceof Refusal || failure instanceof JobFailure) {
            return String.valueOf(failure.getMessage());
        }
        String kind = failure.getClass().getSimpleName();
        return failure.getMessage() == null ? kind : kind + ": " + failure.getMessage();
    }

    public static String timedOut(Duration after) {
        return "timed out after " + Times.text(after);
    }

    public static String resultTooLarge(long bytes) {
        return "a result may have 4 MiB; this one has " + bytes + " bytes";
    }

    /** An error quotes what came from outside; this makes it one bounded line that every store can hold. */
    public static String storable(String error) {
        StringBuilder line = new StringBuilder();
        Masks.urls(error)
                .codePoints()
                .limit(Limits.ERROR_CHARS)
                .forEach(each -> line.appendCodePoint(Names.isPrintable(each) ? each : ' '));
        return line.toString();
    }

    public static String crashed(String how) {
        return CRASHED + how;
    }

    /** Whether an attempt ended with its process, which any job in that process may have caused. */
    static boolean isLoss(@Nullable String error) {
        return error != null && (error.startsWith(CRASHED) || error.endsWith(HOW_LOST));
    }

    /** Whether an attempt was stopped before its handler had an outcome. */
    public static boolean isCutShort(@Nullable String error) {
        return error != null && (error.equals(CANCELLED) || error.startsWith(HANDED_BACK));
    }

    /** Whether nothing was heard of how an attempt ended. */
    public static boolean isUnreported(@Nullable String error) {
        return error != null && error.endsWith(HOW_LOST);
    }

    static String lost(@Nullable String worker) {
        return (worker == null ? "the worker" : "the worker " + worker) + HOW_LOST;
    }

    /** Names the workers that the job has lately cost, since it may be what kills them. */
    static String lostAll(List<Attempt> attempts) {
        String last = attempts.get(attempts.size() - 1).worker();
        List<String> earlier = attempts.stream()
                .filter(attempt -> lost(attempt.worker()).equals(attempt.error()))
                .map(Attempt::worker)
                .filter(worker -> worker != null && !worker.equals(last))
                .distinct()
                .toList();
        return storable(lost(last) + (earlier.isEmpty() ? "" : "; lost before it: " + String.join(", ", earlier)));
    }

    public static String replaced(String by) {
        return "it was replaced by the job " + by + ", which has a newer input";
    }

    public static String partialInputs(String deleted) {
        return deleted + ", whose outcome it needs, was deleted";
    }

    static String skipped(Upstream steps, String cause) {
        if (steps.deleted() != null) {
            return storable("not run, because " + partialInputs(steps.deleted()));
        }
        return storable(
                steps.when() == Upstream.When.FAILED
                        ? "not run, because none of the steps before it failed: " + cause
                        : "not run, because " + cause);
    }
}
