package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.batch;
import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.blackbox.harness.Json.ids;
import static java.net.URLEncoder.encode;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Claimer;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Reply;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A token with every scope, but only for the queue {@code shop}. All that it may not see has "payroll" in its name. */
class TokenQueuesIT {
    @AutoClose
    private static Service admin;

    @AutoClose
    private static final Target TARGET = new Target();

    private static Client shop;
    private static String hiddenJob;
    private static String mixedBatch;

    @BeforeAll
    static void start() {
        admin = Service.on(Store.SQLITE)
                .with("sluice.token", "for-all")
                .env("SLUICE_TOKENS_SHOP_SECRET", "for-the-shop")
                .with("sluice.tokens.shop.scopes", "admin")
                .env("SLUICE_TOKENS_SHOP_QUEUES", "shop,unmade")
                .start();
        shop = admin.withHeader("Authorization", "Bearer for-the-shop");
        shop.put("/v1/queues/shop", Map.of()).expect(200);
        admin.put("/v1/queues/payroll", Map.of()).expect(200);
        TARGET.on("/payroll", call -> call.reply(410));
        hiddenJob = admin.submit(
                httpJob(TARGET.url("/payroll")).put("queue", "payroll").put("key", "payroll-key"));
        admin.awaitState(hiddenJob, "failed");
        mixedBatch = admin.post("/v1/batches", batch(List.of(later("payroll"), later("payroll"), later("shop"))))
                .expect(202)
                .id();
        admin.put("/v1/schedules/payroll", schedule("payroll")).expect(200);
        Claimer clerk = new Claimer(admin, "payroll-clerk", "pay");
        clerk.claim(clerk.ask().set("queues", Json.parse("[\"payroll\"]")));
    }

    @Test
    void everyRouteAboutOneThingRefusesAnothersThing() {
        Map<String, String> theirs =
                Map.of("jobs", hiddenJob, "batches", mixedBatch, "queues", "payroll", "schedules", "payroll");

        assertSoftly(softly -> theirs.forEach((collection, name) -> ScopesIT.ROUTES.keySet().stream()
                .filter(route -> route.matches("\\w+ (/v1)?/" + collection + "/\\{.*"))
                .forEach(route -> softly.assertThat(
                                ScopesIT.call(shop, route, name).status())
                        .as(route)
                        .isEqualTo(403))));

        shop.post("/v1/queues/%70ayroll/pause").problem(403);
        shop.put("/v1/types/pay", Map.of()).problem(403);
        assertThat(admin.state(hiddenJob)).isEqualTo("failed");
    }

    @Test
    void noListOrPageShowsAnothersThing() {
        Stream<String> lists = ScopesIT.ROUTES.keySet().stream()
                .filter(route -> route.startsWith("GET ") && !route.contains("{"))
                .map(route -> route.substring("GET ".length()));
        Stream<String> probing = Stream.of(
                "/v1/queues/unmade",
                "/v1/jobs?queue=unmade",
                "/queues/unmade",
                "/jobs?queue=unmade",
                "/jobs?state=failed");

        assertSoftly(softly -> Stream.concat(lists, probing)
                .forEach(path -> softly.assertThat(shop.get(path).body())
                        .as(path)
                        .doesNotContain("payroll", hiddenJob, "/batches/" + mixedBatch)));
        assertThat(ids(shop.list("/v1/batches"))).doesNotContain(mixedBatch);
        assertThat(shop.list("/v1/jobs?batch=" + mixedBatch)).hasSize(1);
        shop.get("/v1/jobs?queue=payroll").problem(403);
        for (String sought : List.of(hiddenJob, mixedBatch, "payroll", "payroll-key")) {
            assertThat(shop.get("/jobs?id=" + sought).status()).as(sought).isIn(403, 404);
            assertThat(admin.get("/jobs?id=" + sought).status()).as(sought).isEqualTo(303);
        }
    }

    @Test
    void listGoesOnPastWhatItHides() {
        String older = shop.post("/v1/batches", batch(List.of(later("shop"))))
                .expect(202)
                .id();
        Stream.generate(() -> batch(List.of(later("payroll"))))
                .limit(5)
                .forEach(hidden -> admin.post("/v1/batches", hidden).expect(202));
        String newer = shop.post("/v1/batches", batch(List.of(later("shop"))))
                .expect(202)
                .id();
        shop.put("/v1/schedules/ours", schedule("shop")).expect(200);

        assertThat(ids(shop.list("/v1/batches?limit=1"))).startsWith(newer, older);
        assertThat(shop.list("/v1/schedules?limit=1"))
                .extracting(item -> item.path("name").asText())
                .containsExactly("ours");
        shop.post("/v1/schedules/ours/run").expect(202);
    }

    @Test
    void nothingIsSubmittedToAnothersQueue() {
        int before = admin.count("payroll", "scheduled");

        shop.post("/v1/jobs", later("payroll")).problem(403);
        shop.withHeader("Idempotency-Key", "reserved")
                .post("/v1/jobs/reservations", later("payroll"))
                .problem(403);
        shop.post("/v1/jobs", later("shop").without("queue")).problem(403);
        shop.post("/v1/reports?queue=payroll", "n\n1\n").problem(403);
        shop.post("/v1/batches", batch(List.of(later("shop"), later("payroll"))))
                .problem(403);
        shop.put("/v1/schedules/sneak", schedule("payroll")).problem(403);
        shop.put("/v1/schedules/payroll", schedule("shop")).problem(403);
        shop.withHeader("Content-Type", "application/x-www-form-urlencoded")
                .post("/jobs", "job=" + encode(Json.text(later("payroll")), UTF_8))
                .expect(403);

        assertThat(admin.count("payroll", "scheduled")).isEqualTo(before);
    }

    @Test
    void bulkActionLeavesAnothersJobs() {
        admin.submit(later("payroll").put("key", "both"));
        admin.submit(later("shop").put("key", "both"));

        Reply deleted = shop.post("/v1/jobs/delete", Map.of("filter", Map.of("key", "both")));

        assertThat(deleted.expect(200).json()).isEqualTo(Json.parse("{\"matched\": 1, \"changed\": 1}"));
        assertThat(admin.list("/v1/jobs?key=both"))
                .singleElement()
                .matches(job -> job.path("queue").asText().equals("payroll"));
        shop.post("/v1/jobs/cancel", Map.of("filter", Map.of("queue", "payroll")))
                .problem(403);
    }

    @Test
    void anothersIdempotencyKeyIsNeitherShownNorInTheWay() {
        String theirs = admin.withHeader("Idempotency-Key", "order-7").submit(later("payroll"));
        Client keyed = shop.withHeader("Idempotency-Key", "order-7");

        assertThat(keyed.post("/v1/jobs", later("payroll")).problem(403)).doesNotContain(theirs);
        String ours = keyed.submit(later("shop"));
        assertThat(keyed.submit(later("shop"))).isEqualTo(ours).isNotEqualTo(theirs);
        keyed.post("/v1/jobs", later("shop").put("key", "other")).problem(422);

        admin.delete("/v1/jobs/" + theirs).expect(204);
        assertThat(keyed.submit(later("shop"))).isEqualTo(ours);
    }

    @Test
    void workerNeitherTakesNorSettlesNorSpawnsInAnothersQueue() {
        admin.put("/v1/types/pack", Map.of()).expect(200);
        ObjectNode theirs = Json.job("pack", Map.of()).put("queue", "payroll");
        admin.submit(theirs);
        JsonNode theirClaim = new Claimer(admin, "clerk", "pack").next();
        admin.submit(theirs);
        String ours =
                shop.submit(Json.job("pack", Map.of()).put("queue", "shop").put("callback", TARGET.url("/done")));
        Claimer packer = new Claimer(shop, "packer", "pack");

        List<JsonNode> claimed = packer.claimAll();

        assertThat(ids(claimed)).containsExactly(ours);
        assertThat(packer.heartbeat(Claimer.beat(theirClaim))).isEqualTo("lost");
        assertThat(packer.settle(Claimer.succeeded(theirClaim))).isEqualTo("lost");
        assertThat(packer.settle(Claimer.succeeded(claimed.get(0))
                        .set("spawn", batch(List.of(theirs)).get("jobs"))))
                .isEqualTo("invalid");
        assertThat(packer.settle(Claimer.succeeded(claimed.get(0)))).isEqualTo("settled");
        TARGET.awaitCalls("/done", 1);
        assertThat(admin.list("/v1/jobs?queue=default"))
                .as("callbacks that left their queue")
                .isEmpty();
    }

    private static ObjectNode later(String queue) {
        return httpJob(TARGET.url("/never")).put("queue", queue).put("delay", "1h");
    }

    private static Map<String, Object> schedule(String queue) {
        return Map.of("cron", "0 0 29 2 *", "job", later(queue));
    }
}
