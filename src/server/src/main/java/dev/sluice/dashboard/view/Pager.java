package dev.sluice.dashboard.view;

import io.quarkus.qute.TemplateData;
import org.jspecify.annotations.Nullable;

/** The links below a list. Each is null where it would lead nowhere. */
@TemplateData
public record Pager(@Nullable String first, @Nullable String next, boolean newestFirst) {

    public static Pager of(String firstPage, @Nullable String cursor, @Nullable String next) {
        return new Pager(
                cursor == null ? null : firstPage,
                next == null ? null : Link.to(firstPage).with("cursor", next).href(),
                true);
    }

    public static Pager byName(String firstPage, @Nullable String cursor, @Nullable String next) {
        Pager links = of(firstPage, cursor, next);
        return new Pager(links.first, links.next, false);
    }
}
