package dev.sluice.dashboard;

import dev.sluice.engine.command.IdempotencyKey;
import dev.sluice.job.QueueScope;
import dev.sluice.service.request.Paging;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads what a form sent. A field that was left blank counts as absent. */
final class FormFields {
    static final int ROWS_A_PAGE = 50;

    private FormFields() {}

    static @Nullable String text(@Nullable String value) {
        return value == null || value.isBlank() ? null : value.strip();
    }

    /** Makes the same form with the same text count once. Text that is mended and sent again is another request. */
    static @Nullable IdempotencyKey once(@Nullable String form, String path, byte[] body, QueueScope scope) {
        return form == null ? null : IdempotencyKey.of(form + "-" + Arrays.hashCode(body), path, body, scope);
    }

    static Paging paging(@Nullable String cursor) {
        return Paging.of(text(cursor), ROWS_A_PAGE);
    }
}
