package dev.sluice.schedule;

import static dev.sluice.schedule.CronField.DAY;
import static dev.sluice.schedule.CronField.WEEKDAY;
import static java.util.regex.Pattern.CASE_INSENSITIVE;

import java.time.LocalDate;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The two day fields of a cron expression, with the terms that depend on the month: {@code L} and {@code #}. */
final class CronDays {
    private static final Pattern LAST_DAY = Pattern.compile("L(?:-(\\d{1,9}))?", CASE_INSENSITIVE);
    private static final Pattern LAST_WEEKDAY = Pattern.compile("(\\w{1,3})(?:L|#L|#-1)|L(\\d)", CASE_INSENSITIVE);
    private static final Pattern NTH_WEEKDAY = Pattern.compile("(\\w{1,9})#(.*)");

    private CronDays() {}

    /** As in Unix cron, a day may match either field if both are restricted, and must match both otherwise. */
    static Predicate<LocalDate> parse(String daysOfMonth, String weekdays) {
        Predicate<LocalDate> day = anyTerm(daysOfMonth, CronDays::dayOfMonth);
        Predicate<LocalDate> weekday = anyTerm(weekdays, CronDays::weekday);
        return isOpen(daysOfMonth) || isOpen(weekdays) ? day.and(weekday) : day.or(weekday);
    }

    private static boolean isOpen(String field) {
        return field.startsWith("*") || field.equals("?");
    }

    private static Predicate<LocalDate> anyTerm(String field, Function<String, Predicate<LocalDate>> read) {
        List<Predicate<LocalDate>> terms = Stream.of((field.equals("?") ? "*" : field).split(",", -1))
                .map(read)
                .toList();
        return date -> terms.stream().anyMatch(term -> term.test(date));
    }

    private static Predicate<LocalDate> dayOfMonth(String term) {
        Matcher last = LAST_DAY.matcher(term);
        if (last.matches()) {
            int before = last.group(1) == null ? 0 : Integer.parseInt(last.group(1));
            if (before > 30) {
                throw DAY.mistake(term, "may count back at most 30 days");
            }
            return date -> daysLeft(date) == before;
        }
        if (term.matches("(?i)(\\d+|L(-\\d+)?)W")) {
            throw DAY.mistake(
                    term,
                    "has a W, which Sluice does not take; write the day without it, or a weekday such as MON#1 or FRIL");
        }
        BitSet days = DAY.parse(term.replaceFirst("(?i)-L\\b", "-31"));
        return date -> days.get(date.getDayOfMonth());
    }

    private static Predicate<LocalDate> weekday(String term) {
        Matcher last = LAST_WEEKDAY.matcher(term);
        if (last.matches()) {
            return plainWeekday(last.group(last.group(1) == null ? 2 : 1)).and(date -> daysLeft(date) < 7);
        }
        Matcher nth = NTH_WEEKDAY.matcher(term);
        if (nth.matches()) {
            if (!nth.group(2).matches("[1-5]")) {
                throw WEEKDAY.mistake(term, "must have a number from 1 to 5 after the #");
            }
            int weeksBefore = Integer.parseInt(nth.group(2)) - 1;
            return plainWeekday(nth.group(1)).and(date -> (date.getDayOfMonth() - 1) / 7 == weeksBefore);
        }
        if (term.equalsIgnoreCase("L")) {
            throw WEEKDAY.mistake(
                    term, "must say which: write FRIL for the month's last Friday, or SAT for each Saturday");
        }
        return plainWeekday(term);
    }

    private static Predicate<LocalDate> plainWeekday(String term) {
        BitSet weekdays = WEEKDAY.parse(term);
        return date -> weekdays.get(date.getDayOfWeek().getValue() % 7);
    }

    private static int daysLeft(LocalDate date) {
        return date.lengthOfMonth() - date.getDayOfMonth();
    }
}
