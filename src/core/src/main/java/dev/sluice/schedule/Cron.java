package dev.sluice.schedule;

import static java.time.temporal.ChronoUnit.SECONDS;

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
import java.util.List;
import java.util.function.Predicate;

/**
 * A cron expression in a time zone: the five fields of Unix, after an optional one for the second. Immutable.
 *
 * <p>When the clocks change it does as Unix cron does. A fixed time of day fires once: at the end of a gap that
 * swallows it, and in the first copy of a repeated hour. An expression whose minute or hour starts with {@code *}
 * follows the wall clock, so it has no firings in a gap and runs through both copies.
 */
public final class Cron {
    /** The rarest date, 29 February on a given weekday, is at most 40 years away. */
    private static final int HORIZON_YEARS = 41;

    private final BitSet seconds;
    private final BitSet minutes;
    private final BitSet hours;
    private final Predicate<LocalDate> days;
    private final BitSet months;
    private final boolean fixedTime;
    private final ZoneId zone;

    private Cron(List<String> fields, ZoneId zone) {
        this.seconds = CronField.SECOND.parse(fields.get(0));
        this.minutes = CronField.MINUTE.parse(fields.get(1));
        this.hours = CronField.HOUR.parse(fields.get(2));
        this.days = CronDays.parse(fields.get(3), fields.get(5));
        this.months = CronField.MONTH.parse(fields.get(4));
        this.fixedTime = !fields.get(1).startsWith("*") && !fields.get(2).startsWith("*");
        this.zone = zone;
    }

    /** Refuses an expression or a zone that is wrong, and an expression that never fires. */
    public static Cron parse(String expression, String zone) {
        Cron cron = new Cron(CronSyntax.sixFields(expression.strip()), zoneNamed(zone));
        cron.next(Instant.now());
        return cron;
    }

    public ZoneId zone() {
        return zone;
    }

    /** Whether it names a time of day, which fires once however often the clock shows it. */
    public boolean isFixedTime() {
        return fixedTime;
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
                from = match.plusSeconds(1);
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

    /** The first whole second, at or after {@code from}, that the fields match. */
    private LocalDateTime firstMatch(LocalDateTime from, LocalDateTime horizon) {
        LocalDateTime time = from.minusNanos(1).truncatedTo(SECONDS).plusSeconds(1);
        while (time.isBefore(horizon)) {
            LocalDate date = time.toLocalDate();
            if (!months.get(date.getMonthValue())) {
                time = date.withDayOfMonth(1).plusMonths(1).atStartOfDay();
            } else if (!days.test(date)) {
                time = date.plusDays(1).atStartOfDay();
            } else if (!hours.get(time.getHour())) {
                time = time.withMinute(0).withSecond(0).plusHours(1);
            } else if (!minutes.get(time.getMinute())) {
                time = time.withSecond(0).plusMinutes(1);
            } else if (!seconds.get(time.getSecond())) {
                time = time.plusSeconds(1);
            } else {
                return time;
            }
        }
        throw Refusal.invalid("cron names a date that never comes; check the day of the month against the month");
    }

    private static ZoneId zoneNamed(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException unknown) {
            throw Refusal.invalid("zone must be an IANA time zone such as Europe/Berlin or UTC, not \"" + name + "\"");
        }
    }
}
