package dev.sluice.job;

import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Times and durations as the API spells them. Both are exact to the millisecond. */
public final class Times {
    /** Far enough for any use, and near enough that no sum of times overflows. */
    public static final Duration LONGEST = Duration.ofDays(3650);

    private static final Instant LATEST = Instant.parse("9999-12-31T23:59:59Z");
    private static final Pattern SHORT_FORM = Pattern.compile("(\\d{1,30}(?:\\.\\d{1,9})?)(ms|s|m|h|d)");
    /** What ISO 8601 has and {@link Duration#parse} lacks: weeks, fractions of any unit, and no years or months. */
    private static final Pattern ISO_FORM = Pattern.compile(
            "P(?=T?\\d)(?:0+Y)?(?:0+M)?(?:#W)?(?:#D)?(?:T(?=\\d)(?:#H)?(?:#M)?(?:#S)?)?"
                    .replace("#", "(\\d{1,15}(?:[.,]\\d{1,9})?)"),
            Pattern.CASE_INSENSITIVE);

    private static final List<Long> ISO_MILLIS = List.of(604_800_000L, 86_400_000L, 3_600_000L, 60_000L, 1_000L);
    private static final List<Unit> UNITS = List.of(
            new Unit("d", 86_400_000),
            new Unit("h", 3_600_000),
            new Unit("m", 60_000),
            new Unit("s", 1_000),
            new Unit("ms", 1));

    private record Unit(String suffix, long millis) {}

    private Times() {}

    public static Duration duration(String field, String text, Duration least, Duration most) {
        return within(field, parse(field, text), least, most).truncatedTo(ChronoUnit.MILLIS);
    }

    /** For a field that may be left out. */
    public static @Nullable Duration durationOrNull(String field, @Nullable String text, Duration least) {
        return text == null ? null : duration(field, text, least, LONGEST);
    }

    public static Duration within(String field, Duration value, Duration least, Duration most) {
        if (value.compareTo(least) < 0 || value.compareTo(most) > 0) {
            throw Refusal.invalid(field + " must be from " + text(least) + " to " + text(most));
        }
        return value;
    }

    /** The duration in the largest unit that divides it. */
    public static String text(Duration duration) {
        long millis = duration.toMillis();
        for (Unit unit : UNITS) {
            if (millis != 0 && millis % unit.millis() == 0) {
                return millis / unit.millis() + unit.suffix();
            }
        }
        return "0s";
    }

    public static Instant instant(String field, String text) {
        Instant time;
        try {
            time = OffsetDateTime.parse(text).toInstant();
        } catch (DateTimeParseException malformed) {
            throw Refusal.invalid(field + " must be an RFC 3339 time with an offset, such as 2030-01-31T09:00:00Z");
        }
        if (time.isBefore(Instant.EPOCH) || time.isAfter(LATEST)) {
            throw Refusal.invalid(field + " must be in the years 1970 to 9999");
        }
        return time.truncatedTo(ChronoUnit.MILLIS);
    }

    /** A time, or a duration for so long ago. */
    public static Instant timeOrAgo(String field, String text, Instant now) {
        if (SHORT_FORM.matcher(text).matches() || text.matches("(?i)P.*")) {
            return now.minus(duration(field, text, Duration.ZERO, LONGEST)).truncatedTo(ChronoUnit.MILLIS);
        }
        try {
            return instant(field, text);
        } catch (Refusal neither) {
            throw Refusal.invalid(neither.getMessage() + ", or a duration such as 24h for that long ago");
        }
    }

    private static Duration parse(String field, String text) {
        Matcher form = SHORT_FORM.matcher(text);
        if (form.matches()) {
            for (Unit unit : UNITS) {
                if (unit.suffix().equals(form.group(2))) {
                    return Duration.ofMillis(Math.round(Double.parseDouble(form.group(1)) * unit.millis()));
                }
            }
        }
        try {
            return Duration.parse(text);
        } catch (DateTimeParseException malformed) {
            return parseIso(field, text);
        }
    }

    private static Duration parseIso(String field, String text) {
        Matcher form = ISO_FORM.matcher(text);
        if (!form.matches()) {
            throw Refusal.invalid(field + " must be a duration such as 250ms, 30s, 5m, 2h, 7d or PT30S"
                    + (text.matches("(?i)P[^T]*[YM].*") ? "; months and years vary in length, so give days" : ""));
        }
        double millis = 0;
        for (int unit = 0; unit < ISO_MILLIS.size(); unit++) {
            String amount = form.group(unit + 1);
            millis += amount == null ? 0 : Double.parseDouble(amount.replace(',', '.')) * ISO_MILLIS.get(unit);
        }
        return Duration.ofMillis(Math.round(millis));
    }
}
