package dev.sluice.dashboard.view;

import io.quarkus.qute.TemplateData;
import org.jspecify.annotations.Nullable;

/** The links below a list. Each is null where it would lead nowhere. */
@TemplateData
public record Pager(@Nullable String newest, @Nullable String older) {

    public static Pager of(String firstPage, @Nullable String cursor, @Nullable String next) {
        String joint = firstPage.contains("?") ? "&" : "?";
        return new Pager(cursor == null ? null : firstPage, next == null ? null : firstPage + joint + "cursor=" + next);
    }
}
