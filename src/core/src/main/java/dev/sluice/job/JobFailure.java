package dev.sluice.job;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A failed attempt whose handler knows what should happen next. Its message becomes the job's {@code error}. */
public final class JobFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** How the system says that this process lacks descriptors, buffers, memory or threads. */
    private static final Pattern SHORTAGE = Pattern.compile(
            "Too many open files|No file descriptors available|No buffer space available|Cannot allocate memory"
                    + "|error=11, |unable to create native thread");

    private enum Kind {
        PERMANENT,
        RETRYABLE,
        SHORTAGE,
        POSTPONED
    }

    private final Kind kind;
    private final @Nullable Duration retryAfter;
    private final transient @Nullable Object result;

    private JobFailure(String message, Kind kind, @Nullable Duration retryAfter, @Nullable Object result) {
        super(message, null, false, false);
        this.kind = kind;
        this.retryAfter = retryAfter;
        this.result = result;
    }

    /** Trying again cannot help: the job fails at once. */
    public static JobFailure permanent(String message) {
        return new JobFailure(message, Kind.PERMANENT, null, null);
    }

    /** The job is tried again after its backoff, if it has attempts left. */
    public static JobFailure retryable(String message) {
        return new JobFailure(message, Kind.RETRYABLE, null, null);
    }

    /** Sluice itself lacks something for now, so the job is handed back and uses no attempt. */
    public static JobFailure shortage(String message) {
        return new JobFailure(message, Kind.SHORTAGE, null, null);
    }

    /** The job runs again after this wait, and uses no attempt. */
    public static JobFailure postponed(Duration wait) {
        return new JobFailure(
                "its handler postponed it",
                Kind.POSTPONED,
                Times.within("a postponement", wait, Duration.ZERO, Times.LONGEST),
                null);
    }

    /** A {@link #shortage} if the system says that it is one, and otherwise {@link #retryable}. */
    public static JobFailure of(String message, Throwable cause) {
        return isShortage(cause) ? shortage(message) : retryable(message);
    }

    /** Only the system's own errors are read, since others can quote what came from outside. */
    public static boolean isShortage(Throwable failure) {
        if (failure instanceof JobFailure known) {
            return known.kind == Kind.SHORTAGE;
        }
        if (failure.getCause() != null) {
            return isShortage(failure.getCause());
        }
        boolean ofTheSystem = failure instanceof SocketException
                || failure instanceof FileSystemException
                || failure instanceof FileNotFoundException
                || failure instanceof UnknownHostException
                || failure instanceof OutOfMemoryError
                || failure.getClass() == IOException.class;
        return ofTheSystem
                && SHORTAGE.matcher(String.valueOf(failure.getMessage())).find();
    }

    /** The same failure, saying which part of the job it is about. */
    public JobFailure at(String place) {
        return new JobFailure(place + ": " + getMessage(), kind, retryAfter, result);
    }

    /** Asks for this wait in place of the backoff; null keeps the backoff. */
    public JobFailure withRetryAfter(@Nullable Duration wait) {
        return new JobFailure(getMessage(), kind, wait, result);
    }

    /** Keeps what the attempt got, such as an error page, as the job's {@code result}. */
    public JobFailure withResult(Object partial) {
        return new JobFailure(getMessage(), kind, retryAfter, partial);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }

    public boolean isPermanent() {
        return kind == Kind.PERMANENT;
    }

    public boolean isPostponed() {
        return kind == Kind.POSTPONED;
    }

    public @Nullable Duration retryAfter() {
        return retryAfter;
    }

    public @Nullable Object result() {
        return result;
    }
}
