package dev.sluice.outbound;

import io.netty.handler.codec.DateFormatter;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import org.jspecify.annotations.Nullable;

/** Reads a {@code Retry-After} header: seconds, or a date in any of HTTP's three forms. */
final class RetryAfter {
    /** Past any job's {@code maxBackoff}, yet safe to add to a time. */
    private static final BigInteger MOST_SECONDS = BigInteger.valueOf(Integer.MAX_VALUE);

    private RetryAfter() {}

    /**
     * The wait that is asked for, or null if the header is absent or unreadable. Null too if it asks for none, since a target
     * that is down for a second would then use up all of a job's attempts.
     */
    @SuppressWarnings("JavaUtilDate") // Netty's parser gives one.
    static @Nullable Duration parse(@Nullable String header, Instant now) {
        if (header == null || header.isEmpty()) {
            return null;
        }
        if (header.chars().allMatch(c -> c >= '0' && c <= '9')) {
            long seconds = new BigInteger(header).min(MOST_SECONDS).longValue();
            return seconds == 0 ? null : Duration.ofSeconds(seconds);
        }
        Date date = DateFormatter.parseHttpDate(header);
        return date != null && date.toInstant().isAfter(now) ? Duration.between(now, date.toInstant()) : null;
    }
}
