package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.batch;
import static dev.sluice.blackbox.harness.Json.httpJob;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Reply;
import dev.sluice.blackbox.harness.Shared;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every mistake is caught at the door, with a problem answer that names the field. */
class BadRequestsIT {

    private static final int MIB = 1 << 20;

    @AutoClose
    private static final Target target = new Target();

    private final Client service = Shared.service(Store.MEMORY);
    private final String queue = service.newQueue(Map.of());

    @AfterEach
    void nothingIsLeftBehind() {
        assertThat(service.list("/v1/jobs?queue=" + queue)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"type": null}                                 | type
            {"type": "email"}                              | fetch
            {"input": null}                                | input
            {"input": "text"}                              | input
            {"input": {}}                                  | url
            {"input": {"url": "not a URL"}}                | url
            {"input": {"urll": "x"}}                       | urll
            {"queue": "nowhere"}                           | default
            {"urgency": 1}                                 | urgency
            {"urgency": 1}                                 | timeout
            {"key": ""}                                    | key
            {"key": ["a"]}                                 | key
            {"delay": "soon"}                              | delay
            {"delay": -1}                                  | delay
            {"delay": "-1s"}                               | delay
            {"delay": "PT-1S"}                             | delay
            {"delay": 9223372036854775808}                 | delay
            {"delay": "9223372036854775808ms"}             | delay
            {"delay": "9223372036854775807d"}              | delay
            {"delay": "PT9223372036854775807S"}            | delay
            {"delay": "1s", "runAt": "2030-01-01T00:00:00Z"} | runAt
            {"runAt": "tomorrow"}                          | runAt
            {"runAt": "2030-01-01T00:00:00"}               | runAt
            {"runAt": "+999999999-01-01T00:00:00Z"}        | runAt
            {"timeout": "0s"}                              | timeout
            {"timeout": "9223372036854775807s"}            | timeout
            {"retry": 3}                                   | retry
            {"retry": {"attempts": 0}}                     | attempts
            {"retry": {"attempts": 1.5}}                   | attempts
            {"retry": {"attempts": "many"}}                | attempts
            {"retry": {"attempts": 99999999999}}           | attempts
            {"retry": {"backoff": "-5s"}}                  | backoff
            {"retry": {"maxBackoff": "never"}}             | maxBackoff
            {"retry": {"tries": 3}}                        | tries
            {"callback": "done"}                           | callback
            {"callback": "mailto:ops@localhost"}           | callback
            """)
    void badJobIsRefused(String change, String named) {
        ObjectNode job = job().setAll((ObjectNode) Json.parse(change));

        assertThat(service.post("/v1/jobs", job).problem(400)).contains(named);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "null", "[]", "7", "{", "{} {}", "type=http", "{\"a\": 1, \"a\": 2}"})
    void bodyThatIsNoJsonObjectIsRefused(String body) {
        service.post("/v1/jobs", body).problem(400);
        service.post("/v1/batches", body).problem(400);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                          | jobs
            {"jobs": []}                | jobs
            {"jobs": [null]}            | jobs[0]
            {"jobs": {}}                | jobs
            {"jobs": [{"input": {}}]}   | type
            {"job": []}                 | job
            """)
    void badBatchIsRefused(String body, String named) {
        assertThat(service.post("/v1/batches", body).problem(400)).contains(named);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"capacity": 0}         | capacity
            {"capacity": "big"}     | capacity
            {"whenFull": "drop"}    | reject
            {"maxWait": "-1s"}      | maxWait
            {"concurrency": -1}     | concurrency
            {"keyConcurrency": 0}   | keyConcurrency
            {"keyCapacity": 0}      | keyCapacity
            {"rate": 0}             | rate
            {"rate": 1e999}         | rate
            {"paused": "maybe"}     | paused
            {"size": 5}             | size
            """)
    void badQueueIsRefusedAndChangesNothing(String body, String named) {
        String path = "/v1/queues/" + queue;
        JsonNode before = service.get(path).json();

        assertThat(service.put(path, body).problem(400)).contains(named);
        assertThat(service.get(path).json()).isEqualTo(before);
    }

    @Test
    void queueNameMustFitInAUrl() {
        assertThat(service.put("/v1/queues/two%20words", "{}").problem(400)).contains("name");
        assertThat(service.put("/v1/queues/" + "q".repeat(1000), "{}").problem(400))
                .contains("name");
    }

    @ParameterizedTest
    @CsvSource({
        "/v1/jobs?state=done, succeeded",
        "/v1/jobs?type=email, fetch",
        "/v1/jobs?queue=nowhere, default",
        "/v1/jobs?limit=0, limit",
        "/v1/jobs?limit=many, limit",
        "/v1/jobs?limit=99999999999, limit",
        "/v1/jobs?cursor=%21%21, cursor",
        "/v1/jobs?status=failed, status",
        "/v1/queues?limit=-1, limit"
    })
    void badQueryIsRefused(String path, String named) {
        assertThat(service.get(path).problem(400)).contains(named);
    }

    @ParameterizedTest
    @ValueSource(strings = {"soon", "-1s", "6m"})
    void badWaitIsRefusedBeforeTheJobIsStored(String wait) {
        assertThat(service.post("/v1/jobs?wait=" + wait, job()).problem(400)).contains("wait");
    }

    @ParameterizedTest
    @CsvSource({
        "GET, /v1/jobs/unknown",
        "GET, /v1/jobs/unknown?wait=5m",
        "POST, /v1/jobs/unknown/cancel",
        "POST, /v1/jobs/unknown/retry",
        "GET, /v1/batches/unknown?wait=5m",
        "POST, /v1/batches/unknown/cancel",
        "POST, /v1/batches/unknown/retry",
        "GET, /v1/queues/unknown",
        "DELETE, /v1/queues/unknown",
        "POST, /v1/queues/unknown/pause",
        "POST, /v1/queues/unknown/resume",
        "POST, /v1/queues/unknown/retry",
        "GET, /v1/unknown",
        "GET, /unknown"
    })
    void whatDoesNotExistIsNotFound(String method, String path) {
        assertThat(service.send(method, path, null).problem(404)).contains("unknown");
    }

    @Test
    void wrongMethodIsAProblem() {
        assertThat(service.delete("/v1/jobs").problem(405)).contains("DELETE");
    }

    @Test
    void wrongContentTypeIsAProblem() {
        Reply reply = service.withHeader("Content-Type", "application/x-www-form-urlencoded")
                .post("/v1/jobs", job());

        assertThat(reply.problem(415)).contains("application/json");
    }

    @Test
    void jobPastOneMibIsTooLargeAloneOrInABatch() {
        ObjectNode job = job();
        job.withObject("input").put("body", "x".repeat(MIB));

        assertThat(service.post("/v1/jobs", job).problem(413)).contains("1 MiB");
        assertThat(service.post("/v1/batches", batch(List.of(job))).problem(413))
                .contains("jobs[0]", "1 MiB");
    }

    @Test
    void batchPastItsLimitsIsTooLarge() {
        service.put("/v1/queues/" + queue, Map.of("capacity", 20_000)).expect(200);
        ObjectNode heavy = job();
        heavy.withObject("input").put("body", "x".repeat(MIB / 2));

        assertThat(service.post("/v1/batches", batch(nCopies(10_001, job()))).problem(413))
                .containsPattern("10,?000");
        assertThat(service.post("/v1/batches", batch(nCopies(32, heavy))).problem(413))
                .contains("16 MiB");
    }

    @Test
    void jsonNestedTooDeepIsRefused() {
        String nested = "[".repeat(5000) + "]".repeat(5000);
        String job = Json.text(job()).replace("\"url\"", "\"body\":" + nested + ",\"url\"");

        assertThat(service.post("/v1/jobs", job).problem(400)).contains("64");
    }

    @Test
    void overlongKeysAreRefused() {
        String overlong = "k".repeat(2000);

        assertThat(service.post("/v1/jobs", job().put("key", overlong)).problem(400))
                .contains("key");
        assertThat(service.withHeader("Idempotency-Key", overlong)
                        .post("/v1/jobs", job())
                        .problem(400))
                .contains("Idempotency-Key");
    }

    private ObjectNode job() {
        return httpJob(target.url("/hook")).put("queue", queue);
    }
}
