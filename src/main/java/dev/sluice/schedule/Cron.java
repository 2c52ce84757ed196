package dev.sluice.schedule;

import static java.time.temporal.ChronoUnit.MINUTES;

import dev.sluice.job.Refusal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.BitSet;
import java.util.Locale;

/**
 * A five-field Unix cron expression in a time zone. Immutable.
 *
 * <p>When the clocks change it does as Unix cron does. A fixed time of day fires once: at the end of a gap that
 * swallows it, and in the first copy of a repeated hour. An expression whose minute or hour starts with {@code *}
 * follows the wall clock, so it has no firings in a gap and runs through both copies.
 */
public final class Cron {
    /** The rarest date, 29 February on a given weekday, is at most 40 years away. */
    private static final int HORIZON_YEARS = 41;

    private static final int MAX_CHARS = 1_000;

    private final BitSet minutes;
    private final BitSet hours;
    private final BitSet days;
    private final BitSet months;
    private final BitSet weekdays;
    private final boolean fixedTime;
    private final boolean eitherDay;
    private final ZoneId zone;

    private Cron(String[] fields, ZoneId zone) {
        this.minutes = CronField.MINUTE.parse(fields[0]);
        this.hours = CronField.HOUR.parse(fields[1]);
        this.days = CronField.DAY.parse(fields[2]);
        this.months = CronField.MONTH.parse(fields[3]);
        this.weekdays = CronField.WEEKDAY.parse(fields[4]);
        this.fixedTime = !fields[0].startsWith("*") && !fields[1].startsWith("*");
        this.eitherDay = !fields[2].startsWith("*") && !fields[4].startsWith("*");
        this.zone = zone;
    }

    /** Refuses an expression or a zone that is wrong, and an expression that never fires. */
    public static Cron parse(String expression, String zone) {
        Cron cron = new Cron(fields(expression.strip()), zoneNamed(zone));
        cron.next(Instant.now());
        return cron;
    }

    public ZoneId zone() {
        return zone;
    }

    /** The first firing strictly after {@code after}. */
    public Instant next(Instant after) {
        ZoneRules rules = zone.getRules();
        ZoneOffset offset = rules.getOffset(after);
        ZoneOffsetTransition change = rules.nextTransition(after);
        LocalDateTime from = LocalDateTime.ofInstant(after, offset).plusNanos(1);
        LocalDateTime horizon = from.plusYears(HORIZON_YEARS);
        // Local time runs evenly between two clock changes, so the search takes one such stretch at a time.
        while (true) {
            LocalDateTime match = firstMatch(from, horizon);
            if (change == null || match.isBefore(change.getDateTimeBefore())) {
                if (!fixedTime || !isSecondCopy(match, offset)) {
                    return match.toInstant(offset);
                }
                from = match.plusMinutes(1);
            } else if (fixedTime && match.isBefore(change.getDateTimeAfter())) {
                return change.getInstant();
            } else {
                from = change.getDateTimeAfter();
                offset = change.getOffsetAfter();
                change = rules.nextTransition(change.getInstant());
            }
        }
    }

    private boolean isSecondCopy(LocalDateTime time, ZoneOffset offset) {
        ZoneOffsetTransition overlap = zone.getRules().getTransition(time);
        return overlap != null && offset.equals(overlap.getOffsetAfter());
    }

    /** The first whole minute, at or after {@code from}, that the fields match. */
    private LocalDateTime firstMatch(LocalDateTime from, LocalDateTime horizon) {
        LocalDateTime time = from.minusNanos(1).truncatedTo(MINUTES).plusMinutes(1);
        while (time.isBefore(horizon)) {
            LocalDate date = time.toLocalDate();
            if (!months.get(date.getMonthValue())) {
                time = date.withDayOfMonth(1).plusMonths(1).atStartOfDay();
            } else if (!matchesDay(date)) {
                time = date.plusDays(1).atStartOfDay();
            } else if (!hours.get(time.getHour())) {
                time = time.withMinute(0).plusHours(1);
            } else if (!minutes.get(time.getMinute())) {
                time = time.plusMinutes(1);
            } else {
                return time;
            }
        }
        throw Refusal.invalid("cron names a date that never comes; check the day of the month against the month");
    }

    private boolean matchesDay(LocalDate date) {
        boolean day = days.get(date.getDayOfMonth());
        boolean weekday = weekdays.get(date.getDayOfWeek().getValue() % 7);
        return eitherDay ? day || weekday : day && weekday;
    }

    private static String[] fields(String expression) {
        if (expression.length() > MAX_CHARS) {
            throw Refusal.invalid("cron may have at most " + MAX_CHARS + " characters");
        }
        String[] fields = (expression.startsWith("@") ? expand(expression) : expression).split("\\s+", -1);
        if (fields.length != CronField.values().length) {
            throw Refusal.invalid("cron must have five fields (minute, hour, day of the month, month, weekday),"
                    + " such as \"30 2 * * MON-FRI\", or be a name such as @daily; it is \"" + expression + "\"");
        }
        return fields;
    }

    private static String expand(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "@hourly" -> "0 * * * *";
            case "@daily", "@midnight" -> "0 0 * * *";
            case "@weekly" -> "0 0 * * 0";
            case "@monthly" -> "0 0 1 * *";
            case "@yearly", "@annually" -> "0 0 1 1 *";
            default ->
                throw Refusal.invalid("cron has the unknown name " + name
                        + "; the known ones are @hourly, @daily, @midnight, @weekly, @monthly, @yearly, @annually");
        };
    }

    private static ZoneId zoneNamed(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException unknown) {
            throw Refusal.invalid("zone must be an IANA time zone such as Europe/Berlin or UTC, not \"" + name + "\"");
        }
    }
}
