package dev.sluice.schedule;

import dev.sluice.job.Refusal;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The fields of a cron expression, and how each is written. */
enum CronField {
    SECOND("second", 0, 59, ""),
    MINUTE("minute", 0, 59, ""),
    HOUR("hour", 0, 23, ""),
    DAY("day of the month", 1, 31, ""),
    MONTH("month", 1, 12, "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC"),
    /** Sunday is both 0 and 7. */
    WEEKDAY("weekday", 0, 7, "SUN MON TUE WED THU FRI SAT");

    private static final Pattern TERM =
            Pattern.compile("(?:\\*|(?<first>\\w{1,9})(?:-(?<last>\\w{1,9}))?)(?:/(?<step>\\d{1,9}))?");

    private final String label;
    private final int least;
    private final int most;
    private final String names;

    CronField(String label, int least, int most, String names) {
        this.label = label;
        this.least = least;
        this.most = most;
        this.names = names;
    }

    /** The values that a field such as {@code 1,10-20/5} stands for. */
    BitSet parse(String field) {
        BitSet values = new BitSet();
        for (String term : field.split(",", -1)) {
            add(term, values);
        }
        return values;
    }

    private void add(String text, BitSet values) {
        if (text.matches("[HR]\\b.*|.*~.*")) {
            throw mistake(
                    text, "leaves the time to chance; write a number in its place, such as 7, or a step such as 7/15");
        }
        Matcher term = TERM.matcher(text);
        if (!term.matches()) {
            throw mistake(text, "must be *, a value, a range such as 1-5, a step such as */2, or a list of these");
        }
        boolean stepped = term.group("step") != null;
        int step = stepped ? Integer.parseInt(term.group("step")) : 1;
        if (step < 1 || step > most + 1) {
            throw mistake(text, "must have a step from 1 to " + (most + 1));
        }
        int first = term.group("first") == null ? least : value(term.group("first"));
        int last = term.group("first") == null || stepped ? most : first;
        if (term.group("last") != null) {
            last = value(term.group("last"));
        }
        // A range such as 23-6 or FRI-MON wraps round.
        int cycle = this == WEEKDAY ? 7 : most - least + 1;
        for (int value = first; value <= (first > last ? last + cycle : last); value += step) {
            values.set(least + (value - least) % cycle);
        }
    }

    private int value(String text) {
        int named = List.of(names.split(" ")).indexOf(text.toUpperCase(Locale.ROOT));
        int value = text.chars().allMatch(Character::isDigit) ? Integer.parseInt(text) : -1;
        if (named < 0 && (value < least || value > most)) {
            throw mistake(
                    text, "must be from " + least + " to " + most + (names.isEmpty() ? "" : ", or one of " + names));
        }
        return named < 0 ? value : least + named;
    }

    Refusal mistake(String text, String mend) {
        return Refusal.invalid("cron: the " + label + " \"" + text + "\" " + mend);
    }
}
