package dev.sluice.blackbox;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.sluice.blackbox.harness.Claimer.failed;
import static dev.sluice.blackbox.harness.Claimer.succeeded;
import static dev.sluice.blackbox.harness.Json.batch;
import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.microsoft.playwright.Browser.NewContextOptions;
import com.microsoft.playwright.Page;
import dev.sluice.blackbox.harness.Browser;
import dev.sluice.blackbox.harness.Claimer;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.DatabaseProxy;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Setup;
import dev.sluice.testkit.Postgres;
import dev.sluice.testkit.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * The overview and what each token is shown, on one of two replicas while the work goes through the other. A token for
 * one queue gives a test an overview of its own.
 */
class DashboardTokensIT {
    private static final List<String> QUEUES = List.of("hooks", "orders", "mail", "shop", "sums");

    @AutoClose
    private static DatabaseProxy network;

    @AutoClose
    private static Service service;

    @AutoClose
    private static Service replica;

    private final List<Browser> browsers = new ArrayList<>();

    @BeforeAll
    static void start() {
        network = new DatabaseProxy();
        Setup setup = Service.on(Store.POSTGRES)
                .with("sluice.postgres.url", network.url(Postgres.newDatabase()))
                .with("sluice.token", "admin");
        for (String scope : List.of("read", "submit")) {
            setup.with("sluice.tokens." + scope + ".secret", scope).with("sluice.tokens." + scope + ".scopes", scope);
        }
        for (String queue : QUEUES) {
            setup.with("sluice.tokens." + queue + ".secret", queue)
                    .with("sluice.tokens." + queue + ".scopes", "read,operate")
                    .with("sluice.tokens." + queue + ".queues", queue + "," + queue + "-bulk");
        }
        service = setup.launch();
        replica = setup.start();
        service.awaitReady();
        QUEUES.forEach(queue -> {
            service.put("/v1/queues/" + queue, Map.of()).expect(200);
            service.put("/v1/types/" + queue, Map.of()).expect(200);
        });
    }

    @AfterEach
    void closeBrowsers() {
        browsers.forEach(Browser::close);
    }

    @Test
    void retryThatHangsIsNotAllClear() {
        Claimer worker = new Claimer(service, "hooks", "hooks");
        String id = service.submit(retrying(3, job("hooks")));
        JsonNode first = worker.next();
        Page page = open("hooks", "/");
        assertThat(page.locator("#verdict h1")).hasText("All clear");

        worker.settle(failed(first, "timed out"));
        JsonNode second = worker.next();
        page.click("text=1 job of hooks is retrying");
        assertThat(page.locator("#jobs tbody th")).hasText(new String[] {id});

        worker.settle(succeeded(second));
        assertThat(open("hooks", "/").locator("#verdict h1")).hasText("All clear");
    }

    @Test
    void keyThatIsStoppedBrokenFullOrPausedIsNotAllClear() {
        Claimer worker = new Claimer(service, "orders", "orders");
        Map<String, ?> breaker = Map.of("failures", 1, "cooldown", "1h");
        service.put("/v1/queues/orders", Map.of("order", "strict", "keyCapacity", 2, "breaker", breaker));
        Page page = open("orders", "/");
        assertThat(page.locator("#verdict h1")).hasText("All clear");

        String stopper = service.submit(job("orders").put("key", "ann"));
        worker.settle(failed(worker.next(), "bad").put("permanent", true));
        service.delete("/v1/jobs/" + stopper).expect(204);
        String breaking = service.submit(job("orders").put("key", "bob"));
        worker.settle(failed(worker.next(), "down"));
        service.post("/v1/jobs/" + breaking + "/cancel").expect(200);
        ObjectNode later = job("orders").put("key", "<cy>").put("delay", "1h");
        service.post("/v1/batches", batch(List.of(later, later))).expect(202);
        service.post("/v1/queues/orders/keys/di/pause").expect(200);
        service.post("/v1/queues/orders/keys/ed/pause").expect(200);

        assertThat(page.locator(".concerns a")).hasText(new String[] {
            "key ann of orders is stopped by a failed job",
            "key bob of orders has its breaker open",
            "key <cy> of orders is full",
            "2 keys of orders are paused"
        });
        assertThat(page.locator("#causes")).containsText("it has a keyCapacity of 2");
        page.click("text=has its breaker open");
        assertThat(page.locator("#keys tbody th")).hasText(new String[] {"bob"});
    }

    @Test
    void missingWorkerIsToldApartFromOneOnAnotherQueue() {
        service.put("/v1/queues/mail-bulk", Map.of()).expect(200);
        service.submit(job("mail").put("queue", "mail-bulk"));
        Page page = open("mail", "/workers");
        assertThat(page.locator("#unserved p")).hasText("no worker serves mail: 1 job waits");

        Claimer worker = new Claimer(service, "mailer", "mail");
        worker.claim(worker.ask().putPOJO("queues", List.of("mail")));

        assertThat(page.locator("#unserved p"))
                .hasText("no worker serves mail in the queue mail-bulk, only in others: 1 job waits");
        assertThat(page.locator("#workers")).containsText("mailer");
    }

    @Test
    void figuresCoverBothReplicasAndOnlyTheTokensQueues() {
        service.put("/v1/queues/hidden", Map.of()).expect(200);
        for (Client either : List.of(service, replica)) {
            Claimer worker = new Claimer(either, "sums", "sums");
            for (String queue : List.of("sums", "hidden", "hidden")) {
                either.submit(job("sums").put("queue", queue));
                worker.settle(succeeded(worker.next()));
            }
        }

        assertThat(open("sums", "/").locator("#activity .legend b")).hasText(new String[] {"2", "2", "0"});
        assertThat(open("sums", "/types").locator("tr:has-text('sums') [data-label=Succeeded]"))
                .hasText("2");
        assertThat(open("sums", "/types/sums").locator("[data-label=Succeeded]"))
                .hasText(new String[] {"2", "2", "2"});
        assertThat(open("read", "/types/sums").locator("[data-label=Succeeded]"))
                .hasText(new String[] {"6", "6", "6"});
    }

    @Test
    void tokenIsOfferedOnlyWhatItMayDo() {
        service.put("/v1/schedules/shop", Map.of("cron", "@yearly", "job", job("shop")))
                .expect(200);
        service.submit(job("shop").put("key", "acme").put("delay", "1h"));

        for (String path : List.of("/", "/queues", "/queues/shop", "/schedules", "/schedules/shop")) {
            assertThat(open("shop", path).locator("main [hx-post]")).not().hasCount(0);
            assertThat(open("read", path).locator("main [hx-post], main [hx-get^='/bulk/']"))
                    .hasCount(0);
        }
        Page page = open("shop", "/queues/shop");
        page.click("#limits-shop");
        assertThat(page.locator("#sheet [name=capacity]")).isDisabled();
        assertThat(page.locator("#sheet button")).hasText(new String[] {"Close"});
    }

    @Test
    void tokenThatIsRefusedGetsAPage() {
        Page page = open("shop", "/queues/orders");
        assertThat(page.locator("#refused")).containsText("this token may not use the queue orders");
        page.click("text=Go to the overview");
        assertThat(page.locator("#queues tbody th")).hasText(new String[] {"shop"});
        assertThat(open("shop", "/nowhere").locator("#refused h1")).hasText("Not Found");

        page = open("submit", "/");
        assertThat(page.locator("#refused")).containsText("the token submit lacks the scope read");
        assertThat(page.locator("#refused")).hasCSS("text-align", "center");
        assertThat(page.locator(".top nav")).isHidden();
        replica.withHeader("Authorization", "Bearer submit")
                .withHeader("Accept", "text/html, */*")
                .get("/v1/queues")
                .problem(403);
    }

    @Test
    void pageLoadedInAnOutageComesBackByItself() {
        Page page;
        network.reset();
        try {
            eventually().until(() -> !replica.isReady());
            page = open("shop", "/queues/shop");
            assertThat(page.locator("#refused")).containsText("the store is unreachable");
        } finally {
            network.restore();
            service.awaitReady();
            replica.awaitReady();
        }

        assertThat(page).hasTitle("Queue shop · Sluice");
        assertThat(page.locator("#pulse")).hasText("Live");
    }

    private Page open(String token, String path) {
        Browser browser = new Browser(new NewContextOptions().setHttpCredentials("anyone", token));
        browsers.add(browser);
        return browser.open(replica, path);
    }

    private static ObjectNode job(String queue) {
        return Json.job(queue, Map.of()).put("queue", queue);
    }
}
