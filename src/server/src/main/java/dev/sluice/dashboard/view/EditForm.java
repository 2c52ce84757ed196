package dev.sluice.dashboard.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.job.Limits;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.MergePatch;
import dev.sluice.job.json.RawJson;
import io.quarkus.qute.TemplateData;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The form that changes a job's input. Only what differs from the shown input is sent on, so a mask that is left
 * alone never replaces its credential.
 *
 * @param input all of it, masked
 */
@TemplateData
public record EditForm(String job, String input) {
    private static final Pattern STRING_OR_SPACE = Pattern.compile("(\"(?:[^\"\\\\]++|\\\\.)*+\")|\\s+");
    /** JSON can hold one as an escape, but a page cannot as a character. */
    private static final Pattern UNPAIRED_SURROGATE = Pattern.compile("\\p{Cs}");

    public static EditForm of(String job, RawJson masked) {
        Excerpt indented = Excerpt.ofJson(masked, Limits.JOB_BYTES, Limits.JOB_BYTES);
        return new EditForm(
                job,
                UNPAIRED_SURROGATE
                        .matcher(indented.cut() ? masked.toString() : indented.text())
                        .replaceAll(half ->
                                "\\\\u" + Integer.toHexString(half.group().charAt(0))));
    }

    /** The merge patch that makes the input as it was typed; empty if that is as it was shown. */
    public Optional<RawJson> patchTo(String typed) {
        RawJson before = compact(input);
        if (typed.strip().equals(input)) {
            return Optional.empty();
        }
        RawJson after = compact(Json.<RawJson>read(typed.getBytes(UTF_8), RawJson.class, "input")
                .toString());
        return after.equals(before) ? Optional.empty() : Optional.of(MergePatch.between(before, after, "input"));
    }

    private static RawJson compact(String json) {
        return new RawJson(STRING_OR_SPACE.matcher(json).replaceAll("$1").getBytes(UTF_8));
    }
}
