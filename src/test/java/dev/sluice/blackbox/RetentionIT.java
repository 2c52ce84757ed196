package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.batch;
import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.blackbox.harness.Json.ids;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Gate;
import dev.sluice.blackbox.harness.Reply;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RetentionIT {

    @AutoClose
    private final Target target = new Target();

    @ParameterizedTest
    @EnumSource(Store.class)
    void finishedJobsAreForgottenInTheirTimeButMembersStayWithTheirBatch(Store store) {
        try (Service service = Service.on(store)
                .with("sluice.retention.succeeded", "1s")
                .with("sluice.retention.failed", "1h")
                .start()) {
            Gate gate = target.hold("/slow");
            ObjectNode quick = httpJob(target.url("/quick"));
            ObjectNode slow = httpJob(target.url("/slow")).put("timeout", "1h");
            Reply batch =
                    service.post("/v1/batches", batch(List.of(quick, slow)).put("callback", target.url("/done")));
            String earlyMember = batch.expect(202).json().at("/jobs/0").asText();
            service.awaitState(earlyMember, "succeeded");
            String failed = service.submit(httpJob(target.on("/gone", call -> call.reply(410))));
            service.awaitState(failed, "failed");
            String cancelled = service.submit(quick.deepCopy().put("delay", "1h"));
            service.post("/v1/jobs/" + cancelled + "/cancel").expect(200);
            Client keyed = service.withHeader("Idempotency-Key", "order-7");
            String succeeded = keyed.submit(quick);

            awaitGone(service, "/v1/jobs/" + succeeded);

            assertThat(Stream.of(earlyMember, failed, cancelled).map(service::state))
                    .containsExactly("succeeded", "failed", "cancelled");
            assertThat(keyed.submit(quick)).isNotEqualTo(succeeded);

            gate.open();

            assertThat(target.awaitCalls("/done", 1)
                            .get(0)
                            .json()
                            .at("/counts/succeeded")
                            .asInt())
                    .isEqualTo(2);
            awaitGone(service, "/v1/batches/" + batch.id());
            awaitGone(service, "/v1/jobs/" + earlyMember);
            service.awaitCount("default", "succeeded", 0);
            assertThat(ids(service.list("/v1/jobs"))).containsExactly(cancelled, failed);
            assertThat(target.calls("/done")).hasSize(1);
        }
    }

    private static void awaitGone(Service service, String path) {
        eventually().untilAsserted(() -> service.get(path).problem(404));
    }
}
