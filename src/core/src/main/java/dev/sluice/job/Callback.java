package dev.sluice.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.RawJson;
import org.jspecify.annotations.Nullable;

/**
 * Where the end of a job or a batch is told.
 *
 * @param text a URL, or the JSON of an {@code http} job's input without its body
 */
public record Callback(String text) {
    /** The label of a callback's job that holds the id of what has ended. */
    public static final String LABEL = "callbackOf";

    /** What a callback's job calls a label of the job that has ended. */
    public static String label(String name) {
        return LABEL + '.' + name;
    }

    public static @Nullable Callback ofNullable(@Nullable String text) {
        return text == null ? null : new Callback(text);
    }

    public static int length(@Nullable Callback callback) {
        return callback == null ? 0 : callback.text.length();
    }

    public boolean isUrl() {
        return !text.startsWith("{");
    }

    /** As a read shows it, in the form that it was given. */
    @JsonValue
    public RawJson masked() {
        return isUrl() ? Json.write(Masks.urls(text)) : Masks.input(new RawJson(text.getBytes(UTF_8)));
    }

    /** Masked, for pages and logs. */
    @Override
    public String toString() {
        return isUrl() ? Masks.urls(text) : masked().toString();
    }
}
