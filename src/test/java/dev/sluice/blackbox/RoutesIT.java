package dev.sluice.blackbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Reply;
import dev.sluice.blackbox.harness.Shared;
import dev.sluice.testkit.Host;
import dev.sluice.testkit.Store;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What holds for every route that the OpenAPI document lists. */
class RoutesIT {
    private final Client service = Shared.service(Store.MEMORY);
    private final JsonNode document =
            service.get("/q/openapi?format=json").expect(200).json();

    @Test
    void everyRouteRefusesAParameterThatItDoesNotTake() {
        paths().forEach((path, operations) -> methods(operations).forEach(method -> {
            for (String query : List.of("dryRun=true", "dryRun", "Idempotency-Key=7")) {
                assertThat(service.send(method, path + "?" + query, null).problem(400))
                        .as("%s %s", method, path)
                        .startsWith("unknown query parameter \"" + query.replaceFirst("=.*", "") + "\"");
            }
        }));
    }

    @Test
    void everyRouteTakesTheParametersThatItDocuments() {
        paths().forEach((path, operations) -> methods(operations).forEach(method -> {
            List<String> documented = operations
                    .path(method.toLowerCase(Locale.ROOT))
                    .path("parameters")
                    .valueStream()
                    .map(this::resolved)
                    .filter(parameter -> parameter.required("in").asText().equals("query"))
                    .map(parameter -> parameter.required("name").asText())
                    .toList();

            String detail = service.send(method, path + "?x=1", null).problem(400);

            String[] known = detail.split("the known ones are ", -1);
            assertThat(known.length == 1 ? List.<String>of() : List.of(known[1].split(", ", -1)))
                    .as("%s %s", method, path)
                    .containsExactlyInAnyOrderElementsOf(documented);
        }));
    }

    @Test
    void refusedParameterChangesNothing() {
        String queue = "/v1/queues/" + service.newQueue(Map.of());

        service.post(queue + "/pause?key=t01").problem(400);
        service.delete(queue + "?dryRun=true").problem(400);
        service.post(queue.replace("/v1", "") + "/pause?key=t01").expect(400);

        assertThat(service.get(queue).expect(200).json().required("paused").asBoolean())
                .isFalse();
    }

    @Test
    void everyRouteThatTakesNoBodyRefusesOneWithFields() {
        paths().forEach((path, operations) -> methods(operations).stream()
                .filter(method ->
                        !operations.get(method.toLowerCase(Locale.ROOT)).has("requestBody"))
                .forEach(method -> {
                    int plain = service.send(method, path, null).status();

                    assertThat(service.send(method, path, "{\"dryRun\": true}").problem(400))
                            .contains("takes no body", "the field dryRun");
                    assertThat(service.send(method, path, "dryRun=true").problem(400))
                            .contains("takes no body");
                    service.send(method, path, " { }\n").expect(plain);
                    service.send(method, path, "").expect(plain);
                }));
    }

    @ParameterizedTest
    @CsvSource({"--http1.1, Transfer-Encoding: chunked", "--http2-prior-knowledge, Content-Length:"})
    void bodyOfUnknownLengthIsCheckedToo(String version, String header) {
        String queue = "/v1/queues/" + service.newQueue(Map.of());
        Function<String, String> pause = body ->
                Host.run(List.of("curl", "-s", version, "-H", header, "-d", body, service.url(queue + "/pause")));

        assertThat(pause.apply("{\"key\": \"t01\"}")).contains("takes no body");
        assertThat(service.get(queue).json().required("paused").asBoolean()).isFalse();
        assertThat(pause.apply("")).contains("\"paused\":true");
    }

    @Test
    void linkToAPageMayHaveGatheredParameters() {
        service.get("/jobs?utm_source=mail").expect(200);
    }

    @Test
    void wrongMethodIsToldTheRightOnes() {
        paths().forEach((path, operations) -> {
            Reply reply = service.send("PATCH", path, null);

            assertThat(reply.problem(405)).contains("PATCH");
            assertThat(reply.header("Allow").split(", ", -1)).as(path).containsAll(methods(operations));
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DELETE | /v1/jobs           | GET, HEAD, POST
            DELETE | /v1/jobs/          | GET, HEAD, POST
            GET    | /v1/jobs/x/cancel  | POST
            POST   | /v1/queues/default | DELETE, GET, HEAD, PUT
            PUT    | /batches           | GET, HEAD
            """)
    void allowNamesNoOtherMethod(String method, String path, String allowed) {
        assertThat(service.send(method, path, null).expect(405).header("Allow")).isEqualTo(allowed);
    }

    /** Each path, with a name that nothing has in place of its variables. */
    private Map<String, JsonNode> paths() {
        Map<String, JsonNode> paths = new TreeMap<>();
        document.required("paths")
                .forEachEntry((template, operations) -> paths.put(template.replaceAll("\\{\\w+}", "none"), operations));
        assertThat(paths).containsKey("/v1/queues/none/retry");
        return paths;
    }

    private JsonNode resolved(JsonNode parameter) {
        return parameter.has("$ref")
                ? document.requiredAt(parameter.get("$ref").asText().substring(1))
                : parameter;
    }

    private static List<String> methods(JsonNode operations) {
        return List.of("GET", "POST", "PUT", "DELETE").stream()
                .filter(method -> operations.has(method.toLowerCase(Locale.ROOT)))
                .toList();
    }
}
