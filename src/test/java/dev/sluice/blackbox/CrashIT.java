package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.blackbox.harness.Json.retrying;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Load;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** SIGKILL. */
class CrashIT {

    private static final int KILLS = Integer.getInteger("test.kills", 2);

    @AutoClose
    private final Target target = new Target();

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "POSTGRES"})
    void noAcceptedJobIsLostToKillsUnderLoad(Store store) {
        String url = target.on("/work", call -> call.replyAfter(Duration.ofMillis(20), 200));
        try (Service service = start(store);
                var load = new Load(() -> service, retrying(100, httpJob(url)))) {
            for (int kill = 0; kill < KILLS; kill++) {
                load.awaitMore(200);
                service.kill();
                service.restart();
            }
            Set<String> accepted = load.stop();

            service.awaitCount("default", "succeeded", accepted.size());
            assertThat(service.count("default", "scheduled", "queued", "running", "failed"))
                    .isZero();
            assertThat(target.calls().stream().map(Call::jobId).collect(Collectors.toSet()))
                    .isEqualTo(accepted);
            System.out.printf(
                    "%s: %d kills, %d jobs accepted, %d calls%n",
                    store, KILLS, accepted.size(), target.calls().size());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "POSTGRES"})
    void interruptedAttemptsCountSoThatAJobThatKillsTheProcessComesToAnEnd(Store store) {
        target.hold("/poison");
        target.on("/bystander", call -> {
            if (call.number() > 1) {
                call.reply(200);
            }
        });
        try (Service service = start(store)) {
            String bystander = service.submit(retrying(12, httpJob(target.url("/bystander"))));
            target.awaitCalls("/bystander", 1);
            String poison = service.submit(retrying(3, httpJob(target.url("/poison"))));

            for (int start = 1; start <= 3; start++) {
                target.awaitCalls("/poison", start);
                service.kill();
                service.restart();
            }

            JsonNode failed = service.awaitState(poison, "failed");
            assertThat(failed.path("error").asText()).contains("worker", "lost");
            assertThat(failed.path("attempts")).hasSize(3);
            assertThat(target.calls("/poison")).extracting(Call::attempt).containsExactly(1, 2, 3);
            assertThat(service.awaitState(bystander, "succeeded")
                            .at("/attempts/0/error")
                            .asText())
                    .contains("lost");
        }
    }

    /** On SQLite, a lease that no test could wait out shows that recovery does not wait for it. */
    private static Service start(Store store) {
        return Service.on(store)
                .with("sluice.lease", store == Store.SQLITE ? "10m" : "2s")
                .start();
    }
}
