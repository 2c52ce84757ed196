package dev.sluice.dashboard.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/** The address of a page, built up a parameter at a time. */
public record Link(String href) {

    public static Link to(String path) {
        return new Link(path);
    }

    /** A parameter without a value is left out. */
    public Link with(String name, @Nullable String value) {
        return value == null
                ? this
                : new Link(href + (href.contains("?") ? "&" : "?") + name + "=" + URLEncoder.encode(value, UTF_8));
    }
}
