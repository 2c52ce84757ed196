package dev.sluice.dashboard.view;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Numbers, sizes and spans of time as a person reads them. */
public final class Words {
    private static final int SIGNALS_NAMED = 3;

    private Words() {}

    public static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    public static String count(long number, String one, String several) {
        return count(number) + " " + (number == 1 ? one : several);
    }

    /** With thousands marks, and every digit. */
    static String figure(BigDecimal number) {
        return String.format(Locale.ROOT, "%,." + Math.max(0, number.scale()) + "f", number);
    }

    /** At most two units, rounded down. */
    static String span(Duration span) {
        long millis = Math.max(0, span.toMillis());
        if (millis < 1000) {
            return millis + " ms";
        } else if (millis < 10_000) {
            return millis / 1000 + "." + millis % 1000 / 100 + " s";
        } else if (span.toMinutes() == 0) {
            return span.toSeconds() + " s";
        } else if (span.toHours() == 0) {
            return units(span.toMinutes(), "min", span.toSecondsPart(), "s");
        } else if (span.toDays() == 0) {
            return units(span.toHours(), "h", span.toMinutesPart(), "min");
        }
        return units(span.toDays(), "d", span.toHoursPart(), "h");
    }

    /** One unit, so that a list of ages does not flicker. */
    static String roughly(Duration span) {
        if (span.toMinutes() < 1) {
            return Math.max(0, span.toSeconds()) + " s";
        } else if (span.toHours() < 2) {
            return span.toMinutes() + " min";
        }
        return span.toDays() < 2 ? span.toHours() + " h" : count(span.toDays()) + " d";
    }

    static String bytes(long bytes) {
        if (bytes < 1024) {
            return bytes + " B";
        }
        return bytes < 1 << 20
                ? String.format(Locale.ROOT, "%.1f KiB", bytes / 1024.0)
                : String.format(Locale.ROOT, "%,.1f MiB", bytes / 1024.0 / 1024);
    }

    /** The start of a text, never ending in half a character. */
    static String clip(String text, int chars) {
        if (text.length() <= chars) {
            return text;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(chars - 1)) ? chars - 1 : chars) + "…";
    }

    /** The end of a text, never beginning with half a character. */
    static String end(String text, int chars) {
        int from = Math.max(0, text.length() - chars);
        return text.substring(from > 0 && Character.isLowSurrogate(text.charAt(from)) ? from + 1 : from);
    }

    private static String units(long large, String largeUnit, long small, String smallUnit) {
        return count(large) + " " + largeUnit + (small == 0 ? "" : " " + small + " " + smallUnit);
    }

    /** The signals of which a wait takes any, and so many that are not known by name. */
    static String signals(List<String> names, int unnamed) {
        List<String> named = names.stream().limit(SIGNALS_NAMED).toList();
        int more = unnamed + names.size() - named.size();
        return "the signal “" + String.join("” or “", named) + "”" + (more == 0 ? "" : " or " + count(more) + " more");
    }

    static String sentence(String text) {
        return Character.toUpperCase(text.charAt(0)) + text.substring(1) + ".";
    }
}
