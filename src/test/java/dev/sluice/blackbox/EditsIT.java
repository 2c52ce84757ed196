package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.assertFields;
import static dev.sluice.blackbox.harness.Json.loose;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Reply;
import dev.sluice.blackbox.harness.Stretch;
import dev.sluice.blackbox.harness.Target;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A retry by hand with a patch of the input. */
class EditsIT extends WithSteps {
    @Test
    void patchIsMergedIntoTheInputThatTheNextAttemptGets() {
        String input =
                "{\"to\": {\"city\": \"Lyon\", \"zip\": 1}, \"gift\": true, \"note\": null, \"total\": 1.10, \"n\": 1970670598291982291}";
        String id = service.post(
                        "/v1/jobs",
                        "{\"type\": \"%s\", \"queue\": \"%s\", \"input\": %s}".formatted(type, queue, input))
                .id();
        next(id).failForGood("no such zip");
        assertThat(service.job(id).has("editedAt")).isFalse();

        Reply edited = edit(id, "{to: {zip: 69001}, gift: null}").expect(200);

        assertThat(edited.body()).contains("\"total\":1.10");
        assertThat(Json.time(replica.job(id), "/editedAt")).isEqualTo(Json.time(edited.json(), "/runAt"));
        Stretch again = next(id);
        assertThat(again.claimed().path("input"))
                .isEqualTo(loose("{to: {city: 'Lyon', zip: 69001}, note: null, total: 1.10, n: 1970670598291982291}"));
        again.succeed(1);
    }

    @Test
    void httpJobKeepsItsCredentialsAndTakesTheKeyOfItsNewHost() {
        configure(Map.of("order", "strict"));
        target.on("/old", call -> call.reply(404, ""));
        String id = service.run(
                        Json.job("http", Map.of("url", target.url("/old"), "headers", Map.of("X-Key", "hunter2")))
                                .put("queue", queue))
                .path("id")
                .asText();
        String behind = service.submit(job("/behind"));
        try (var moved = new Target()) {
            assertThat(edit(id, "{url: '%s'}".formatted(moved.url("/new")))
                            .expect(200)
                            .body())
                    .doesNotContain("hunter2");

            assertFields(service.awaitState(id, "succeeded"), "{key: '127.0.0.1:%d'}".formatted(moved.port()));
            assertThat(moved.calls("/new").get(0).header("X-Key")).isEqualTo("hunter2");
        }
        service.awaitState(behind, "succeeded");
    }

    @Test
    void editThatASubmitWouldRefuseChangesNothing() {
        target.on("/old", call -> call.reply(404, ""));
        JsonNode before = service.run(job("/old"));
        String id = before.path("id").asText();

        assertThat(edit(id, "{url: 'ftp://example.com'}").problem(400)).contains("url");
        assertThat(edit(id, "{url: null}").problem(400)).contains("url");
        assertThat(edit(id, "{headers: {Authorization: '***'}}").problem(400)).contains("mask");
        edit(id, "{body: '%s'}".formatted("x".repeat(1 << 20))).problem(413);
        assertThat(service.job(id)).isEqualTo(before);
    }

    @Test
    void jobThatCannotBeRetriedKeepsItsInput() {
        Stretch run = begin();
        edit(run.id(), "{width: 1}").problem(409);
        run.succeed(1);
        edit(run.id(), "{width: 1}").problem(409);

        assertFields(service.job(run.id()), "{input: {width: 200}, editedAt: null}");
    }

    @Test
    void editGoesWithARetryFromAStep() {
        Stretch run = begin();
        run.steps("part", 3);
        run.failForGood("too wide");

        replica.post("/v1/jobs/" + run.id() + "/retry", loose("{from: 'part#2', input: {width: 1}}"))
                .expect(200);

        assertThat(service.timeline(run.id())).containsExactly("step part succeeded");
        assertFields(service.job(run.id()), "{input: {width: 1}}");
    }

    private Reply edit(String id, String patch) {
        return replica.post("/v1/jobs/" + id + "/retry", Map.of("input", loose(patch)));
    }
}
