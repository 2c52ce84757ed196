package dev.sluice.inprocess;

import static dev.sluice.testkit.Waits.eventually;
import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.consumer.Slots;
import dev.sluice.inprocess.FaultyHandler.Fault;
import dev.sluice.job.Lane;
import dev.sluice.job.Limits;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.TestProfile;
import io.restassured.path.json.JsonPath;
import jakarta.inject.Inject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
@TestProfile(SmallService.class)
class FaultyHandlerTest {
    @Inject
    Slots slots;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            THROWS            | 2 | IllegalStateException: thrown
            FAILS             | 2 | IOException: failed
            RETURNS_NULL      | 2 | the handler returned null
            OVERFLOWS         | 2 | StackOverflowError
            NEVER_COMPLETES   | 2 | timed out after 50ms
            FAILS_FOR_GOOD    | 1 | no use
            TOO_LARGE_RESULT  | 1 | a result may have 4 MiB
            UNWRITABLE_RESULT | 1 | the result cannot be written as JSON
            """)
    void faultFailsItsOwnJobAndTheNextOneRuns(Fault fault, int attempts, String error) {
        for (Lane lane : Lane.values()) {
            JsonPath job = run(lane, fault);

            assertThat(job.getString("state")).isEqualTo("failed");
            assertThat(job.getString("error")).startsWith(error);
            assertThat(job.getList("attempts")).hasSize(attempts);
            assertThat(run(lane, Fault.NONE).getString("result")).isEqualTo("fine");
        }
        eventually().until(slots::isIdle);
        given().get("/q/health/live").then().statusCode(200);
    }

    @Test
    void resultOfExactlyTheLimitIsKept() {
        assertThat(run(Lane.COMPUTE, Fault.LARGEST_RESULT).getString("result").length())
                .isEqualTo(Limits.RESULT_BYTES - 2);
    }

    private static JsonPath run(Lane lane, Fault fault) {
        String job = """
                {"type": "faulty-%s", "input": "%s", "timeout": "%s", "retry": {"attempts": 2, "backoff": "0s"}}""".formatted(lane.label(), fault, fault == Fault.NEVER_COMPLETES ? "50ms" : "1h");
        return given().contentType("application/json")
                .body(job)
                .post("/v1/jobs?wait=2m")
                .then()
                .statusCode(200)
                .extract()
                .jsonPath();
    }
}
