package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.batch;
import static dev.sluice.blackbox.harness.Json.job;
import static dev.sluice.blackbox.harness.Json.retrying;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import io.vertx.core.buffer.Buffer;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Results that together are far larger than the heap. */
class LargeResultsIT {
    private static final int ANSWER_BYTES = 3 << 20;

    @ParameterizedTest
    @CsvSource({"SQLITE, http, 100, /result/body", "POSTGRES, fetch, 40, /result/pages/0/body"})
    void jobsThatKeepLargeAnswersAllSucceedFewerAtATime(Store store, String type, int jobs, String body) {
        try (Target target = new Target();
                Service service = Service.on(store).heap("128m").start()) {
            Buffer answer = Buffer.buffer("a".repeat(ANSWER_BYTES));
            String url = target.on("/", call -> call.response().end(answer));
            Map<String, ?> input = type.equals("http")
                    ? Map.of("url", url, "keep", 4_000_000)
                    : Map.of("urls", List.of(url), "keep", 4_000_000);

            List<String> ids = Json.strings(service.post(
                            "/v1/batches", batch(Collections.nCopies(jobs, retrying(1, job(type, input)))))
                    .expect(202)
                    .json()
                    .get("jobs"));

            service.awaitCount("default", "succeeded", jobs);
            assertThat(service.job(ids.get(jobs - 1)).at(body).asText()).hasSize(ANSWER_BYTES);
            assertThat(service.log()).doesNotContain("OutOfMemory");
        }
    }
}
