package dev.sluice.dashboard.view;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.RawJson;
import io.quarkus.qute.TemplateData;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a job left: as JSON, and drawn in its own way if its type has one. */
@TemplateData
public record Result(
        Excerpt json,
        String summary,
        @Nullable ReportTable report,
        @Nullable Waterfall waterfall,
        List<Output> outputs) {

    /** The exit code of a program that a time-out or a cancel has ended. */
    private static final int STOPPED = -1;

    /** A text that came from outside, such as a response's body. */
    @TemplateData
    public record Output(String name, Excerpt excerpt) {}

    static Result of(String type, RawJson input, RawJson result) {
        Excerpt json = Excerpt.ofJson(result);
        return switch (type) {
            case "report" -> report(json, tree(result));
            case "fetch" -> fetch(json, tree(input), tree(result));
            case "http" -> http(json, tree(result));
            case "command" -> command(json, tree(result));
            default -> new Result(json, "", null, null, List.of());
        };
    }

    private static Result report(Excerpt json, JsonNode report) {
        String summary = Words.count(report.path("groups").size(), "group", "groups") + " from "
                + Words.count(report.path("rowsRead").asLong(), "row", "rows");
        return new Result(json, summary, ReportTable.of(report.path("groups")), null, List.of());
    }

    private static Result fetch(Excerpt json, JsonNode input, JsonNode fetch) {
        String summary = Words.count(fetch.path("ok").asLong()) + " ok, "
                + Words.count(fetch.path("failed").asLong()) + " failed";
        return new Result(json, summary, null, Waterfall.of(input, fetch), List.of());
    }

    private static Result http(Excerpt json, JsonNode page) {
        String summary =
                (page.hasNonNull("status") ? "Status " + page.path("status").asInt() : "No response") + ", "
                        + Words.bytes(page.path("bytes").asLong()) + " in "
                        + Words.span(Duration.ofMillis(page.path("millis").asLong()))
                        + (page.path("truncated").asBoolean() ? "; only the start was kept" : "");
        return new Result(
                json,
                summary,
                null,
                null,
                written(new Output("body", Excerpt.of(page.path("body").asText("")))));
    }

    private static Result command(Excerpt json, JsonNode ended) {
        int exitCode = ended.path("exitCode").asInt();
        String summary = (exitCode == STOPPED ? "Stopped before its end" : "Exit code " + exitCode)
                + (ended.path("truncated").asBoolean() ? "; not all of its output was kept" : "");
        return new Result(json, summary, null, null, written(output(ended, "stdout"), output(ended, "stderr")));
    }

    /** The end of an output that was too long to keep has a field of its own. */
    private static Output output(JsonNode ended, String name) {
        String end = ended.has(name + "End") ? "\n…" + ended.path(name + "End").asText() : "";
        return new Output(name, Excerpt.ofOutput(ended.path(name).asText("") + end));
    }

    private static List<Output> written(Output... outputs) {
        return Arrays.stream(outputs)
                .filter(output -> !output.excerpt().text().isEmpty())
                .toList();
    }

    private static JsonNode tree(RawJson json) {
        return Json.read(json.bytes(), JsonNode.class);
    }
}
