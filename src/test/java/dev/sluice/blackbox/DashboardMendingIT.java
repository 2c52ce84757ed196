package dev.sluice.blackbox;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sluice.blackbox.harness.Claimer.failed;
import static dev.sluice.blackbox.harness.Json.batch;
import static dev.sluice.blackbox.harness.Json.httpJob;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Setup;
import dev.sluice.testkit.Store;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Submitting a job, editing one and sending some again, and who is offered that. */
class DashboardMendingIT extends OnTwoReplicas {

    @Test
    void editKeepsStoredCredentialsAndAMistakeKeepsWhatWasTyped() {
        String url = target.on("/hook", call -> call.reply(call.text().equals("right") ? 200 : 400)) + "?token=hunter2";
        Map<String, ?> input = Map.of("url", url, "body", "wrong", "headers", Map.of("X-Key", "hunter3", "X-Old", "1"));
        String id = service.run(Json.job("http", input).put("queue", queue))
                .get("id")
                .asText();
        Page page = open("/jobs/" + id);
        page.click("#edit");
        Locator field = page.locator("#sheet textarea");
        assertThat(field.inputValue()).doesNotContain("hunter");
        ObjectNode edited = ((ObjectNode) Json.parse(field.inputValue())).put("body", "right");
        edited.withObjectProperty("headers").remove("X-Old");

        Map<String, String> mistakes = Map.of(
                edited.toString().replace("/hook", "/other"),
                "holds the mask",
                edited.toString().replace("X-Key", "X-Renamed"),
                "holds the mask",
                edited.deepCopy().put("method", "SING").toString(),
                "method must be",
                "{\"body\": ",
                "JSON");
        mistakes.forEach((typed, why) -> {
            field.fill(typed);
            page.click("#sheet .primary");
            assertThat(page.locator("#sheet .refusal")).containsText(why);
            assertThat(field).hasValue(typed);
        });
        assertThat(page.locator("#edited")).hasCount(0);
        field.fill(edited.toString());
        page.click("#sheet .primary");

        assertThat(page.locator("#state")).hasText("succeeded");
        assertThat(page.locator("#edited")).containsText("Edited");
        Call sent = target.calls("/hook").get(1);
        assertThat(sent.header("X-Key")).isEqualTo("hunter3");
        assertThat(sent.header("X-Old")).isNull();
        assertThat(sent.request().uri()).endsWith("token=hunter2");
    }

    @Test
    void replayOfAJobOpensItsCopyWhichOutlivesIt() {
        String id = service.run(httpJob(target.url("/")).put("queue", queue))
                .get("id")
                .asText();
        Page page = open("/jobs/" + id);

        page.click("#replay");
        page.click("#agree");
        assertThat(page.locator("#original a")).hasText(id);
        target.awaitCalls("/", 2);
        page.click("#original a");
        page.click("#replays");
        service.delete("/v1/jobs/" + id).expect(204);
        page.click("#jobs a.id");

        assertThat(page.locator("#original")).containsText(id + " deleted");
        assertThat(page.locator("#original a")).hasCount(0);
    }

    @Test
    void replayOfManyCopiesTheFinalJobsThatWereCounted() {
        ObjectNode hook = httpJob(target.url("/")).put("queue", queue);
        service.run(hook);
        service.run(hook);
        service.submit(job());
        Page page = open("/jobs?from=24h&queue=" + queue);
        page.click("#bulk-replay");
        assertThat(page.locator("#proceed")).hasText("Replay 2 jobs");
        service.run(hook);

        page.click("#proceed");

        assertThat(page.locator("#toast")).hasText("2 of 2 replayed.");
        service.awaitCount(queue, "succeeded", 5);
    }

    @Test
    void duplicateUniqueNameIsSaid() {
        ObjectNode job = job().put("unique", "once");
        Page page = submit(job.toString());
        assertThat(page.locator("#state")).hasText("queued");
        assertThat(page.locator("#duplicate")).hasCount(0);

        submit(job.put("input", "second").toString());
        assertThat(page.locator("#duplicate")).containsText("No new job was stored");

        submit(job.put("input", "third").put("onDuplicate", "replace").toString());
        assertThat(page.locator("#duplicate")).containsText("has taken the place of the earlier input");
        assertThat(page.locator("#input code")).containsText("third");
    }

    @Test
    void jobThatIsTooLargeIsToldItsLimit() {
        Page page = submit(job().put("input", "é".repeat(600_000)).toString());

        assertThat(page.locator("#sheet .refusal")).containsText("may have 1 MiB");
    }

    @Test
    void tokenIsOfferedOnlyWhatItMayDo() {
        Setup setup = Service.on(Store.MEMORY).with("sluice.token", "a-token-for-everything");
        Map<String, String> scopes = Map.of("reader", "read", "operator", "read,operate");
        for (Map.Entry<String, String> token : scopes.entrySet()) {
            setup = setup.with("sluice.tokens." + token.getKey() + ".secret", "a-long-secret-of-the-" + token.getKey())
                    .with("sluice.tokens." + token.getKey() + ".scopes", token.getValue());
        }
        try (Service guarded = setup.start()) {
            ObjectNode failing = httpJob(target.on("/", call -> call.reply(410)));
            JsonNode batch = guarded.post(
                            "/v1/batches",
                            batch(List.of(failing, failing.deepCopy().put("delay", "1h"))))
                    .json();
            String failed = "/jobs/"
                    + guarded.awaitFinal(batch.at("/jobs/0").asText()).get("id").asText();
            Page page = browser.open(replica, "/jobs");

            page.setExtraHTTPHeaders(Map.of("Authorization", "Bearer a-long-secret-of-the-reader"));
            for (String path : List.of(
                    failed,
                    "/jobs/" + batch.at("/jobs/1").asText(),
                    "/jobs?type=http",
                    "/batches",
                    "/batches/" + batch.get("id").asText())) {
                assertThat(browser.open(guarded, path).locator("main"))
                        .containsText(Pattern.compile("failed|scheduled"));
                assertThat(page.locator("main button[hx-post], main button[hx-get]"))
                        .hasCount(0);
            }

            page.setExtraHTTPHeaders(Map.of("Authorization", "Bearer a-long-secret-of-the-operator"));
            assertThat(browser.open(guarded, failed).locator("#heading button"))
                    .hasText(new String[] {"Replay", "Retry", "Delete"});
            Client operator = guarded.withHeader("Authorization", "Bearer a-long-secret-of-the-operator");
            operator.withHeader("Content-Type", "application/x-www-form-urlencoded")
                    .post(failed + "/edit", "input=1")
                    .expect(403);
        }
    }

    private Page submit(String job) {
        Page page = open("/jobs?queue=" + queue);
        page.click("#new");
        page.fill("#sheet textarea", job);
        page.click("#sheet .primary");
        return page;
    }
}
