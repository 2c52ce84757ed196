package dev.sluice.blackbox;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.blackbox.harness.Json.loose;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.sluice.blackbox.harness.Json;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Finding a job, and knowing it in a list. */
class DashboardFindingIT extends OnTwoReplicas {

    @Test
    void rowShowsItsStepItsLabelsAndItsMaskedUrl() {
        configure(Map.of("paused", true));
        String url = target.url("/hook?token=hunter2");
        submitAll(List.of(
                httpJob(url).put("queue", queue).put("name", "<i>notify").putPOJO("labels", Map.of("order", "<b>7")),
                Json.job("fetch", Map.of("urls", List.of(url))).put("queue", queue),
                job().set(
                                "input",
                                loose("{nested: {url: 'no'}, url: '%s', body: '%s'}"
                                        .formatted(url, "x".repeat(99_000))))));

        Page page = open("/jobs?queue=" + queue);

        String masked = target.url("/hook?token=***");
        assertThat(page.locator("#jobs .url")).hasText(new String[] {masked, masked, masked});
        assertThat(page.locator("#jobs .work").last()).containsText("http <i>notify");
        assertThat(page.locator("#jobs .kind")).hasText("order:<b>7");
        assertThat(page.content()).doesNotContain("hunter2");
    }

    @Test
    void valueAloneFindsItsLabelAndOffersAChoiceOfSeveral() {
        String value = "4711" + queue;
        String ordered = service.submit(job().putPOJO("labels", Map.of("order", value)));
        assertThat(find(value).locator("#jobs tbody th")).hasText(ordered);

        service.submit(job().put("key", value));
        String named = service.submit(job().put("unique", value));
        Page page = find(value);

        assertThat(page.locator("#found a"))
                .hasText(new String[] {"key " + value, "label order:" + value, "unique " + value});
        page.click("#found >> text=unique");
        assertThat(page.locator("#jobs tbody th")).hasText(named);
    }

    @ParameterizedTest
    @CsvSource({"queue, no-such, unknown queue", "label, order, a colon", "from, yesterday, From must be"})
    void typoInAFilterKeepsTheForm(String name, String typo, String why) {
        String id = service.submit(job().put("key", queue));
        Page page = open("/jobs");
        Locator field = page.locator("#filters [name=" + name + "]").first();

        page.fill("#filters [name=key]", queue);
        field.fill(typo);
        page.click("#filters button");
        assertThat(page.locator("#refusal")).containsText(Pattern.compile(why, Pattern.CASE_INSENSITIVE));
        assertThat(field).hasValue(typo);
        field.clear();
        page.click("#filters button");

        assertThat(page.locator("#jobs tbody th")).hasText(id);
    }

    @ParameterizedTest
    @CsvSource({"from=24h, 1", "to=24h, 0", "from=2020-01-31, 1", "to=2020-01-31+09:00:00+UTC, 0"})
    void timeIsADurationOrAsThePagesWriteIt(String filter, int rows) {
        service.submit(job());

        Page page = open("/jobs?queue=" + queue + "&" + filter);

        assertThat(page.locator("#jobs tbody tr")).hasCount(rows);
        assertThat(page.locator("#refusal")).hasCount(0);
    }

    @Test
    void runLeadsToItsScheduleOrOnceThatIsDeletedToItsOtherRuns() {
        service.submit(job());
        service.put("/v1/schedules/" + queue, Map.of("cron", "@yearly", "job", job()))
                .expect(200);
        service.post("/v1/schedules/" + queue + "/run");
        Page page = open("/jobs?schedule=" + queue);
        page.click("#jobs a.id");
        assertThat(page.locator("#schedule")).hasAttribute("href", "/schedules/" + queue);

        service.delete("/v1/schedules/" + queue).expect(204);

        assertThat(page.locator("#schedule")).hasAttribute("href", "/jobs?schedule=" + queue);
        page.click("#schedule");
        assertThat(page.locator("#jobs tbody tr")).hasCount(1);
    }

    @Test
    void jobLeadsToThePageOfItsType() {
        Page page = open("/jobs/" + service.submit(job()));

        page.click("#type");

        assertThat(page).hasURL(replica.url("/types/" + queue));
        assertThat(page.locator("h1")).containsText(queue);
    }

    private Page find(String text) {
        Page page = open("/jobs?queue=" + queue);
        page.fill("#find", text);
        page.press("#find", "Enter");
        page.waitForURL(url -> !url.contains("queue="));
        return page;
    }
}
