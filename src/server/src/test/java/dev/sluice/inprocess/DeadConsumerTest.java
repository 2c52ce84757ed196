package dev.sluice.inprocess;

import static dev.sluice.testkit.Waits.eventually;
import static io.restassured.RestAssured.given;

import dev.sluice.consumer.QueueConsumer;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.TestProfile;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@QuarkusTest
@TestProfile(DeadConsumerTest.ServiceOfItsOwn.class)
class DeadConsumerTest {
    /** No other test can use the service afterwards. */
    public static class ServiceOfItsOwn extends SmallService {}

    @Test
    void livenessGoesDownWhenTheConsumerDies() {
        eventually().until(() -> consumers().size() == 1);
        given().get("/q/health/live").then().statusCode(200);

        consumers().get(0).interrupt();

        eventually().untilAsserted(() -> given().get("/q/health/live").then().statusCode(503));
    }

    private static List<Thread> consumers() {
        return Thread.getAllStackTraces().entrySet().stream()
                .filter(thread -> Stream.of(thread.getValue())
                        .anyMatch(frame -> frame.getClassName().equals(QueueConsumer.class.getName())))
                .map(Map.Entry::getKey)
                .toList();
    }
}
