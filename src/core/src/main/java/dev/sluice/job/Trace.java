package dev.sluice.job;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A place in a distributed trace, as the W3C's two headers spell it. */
public record Trace(String traceparent, @Nullable String tracestate) {
    private static final Pattern PARENT = Pattern.compile("[0-9a-f]{2}-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}");
    /** The W3C asks that 512 characters be passed on. */
    private static final Pattern STATE = Pattern.compile("[ -~\\t]{1,512}");

    /** A malformed header is dropped, as the W3C's rules ask. */
    public static @Nullable Trace ofHeaders(String traceparent, String tracestate) {
        if (!PARENT.matcher(traceparent).matches()) {
            return null;
        }
        return new Trace(traceparent, STATE.matcher(tracestate).matches() ? tracestate : null);
    }
}
