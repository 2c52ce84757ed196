package dev.sluice.dashboard;

import dev.sluice.queue.request.Paging;
import org.jspecify.annotations.Nullable;

/** Reads what a form sent. A field that was left blank counts as absent. */
final class Fields {
    static final int ROWS_A_PAGE = 50;

    private Fields() {}

    static @Nullable String text(@Nullable String value) {
        return value == null || value.isBlank() ? null : value.strip();
    }

    static Paging paging(@Nullable String cursor) {
        return Paging.of(text(cursor), ROWS_A_PAGE);
    }
}
