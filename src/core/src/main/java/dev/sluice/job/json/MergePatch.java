package dev.sluice.job.json;

import com.fasterxml.jackson.core.type.TypeReference;
import java.lang.reflect.Type;
import java.util.LinkedHashMap;
import java.util.Map;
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

    private static Map<String, @Nullable RawJson> fields(RawJson object) {
        return Json.readPart(object, FIELDS, "input");
    }
}
