package dev.sluice.dashboard.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.job.Awaited;
import dev.sluice.job.Refusal;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.RawJson;
import dev.sluice.service.view.JobSummary;
import io.quarkus.qute.TemplateData;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The form that sends a signal to a job.
 *
 * @param name the first of the {@code awaited}, or the empty text
 * @param once tells a form that is sent again from a new one
 */
@TemplateData
public record SignalForm(String job, String name, List<String> awaited, String once) {
    private static final int SUGGESTED = 100;

    public static SignalForm of(JobSummary job) {
        List<String> awaited = job.waitingFor().stream()
                .map(Awaited::signals)
                .filter(Objects::nonNull)
                .flatMap(List::stream)
                .distinct()
                .limit(SUGGESTED)
                .toList();
        return new SignalForm(
                job.id(),
                awaited.isEmpty() ? "" : awaited.get(0),
                awaited,
                UUID.randomUUID().toString());
    }

    /** Reads what was typed as the value. */
    public static RawJson value(@Nullable String typed) {
        String json = typed == null ? "" : typed.strip();
        if (json.isEmpty() || json.equals("null")) {
            return RawJson.NULL;
        }
        try {
            return Json.read(json.getBytes(UTF_8), RawJson.class);
        } catch (Refusal mistake) {
            throw Refusal.invalid(mistake.getMessage().replaceFirst("^the body", "the value")
                    + ". Write JSON such as {\"by\": \"ada\"}, or text in double quotes");
        }
    }
}
