package dev.sluice.schedule;

import dev.sluice.job.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Splits a cron expression into its fields, and says what to write in place of another scheduler's form. */
final class CronSyntax {
    private static final int MAX_CHARS = 1_000;

    private CronSyntax() {}

    /** The second, the minute, the hour, the day of the month, the month and the weekday. */
    static List<String> sixFields(String expression) {
        if (expression.length() > MAX_CHARS) {
            throw Refusal.invalid("cron may have at most " + MAX_CHARS + " characters");
        }
        if (expression.matches("(?is)(CRON_)?TZ=.*")) {
            throw Refusal.invalid("cron may not begin with a time zone; give that as zone");
        }
        List<String> fields = new ArrayList<>(
                List.of((expression.startsWith("@") ? expand(expression) : expression).split("[\\s\\h]+", -1)));
        if (endsInYear(fields)) {
            throw Refusal.invalid("cron has no field for the year; leave out the last field of \"" + expression
                    + "\", and write weekdays as names, since 1 is Monday here");
        }
        if (fields.size() == 5) {
            fields.add(0, "0");
        }
        if (fields.size() != 6) {
            throw Refusal.invalid("cron must have five fields (minute, hour, day of the month, month, weekday),"
                    + " such as \"30 2 * * MON-FRI\", or six with the second first, or be a name such as @daily;"
                    + " it is \"" + expression + "\"");
        }
        return fields;
    }

    /** Quartz's seventh field, or EventBridge's sixth, which shows by a {@code ?} where the hour or month would be. */
    private static boolean endsInYear(List<String> fields) {
        String last = fields.get(fields.size() - 1);
        return switch (fields.size()) {
            case 6 ->
                last.matches("\\d{4}.*")
                        || (last.equals("*")
                                && List.of(fields.get(2), fields.get(4)).contains("?"));
            case 7 -> last.matches("\\d{4}.*|\\*");
            default -> false;
        };
    }

    private static String expand(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "@hourly" -> "0 * * * *";
            case "@daily", "@midnight" -> "0 0 * * *";
            case "@weekly" -> "0 0 * * 0";
            case "@monthly" -> "0 0 1 * *";
            case "@yearly", "@annually" -> "0 0 1 1 *";
            default ->
                throw Refusal.invalid("cron has the unknown name " + name + "; " + inPlaceOf(name)
                        + ". The known names are @hourly, @daily, @midnight, @weekly, @monthly, @yearly, @annually");
        };
    }

    private static String inPlaceOf(String name) {
        return name.equalsIgnoreCase("@reboot")
                ? "to run a job at each start, have the start-up script POST it to /v1/jobs"
                : "write fields, such as \"*/5 * * * *\" for every 5 minutes or \"*/30 * * * * *\" for every 30 seconds";
    }
}
