package dev.sluice.job.json;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.sluice.job.Refusal;
import java.lang.reflect.Type;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** JSON merge patches, of RFC 7386. A value that the patch does not reach keeps its bytes, and so each digit of its numbers. */
public final class MergePatch {
    private static final Type FIELDS = new TypeReference<LinkedHashMap<String, RawJson>>() {}.getType();

    private MergePatch() {}

    public static RawJson apply(@Nullable RawJson target, RawJson patch) {
        if (!patch.isObject()) {
            return patch;
        }
        Map<String, @Nullable RawJson> merged =
                target != null && target.isObject() ? fields(target) : new LinkedHashMap<>();
        fields(patch).forEach((name, value) -> {
            if (value == null || value.equals(RawJson.NULL)) {
                merged.remove(name);
            } else {
                merged.put(name, apply(merged.get(name), value));
            }
        });
        return Json.write(merged);
    }

    /**
     * The patch that turns one value into another. It has no part that is the same, byte for byte, in both.
     *
     * @param path names the value in a refusal
     */
    public static RawJson between(@Nullable RawJson before, RawJson after, String path) {
        if (!after.isObject()) {
            return after;
        }
        Map<String, @Nullable RawJson> old =
                before != null && before.isObject() ? fields(before) : new LinkedHashMap<>();
        Map<String, RawJson> patch = new LinkedHashMap<>();
        fields(after).forEach((name, value) -> {
            if (!old.containsKey(name) || !Objects.equals(old.get(name), value)) {
                if (value == null) {
                    throw Refusal.invalid("an edit cannot set " + path + "." + name + " to null; leave the field out");
                }
                patch.put(name, between(old.get(name), value, path + "." + name));
            }
            old.remove(name);
        });
        old.keySet().forEach(removed -> patch.put(removed, RawJson.NULL));
        return Json.write(patch);
    }

    private static Map<String, @Nullable RawJson> fields(RawJson object) {
        return Json.readPart(object, FIELDS, "input");
    }
}
