package dev.sluice.blackbox.durable;

import static dev.sluice.blackbox.harness.Json.loose;
import static dev.sluice.testkit.Host.unchecked;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * One job of the "durable" program, as the service shows it and as its handler's notes do. The handler notes
 * {@code top} each time that it begins, and {@code ran NAME} each time that a step's function does.
 */
record Run(Client service, String id, Path notesFile) {

    JsonNode job() {
        return service.job(id);
    }

    String state() {
        return service.state(id);
    }

    /** Gives the job once it has succeeded. */
    JsonNode succeeds() {
        return service.awaitState(id, "succeeded");
    }

    /** Gives the job once it has succeeded with this {@linkplain Json#loose loose} result. */
    JsonNode gives(String result) {
        JsonNode job = succeeds();
        assertThat(job.path("result")).isEqualTo(loose(result));
        return job;
    }

    /** Gives the job's error once it has failed. */
    String fails() {
        return service.awaitState(id, "failed").path("error").asText();
    }

    /** Gives the job once it is suspended, and waits for an entry whose name matches this pattern. */
    JsonNode suspendsOn(String entry) {
        JsonNode job = eventually()
                .until(
                        this::job,
                        seen -> seen.hasNonNull("finishedAt")
                                || seen.path("waitingFor").findValuesAsText("step").stream()
                                        .anyMatch(name -> name.matches(entry)));
        assertThat(job.path("state").asText()).as("state of %.3000s", job).isEqualTo("suspended");
        return job;
    }

    void signal(String name, Object value) {
        service.signal(id, name, value);
    }

    void cancel() {
        service.post("/v1/jobs/" + id + "/cancel").expect(200);
    }

    void retry() {
        service.post("/v1/jobs/" + id + "/retry").expect(200);
    }

    void retryFrom(String entry) {
        service.post("/v1/jobs/" + id + "/retry", Map.of("from", entry)).expect(200);
    }

    List<String> timeline() {
        return service.timeline(id);
    }

    void awaitInTimeline(String... entries) {
        eventually().untilAsserted(() -> assertThat(timeline()).contains(entries));
    }

    List<String> names() {
        return service.steps(id).stream()
                .map(entry -> entry.required("name").asText())
                .toList();
    }

    JsonNode entry(String name) {
        return service.steps(id).stream()
                .filter(entry -> entry.required("name").asText().equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no entry " + name + " in " + timeline()));
    }

    /** The errors that have used the job's own attempts. A job that a worker hands back unstarted uses none. */
    List<String> errors() {
        return job().required("attempts")
                .valueStream()
                .filter(attempt -> attempt.hasNonNull("error"))
                .map(attempt -> attempt.get("error").asText())
                .filter(error -> !error.equals("handed back: its worker released it"))
                .toList();
    }

    List<String> notes() {
        return Files.exists(notesFile) ? unchecked(() -> Files.readAllLines(notesFile)) : List.of();
    }

    /** What follows this word in the notes that begin with it. */
    List<String> noted(String word) {
        return notes().stream()
                .filter(note -> note.startsWith(word + " "))
                .map(note -> note.substring(word.length() + 1))
                .toList();
    }

    /** The name of each step's function that has begun, in order. */
    List<String> ran() {
        return noted("ran");
    }

    void awaitNotes(String... notes) {
        eventually().untilAsserted(() -> assertThat(notes()).contains(notes));
    }
}
