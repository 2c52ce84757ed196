package dev.sluice.dashboard;

import dev.sluice.job.Refusal;
import dev.sluice.queue.request.Paging;
import org.jspecify.annotations.Nullable;

/** Reads what a form sent. A field that was left blank counts as absent. */
final class Fields {
    private static final int ROWS_A_PAGE = 50;

    private Fields() {}

    static @Nullable String text(@Nullable String value) {
        return value == null || value.isBlank() ? null : value.strip();
    }

    static @Nullable Integer whole(String field, @Nullable String value) {
        String digits = text(value);
        try {
            return digits == null ? null : Integer.valueOf(digits);
        } catch (NumberFormatException notWhole) {
            throw Refusal.invalid(field + " must be a whole number up to " + Integer.MAX_VALUE);
        }
    }

    static @Nullable Double number(String field, @Nullable String value) {
        String digits = text(value);
        try {
            return digits == null ? null : Double.valueOf(digits);
        } catch (NumberFormatException notANumber) {
            throw Refusal.invalid(field + " must be a number such as 10 or 0.5");
        }
    }

    static Paging paging(@Nullable String cursor) {
        return Paging.of(text(cursor), ROWS_A_PAGE);
    }
}
