package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.retrying;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Background;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Shared;
import dev.sluice.testkit.Store;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a queue, and starts programs on it. */
abstract class WithPrograms {

    final Client service = Shared.service(Store.SQLITE);
    final String queue = service.newQueue(Map.of());

    @TempDir
    Path folder;

    private final List<Background> programs = new ArrayList<>();

    @AfterEach
    void killPrograms() {
        programs.forEach(Background::close);
    }

    Background start(List<String> command, Map<String, String> variables) {
        var environment = new HashMap<>(Map.of("SLUICE_URL", service.url(""), "QUEUE", queue));
        environment.putAll(variables);
        var started = new Background(command, environment);
        programs.add(started);
        return started;
    }

    /** One attempt, so that a lost one shows. */
    ObjectNode job(String type, Object input) {
        assertThat(service.put("/v1/types/" + type, "{}").status()).isIn(200, 201);
        return retrying(1, Json.job(type, "null")).put("queue", queue).putPOJO("input", input);
    }

    JsonNode result(String id) {
        return service.awaitState(id, "succeeded").path("result");
    }

    JsonNode result(String type, Object input) {
        return result(service.submit(job(type, input)));
    }

    String error(ObjectNode job) {
        return service.awaitState(service.submit(job), "failed").path("error").asText();
    }
}
