package dev.sluice.dashboard;

import dev.sluice.service.request.Paging;
import org.jspecify.annotations.Nullable;

/** Reads what a form sent. A field that was left blank counts as absent. */
final class FormFields {
    static final int ROWS_A_PAGE = 50;

    private FormFields() {}

    static @Nullable String text(@Nullable String value) {
        return value == null || value.isBlank() ? null : value.strip();
    }

    static Paging paging(@Nullable String cursor) {
        return Paging.of(text(cursor), ROWS_A_PAGE);
    }
}
