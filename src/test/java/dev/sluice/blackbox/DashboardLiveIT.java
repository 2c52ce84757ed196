package dev.sluice.blackbox;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sluice.blackbox.harness.Json.batch;
import static dev.sluice.blackbox.harness.Json.httpJob;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.microsoft.playwright.Browser.NewContextOptions;
import com.microsoft.playwright.Page;
import dev.sluice.blackbox.harness.Browser;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Shared;
import dev.sluice.testkit.Host;
import dev.sluice.testkit.Store;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** How an open page follows the service. */
class DashboardLiveIT {

    private static final String TOKEN = "a-token-for-the-dashboard";

    @AutoClose
    private final Browser browser = new Browser(new NewContextOptions()
            .setHttpCredentials("anyone", TOKEN)
            .setPermissions(List.of("clipboard-read", "clipboard-write")));

    private final Client service = Shared.service(Store.SQLITE);
    private final String queue = service.newQueue(Map.of("capacity", 99, "paused", true));
    private final ObjectNode job = httpJob("http://127.0.0.1:9/").put("queue", queue);

    @Test
    void updateKeepsFocusAndHalfTypedText() {
        Page page = browser.open(service, "/jobs?queue=" + queue);
        page.focus("[name=key]");
        page.keyboard().type("tent");
        page.keyboard().press("ArrowLeft");

        assertThat(page.locator("#job-" + service.submit(job))).isVisible();

        page.keyboard().type("an");
        assertThat(page.locator("[name=key]")).hasValue("tenant");
    }

    @Test
    void buttonKeepsFocusWhileItsRowChanges() {
        Page page = browser.open(service, "/queues?name=" + queue);
        page.focus("#limits-" + queue);

        service.submit(job);

        assertThat(page.locator("#queue-" + queue + " .ratio").first()).hasText("1 / 99");
        assertThat(page.locator("#limits-" + queue)).isFocused();
    }

    @Test
    void selectedRowOutstaysItsPlaceOnThePageUntilItIsLetGo() {
        String id = service.submit(job);
        Page page = browser.open(service, "/jobs?queue=" + queue);
        page.locator("#job-" + id + " th").selectText();

        service.post("/v1/batches", batch(Collections.nCopies(50, job))).expect(202);

        assertThat(page.locator("#jobs tbody tr")).hasCount(51);
        assertThat(page.evaluate("getSelection().toString().trim()")).isEqualTo(id);
        page.click("h1");
        assertThat(page.locator("#job-" + id)).hasCount(0);
    }

    @Test
    void jobsPageFollowsItWhileItsTextIsSelected() {
        String id = service.submit(job);
        Page page = browser.open(service, "/jobs/" + id);
        page.locator("main").selectText();

        service.post("/v1/jobs/" + id + "/cancel").expect(200);

        assertThat(page.locator("#state")).hasText("cancelled");
        assertThat(page.locator("#next")).hasCount(0);
        assertThat((String) page.evaluate("getSelection().toString()")).contains(id);
    }

    @Test
    void rowStaysUnderThePointer() {
        String id = service.submit(job);
        Page page = browser.open(service, "/jobs?queue=" + queue);
        page.hover("#job-" + id + " .status");

        String newer = service.submit(job);
        service.post("/v1/jobs/" + id + "/cancel").expect(200);

        assertThat(page.locator("#jobs tbody .status")).hasText(new String[] {"cancelled"});
        page.hover("h1");
        assertThat(page.locator("#jobs tbody th")).hasText(new String[] {newer, id});
    }

    @Test
    void pagesThatStandStillSayWhenTheServiceIsGone() {
        try (Service own = Service.on(Store.MEMORY).start();
                Browser other = new Browser()) {
            Page refused = browser.open(own, "/schedules/nope");
            Page held = other.open(own, "/");
            held.click("#pulse");

            own.kill();

            assertThat(refused.locator("#outage")).containsText("Sluice cannot be reached");
            assertThat(held.locator("#outage")).containsText("Sluice cannot be reached");
        }
    }

    @Test
    void heldPageAsksForNothingUntilItIsLetGo() {
        Page page = browser.open(service, "/schedules");
        page.clock().install();
        page.navigate(service.url("/jobs?queue=" + queue));
        page.click("#pulse");
        assertThat(page.locator("#pulse")).hasText("Held");
        assertThat(page.locator("main.htmx-request")).hasCount(0);
        String id = service.submit(job);

        page.clock().runFor(10_000);
        assertThat(page.locator("main.htmx-request")).hasCount(0);
        assertThat(page.locator("#none")).isVisible();

        page.click("#pulse");
        assertThat(page.locator("#job-" + id)).isVisible();
    }

    @Test
    void newServiceOffersAFirstJobAndSaysWhenItIsGone() {
        try (Service fresh =
                Service.on(Store.MEMORY).with("sluice.token", TOKEN).start()) {
            Page page = browser.open(fresh, "/");
            String example = page.inputValue("#welcome textarea");
            page.fill("#welcome textarea", "{\"type\": \"nap\"}");
            page.click("#welcome .primary");
            assertThat(page.locator("#welcome .refusal")).containsText("unknown type \"nap\"");

            page.click("[data-copy]");
            String line = "SLUICE_TOKEN=" + TOKEN + "\n" + page.evaluate("navigator.clipboard.readText()");
            String printed = Host.run(List.of("sh", "-c", line + " --silent"));
            fresh.awaitState(Json.parse(printed).required("id").asText(), "succeeded");
            assertThat(page.locator("#total-succeeded b")).hasText("1");
            assertThat(page.locator("#welcome textarea")).hasValue("{\"type\": \"nap\"}");

            page.fill("#welcome textarea", example);
            page.click("#welcome .primary");
            assertThat(page.locator(".report tbody tr > *"))
                    .hasText(new String[] {"Lima", "1", "75", "Oslo", "2", "160"});

            page.click("text=Overview");
            assertThat(page.locator("#pulse")).hasText("Live");
            fresh.kill();
            assertThat(page.locator("#outage")).containsText("Sluice cannot be reached. What you see is from");
            assertThat(page.locator("#pulse")).hasText("Not live");

            fresh.restart();
            assertThat(page.locator("#outage")).isHidden();
            assertThat(page.locator("#curl")).containsText(fresh.url("/v1/jobs"));
        }
    }
}
