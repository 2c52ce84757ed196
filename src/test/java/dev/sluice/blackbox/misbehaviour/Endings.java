package dev.sluice.blackbox.misbehaviour;

import static dev.sluice.blackbox.harness.Claimer.beat;
import static dev.sluice.blackbox.harness.Claimer.outcome;
import static dev.sluice.blackbox.harness.Claimer.succeeded;
import static dev.sluice.blackbox.harness.Json.retrying;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.sluice.blackbox.harness.Claimer;
import dev.sluice.blackbox.harness.Json;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** How one job ends, whatever its handler is given, throws or returns, while its worker goes on. */
final class Endings {

    /** More digits than a double holds. */
    static final String LONG_DECIMAL = "0.12345678901234567890123";

    private Endings() {}

    static Consumer<Stage> isRetried(String type, Object input, String cause) {
        return stage -> assertThat(
                        run(stage, type, input, "failed", 2).path("error").asText())
                .containsPattern(cause);
    }

    static Consumer<Stage> failsForGood(String type, Object input, String cause) {
        return stage -> assertThat(
                        run(stage, type, input, "failed", 1).path("error").asText())
                .containsPattern(cause);
    }

    static Consumer<Stage> gives(String type, Object input, String result) {
        return stage -> assertThat(
                        run(stage, type, input, "succeeded", 1).path("result").asText())
                .isEqualTo(result);
    }

    /** The handler saves the value, spawns a job with it, and returns it. */
    static Consumer<Stage> isWritten(String value, String json) {
        return stage -> {
            JsonNode job = run(stage, "writes", value, "succeeded", 1);
            String spawned =
                    "/v1/jobs?queue=" + stage.queue + "&key=" + job.path("id").asText();
            JsonNode child =
                    stage.service.job(Json.ids(stage.service.list(spawned)).get(0));

            assertThat(job.path("result").toString()).matches(json);
            assertThat(child.path("input")).isEqualTo(job.path("result"));
        };
    }

    static Consumer<Stage> isExactOrFails(String number) {
        return stage -> {
            // The answer to a batch does not repeat the input, which the test could not parse.
            List<ObjectNode> batch = List.of(reading(stage, new RawValue(number)));
            stage.besideAHealthyJob(
                    () -> assertExactOrFailed(stage, stage.submitAll(batch).get(0), number));
        };
    }

    static void checkpointIsExactOrFails(Stage stage) {
        String id = stage.service.submit(reading(stage, "checkpoint"));
        Claimer earlier = new Claimer(stage.service, "earlier", "reads");
        JsonNode claimed = stage.claim(earlier);
        earlier.heartbeat(beat(claimed).put("checkpoint", new BigDecimal(LONG_DECIMAL)));
        earlier.settle(outcome(claimed, "released"));

        assertExactOrFailed(stage, id, LONG_DECIMAL);
    }

    static void earlierResultIsExactOrFails(Stage stage) {
        ObjectNode second = reading(stage, "result");
        second.putArray("after").add("first");
        List<String> ids = stage.submitAll(List.of(stage.job("by_hand", 0).put("name", "first"), second));
        Claimer earlier = new Claimer(stage.service, "earlier", "by_hand");
        earlier.settle(succeeded(stage.claim(earlier)).put("result", new BigDecimal(LONG_DECIMAL)));

        assertExactOrFailed(stage, ids.get(1), LONG_DECIMAL);
    }

    static void threadsAreKept(Stage stage) {
        List<String> ids = stage.submitAll(nCopies(40, stage.job("names_its_thread", 0)));
        stage.worker();

        assertThat(ids.stream()
                        .map(id -> stage.end(id, "succeeded").path("result"))
                        .distinct())
                .hasSizeLessThanOrEqualTo(stage.concurrency);
    }

    private static JsonNode run(Stage stage, String type, Object input, String state, int runs) {
        return stage.run(retrying(2, stage.job(type, input)), state, runs);
    }

    private static ObjectNode reading(Stage stage, Object input) {
        return retrying(2, stage.job("reads", input));
    }

    private static void assertExactOrFailed(Stage stage, String id, String number) {
        stage.worker();
        JsonNode job = stage.end(id);
        if (job.path("state").asText().equals("succeeded")) {
            String read = job.path("result").asText();
            assertThat(read.toLowerCase(Locale.ROOT).replace("e+", "e")).isEqualTo(number);
        } else {
            assertThat(job.path("error").asText()).containsPattern("(?i)number|exact|digits|exponent");
            assertThat(job.path("attempts").findValuesAsText("error"))
                    .as("failures of %s", job)
                    .containsOnlyOnce(job.path("error").asText());
        }
    }
}
