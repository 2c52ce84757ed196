package dev.sluice.blackbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Background;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.testkit.Store;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The clients against a service of their own, which has a token and is restarted. */
class ClientOutagesIT extends InEveryLanguage {

    private static final String TOKEN = "a-token-that-is-long-enough";

    @AutoClose
    private static Service restarted;

    @BeforeAll
    static void startService() {
        restarted = Service.on(Store.SQLITE).with("sluice.token", TOKEN).start();
    }

    @Override
    Client service() {
        return restarted;
    }

    @Test
    void workerWithAWrongTokenStopsAndSaysWhy() {
        Background worker = workerWith("wrong");

        assertThat(worker.awaitExit()).isEqualTo(1);
        assertThat(worker.output()).contains(service.anonymous().get("/v1/jobs").problem(401));
    }

    @Test
    void restartsOfSluiceCostNoAttemptAndRunNothingTwice() {
        String endsMeanwhile = service.submit(held("meanwhile"));
        String endsAfter = service.submit(held("after"));
        Background worker = workerWith(TOKEN);
        worker.awaitOutput("started " + endsMeanwhile);
        worker.awaitOutput("started " + endsAfter);

        restarted.restart();
        restarted.kill();
        open("meanwhile");
        worker.awaitOutput("finished " + endsMeanwhile);
        Background producer = start("producer", Map.of("SLUICE_TOKEN", TOKEN), service.url(""), queue, "one");
        restarted.restart();
        service.awaitState(producer.result(), "succeeded");
        open("after");

        for (String id : List.of(endsMeanwhile, endsAfter)) {
            assertThat(service.awaitState(id, "succeeded").path("attempts")).hasSize(1);
            assertThat(worker.output()).containsOnlyOnce("started " + id);
        }
    }

    private Background workerWith(String token) {
        return start("worker", Map.of("SLUICE_TOKEN", token), service.url(""), queue, "patient", 4, 5, 600);
    }
}
