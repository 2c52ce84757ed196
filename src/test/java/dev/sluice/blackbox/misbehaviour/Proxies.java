package dev.sluice.blackbox.misbehaviour;

import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Background;
import dev.sluice.blackbox.harness.HaProxy;
import dev.sluice.blackbox.harness.Nginx;
import dev.sluice.blackbox.harness.Service.Signal;
import dev.sluice.blackbox.harness.Shared;
import dev.sluice.blackbox.harness.Target;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What stands between a client and Sluice, and answers in its place. */
final class Proxies {

    /** What Docker allows before it kills. A claim waits twice as long. */
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(10);

    private Proxies() {}

    /** A worker keeps its outcome until Sluice answers again, and a producer says who did not. */
    static Consumer<Stage> isAnOutage(int status, String contentType, String body) {
        return stage -> {
            try (Target proxy = proxyFor(stage)) {
                Stage.Gated finished = stage.startGated();
                proxy.otherwise(call -> call.reply(status, Map.of("Content-Type", contentType, "Location", "/"), body));

                finished.finish();
                Background producer = stage.producer(0, 0);
                assertThat(producer.awaitExit()).isNotZero();
                assertThat(producer.output()).containsPattern("(?i)\\bnot\\b.{0,20}\\bSluice");
                assertThat(proxy.calls("/v1/jobs")).as("the producer's tries").hasSizeGreaterThan(1);
                eventually().alias("the outcome").until(() -> callsWith(proxy, "through the gate") > 0);
                stage.worker().awaitOutput("Sluice");
                proxy.otherwise(call -> call.forward(stage.service));

                stage.end(finished.id(), "succeeded");
                stage.assertStillWorks();
                assertThat(stage.runs(finished.id())).isEqualTo(1);
                assertThat(stage.worker().output()).doesNotContain("the worker exited");
            }
        };
    }

    static void blockedOutcomeHoldsUpNoOtherAndIsGivenUp(Stage stage) {
        try (Target proxy = proxyFor(stage)) {
            proxy.otherwise(call -> {
                if (call.text().contains("forbidden word")) {
                    call.reply(403, "blocked");
                } else {
                    call.forward(stage.service);
                }
            });
            String blocked = stage.service.submit(stage.job("returns", "forbidden word"));
            Background worker = stage.workerToStop();
            eventually().until(() -> callsWith(proxy, "forbidden word") > 0);

            stage.besideAHealthyJob(() -> stage.end(stage.service.submit(stage.job("healthy", 0)), "succeeded"));
            assertThat(stage.service.state(blocked)).isEqualTo("running");
            stage.service.post("/v1/jobs/" + blocked + "/cancel").expect(200);

            // It would wait a whole lease for an outcome that it still kept.
            assertStopsInTime(worker);
        }
    }

    /** Unless it is told otherwise, nginx takes bodies of up to 1 MiB. */
    static void resultTooLargeForTheProxyFailsForGood(Stage stage) {
        try (Nginx nginx = nginxFor(stage, "")) {
            stage.url = nginx.url("");
            Endings.failsForGood("returns", 2, "413|(?i)too large").accept(stage);
        }
    }

    static void claimRefusedAsTooLargeIsAnOutage(Stage stage) {
        try (Target proxy = proxyFor(stage)) {
            proxy.otherwise(call -> call.reply(413));
            stage.worker();
            eventually().until(() -> proxy.calls("/v1/claims").size() > 1);
            proxy.otherwise(call -> call.forward(stage.service));

            stage.assertStillWorks();
            assertThat(stage.worker().output()).doesNotContain("the worker exited");
        }
    }

    static Consumer<Stage> waitOutlastsTheProxy(int delaySeconds, int waitSeconds, String printed) {
        return stage -> {
            stage.worker();
            try (Nginx nginx = nginxFor(stage, "proxy_read_timeout 1s;")) {
                stage.url = nginx.url("");

                assertThat(stage.producer(delaySeconds, waitSeconds).result()).endsWith(printed);
                assertThat(stage.service.list("/v1/jobs?queue=" + stage.queue)).hasSize(2);
            }
        };
    }

    static void idleWorkerStopsAtOnceAndTakesNoJob(Stage stage) {
        try (var haProxy = new HaProxy(List.of(stage.service, Shared.replica(stage.store)))) {
            stage.url = haProxy.url("");
            Background worker = stage.workerToStop();
            stage.assertStillWorks();
            stage.service.letPass(Duration.ofMillis(500));

            assertStopsInTime(worker);

            String id = stage.service.submit(stage.job("healthy", 0));
            stage.service.letPass(Duration.ofMillis(500));
            assertThat(stage.service.job(id).path("attempts")).isEmpty();
        }
    }

    private static void assertStopsInTime(Background worker) {
        Instant killed = Instant.now().plus(TIME_TO_STOP);
        worker.signal(Signal.TERM);
        assertThat(worker.awaitExit()).isIn(0, 143);
        assertThat(Instant.now()).as("the worker's end").isBefore(killed);
    }

    private static Target proxyFor(Stage stage) {
        var proxy = new Target();
        proxy.otherwise(call -> call.forward(stage.service));
        stage.url = proxy.url("");
        return proxy;
    }

    private static Nginx nginxFor(Stage stage, String settings) {
        String location = "location /v1/ { proxy_pass http://sluice; proxy_set_header Host $http_host; %s }";
        return new Nginx(List.of(stage.service), location.formatted(settings));
    }

    private static long callsWith(Target proxy, String text) {
        return proxy.calls().stream().filter(call -> call.text().contains(text)).count();
    }
}
