package dev.sluice.worker;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.job.Limits;
import dev.sluice.job.LogLine;
import dev.sluice.job.Refusal;
import dev.sluice.job.Times;
import dev.sluice.job.json.JsonShape;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A line of a job's log as a worker sends it. */
@JsonShape
@Schema(requiredProperties = "text")
public record LogItem(
        @Nullable Long number,
        @Nullable String at,
        @Nullable String text) {
    /** Those that a log would keep. */
    static List<LogLine> lines(@Nullable List<@Nullable LogItem> given) {
        if (given == null) {
            return List.of();
        }
        List<LogLine> lines = new ArrayList<>();
        for (int i = Math.max(0, given.size() - Limits.LOG_LINES); i < given.size(); i++) {
            try {
                lines.add(Refusal.required("a JSON object", given.get(i)).line());
            } catch (Refusal mistake) {
                throw mistake.at("log[" + i + "]");
            }
        }
        return List.copyOf(LogLine.kept(lines, LogLine::text));
    }

    private LogLine line() {
        if (number != null && number < 1) {
            throw Refusal.invalid("number counts an attempt's lines from 1");
        }
        return new LogLine(
                requireNonNullElse(number, 0L),
                at == null ? null : Times.instant("at", at),
                LogLine.storable(Refusal.required("text", text)));
    }
}
