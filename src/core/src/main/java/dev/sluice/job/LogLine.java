package dev.sluice.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A line that a handler has logged, on its way to the store.
 *
 * @param number its place among its attempt's lines, by which a repeat is known; 0 if it was given none
 * @param at null for the time at which it is stored
 */
public record LogLine(long number, @Nullable Instant at, String text) {
    public static long bytes(List<LogLine> lines) {
        return lines.isEmpty()
                ? 0
                : lines.stream().mapToLong(line -> line.text.length()).sum();
    }

    /** Cut to its limit, with credentials hidden, and with no half of a surrogate pair. */
    public static String storable(String text) {
        String cut = text.substring(0, Math.min(text.length(), Limits.LOG_LINE_CHARS));
        return Masks.urls(new String(cut.getBytes(UTF_8), UTF_8));
    }

    /** The last of these lines, as many as a log keeps. */
    public static <T> List<T> kept(List<T> lines, Function<T, String> text) {
        int first = lines.size();
        for (long bytes = 0; first > 0 && lines.size() - first < Limits.LOG_LINES; first--) {
            bytes += text.apply(lines.get(first - 1)).getBytes(UTF_8).length;
            if (bytes > Limits.LOG_BYTES) {
                break;
            }
        }
        return lines.subList(first, lines.size());
    }
}
