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
import dev.sluice.blackbox.harness.Nginx;
import dev.sluice.blackbox.harness.Reply;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Setup;
import dev.sluice.testkit.Host;
import dev.sluice.testkit.Store;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two replicas on PostgreSQL, which nginx serves in turn under {@code /tools/sluice}. */
class DashboardProxyIT {

    private static final String BASE = "/tools/sluice";
    private static final String TOKEN = "a-token-for-the-dashboard";
    private static final String PATHS = """
            [...document.querySelectorAll('*')]
              .flatMap(element => ['href', 'src', 'action', 'hx-get', 'hx-post'].map(name => element.getAttribute(name)))
              .filter(path => path && !path.startsWith('#'))""";

    @AutoClose
    private static Service one;

    @AutoClose
    private static Service other;

    @BeforeAll
    static void start() {
        Setup setup = Service.on(Store.POSTGRES).with("sluice.base-path", BASE).with("sluice.token", TOKEN);
        one = setup.launch();
        other = setup.start();
        one.awaitReady();
    }

    /** With a slash after the host nginx takes the prefix off, and without one it does not. */
    @ParameterizedTest
    @ValueSource(strings = {"http://sluice/", "http://sluice"})
    void dashboardWorksUnderItsPath(String upstream) {
        String queue = one.newQueue(Map.of());
        one.put("/v1/schedules/" + queue, Map.of("cron", "@yearly", "job", httpJob("http://127.0.0.1:9/")));
        ObjectNode first = httpJob("http://127.0.0.1:9/").put("delay", "1h").put("name", "first");
        ObjectNode second = httpJob("http://127.0.0.1:9/").putPOJO("after", List.of("first"));
        String batch = one.post("/v1/batches", batch(List.of(first, second)))
                .expect(202)
                .id();
        try (Nginx nginx = nginx(upstream);
                Browser browser = new Browser(new NewContextOptions().setHttpCredentials("anyone", TOKEN))) {
            Page page = browser.open(nginx, BASE);
            page.click("nav >> text=Jobs");
            page.click("#new");
            page.click("#sheet .primary");
            assertThat(page.locator("#state")).hasText("succeeded");
            String id = page.textContent("h1 .id");
            assertThat(page).hasURL(nginx.url(BASE + "/jobs/" + id));

            page.fill("#find", queue);
            page.press("#find", "Enter");
            page.click("#pause-" + queue);
            assertThat(page.locator("#state")).hasText("paused");
            one.post("/v1/queues/" + queue + "/resume").expect(200);
            assertThat(page.locator("#state")).hasText("idle");

            for (String path : List.of(
                    "/",
                    "/queues",
                    "/queues/" + queue,
                    "/jobs",
                    "/jobs/" + id,
                    "/batches",
                    "/batches/" + batch,
                    "/types",
                    "/types/http",
                    "/queues/default/retrying",
                    "/workers",
                    "/jobs?queue=default",
                    "/schedules",
                    "/schedules/" + queue,
                    "/jobs/nope")) {
                assertThat((List<?>) browser.open(nginx, BASE + path).evaluate(PATHS))
                        .as("the links of %s", path)
                        .isNotEmpty()
                        .allMatch(link -> link.toString().startsWith(BASE + "/"));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"http://sluice/", "http://sluice"})
    void locationAndTheApiDescriptionFollowThePath(String upstream) {
        try (Nginx nginx = nginx(upstream)) {
            Client caller = nginx.withHeader("Authorization", "Bearer " + TOKEN);

            Reply stored = caller.post(
                    BASE + "/v1/jobs?wait=0s", httpJob("http://127.0.0.1:9/").put("delay", "1h"));

            assertThat(stored.expect(202).header("Location")).isEqualTo(BASE + "/v1/jobs/" + stored.id());
            caller.get(stored.header("Location")).expect(200);
            assertThat(caller.get(BASE + "/q/openapi?format=json")
                            .json()
                            .at("/servers/0/url")
                            .asText())
                    .isEqualTo(BASE);
            nginx.get(BASE + "/v1/jobs").expect(401);
        }
    }

    @Test
    void manualsBlockCarriesTheLimitsOfTheApiAndNothingThatNeedsNoToken() {
        try (Nginx nginx = nginx("http://sluice")) {
            String csv = "n\n" + ("1".repeat(1023) + "\n").repeat(16 * 1024);
            Client caller = nginx.withHeader("Authorization", "Bearer " + TOKEN);
            String upload = BASE + "/v1/reports?queue=" + one.newQueue(Map.of("paused", true));

            caller.post(upload, csv.substring(0, 16 << 20)).expect(202);
            for (String path :
                    List.of("/q/metrics", "/q/health", "/q/health/ready", "//q/%6detrics", "/a%2Fb/../q/metrics")) {
                assertThat(nginx.get(BASE + path).status()).as(path).isIn(401, 404);
            }
        }
        // The longest wait for room, and then for the job's end.
        assertThat(Duration.ofMinutes(
                        Long.parseLong(block().replaceFirst("(?s).*proxy_read_timeout (\\d+)m;.*", "$1"))))
                .isGreaterThan(Duration.ofHours(1).plusMinutes(5));
    }

    @Test
    void pathThatSluiceUsesItselfStopsTheStart() {
        Setup.Exit exit =
                Service.on(Store.MEMORY).with("sluice.base-path", "/jobs").runToExit();

        assertThat(exit.code()).isNotZero();
        assertThat(exit.log()).contains("sluice.base-path cannot begin with /jobs");
    }

    private static Nginx nginx(String upstream) {
        return new Nginx(
                List.of(one, other),
                block().replace("/sluice/", BASE + "/").replace("http://127.0.0.1:8080", upstream));
    }

    private static String block() {
        return Host.unchecked(() -> Files.readString(Path.of("docs/deploying.md")))
                .replaceFirst("(?s).*```nginx\n(.*?)```.*", "$1");
    }
}
