package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.testkit.Host.unchecked;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Background;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Language;
import dev.sluice.blackbox.harness.Shared;
import dev.sluice.testkit.Store;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs each test with each client's worker and producer, as real processes, in a queue of its own. */
@ParameterizedClass(name = "{0}")
@EnumSource(Language.class)
abstract class InEveryLanguage {

    @Parameter
    Language language;

    @TempDir
    Path folder;

    Client service;
    String queue;

    private final List<Background> programs = new ArrayList<>();

    Client service() {
        return Shared.service(Store.SQLITE);
    }

    @BeforeEach
    void makeQueue() {
        service = service();
        queue = service.newQueue(Map.of());
        for (String type : List.of("echo", "misbehave", "hold", "sleep", "stubborn", "compute", "split", "gather")) {
            assertThat(service.put("/v1/types/" + type, "{}").status()).isIn(200, 201);
        }
    }

    @AfterEach
    void killPrograms() {
        programs.forEach(Background::close);
    }

    /** One attempt, so that a lost one shows. */
    ObjectNode job(String type, Object input) {
        return retrying(1, Json.job(type, "null")).put("queue", queue).putPOJO("input", input);
    }

    /** A job that saves a checkpoint, and then runs until {@link #open} or until it is told to give up. */
    ObjectNode held(String gate) {
        return job("hold", folder.resolve(gate).toString());
    }

    void open(String gate) {
        unchecked(() -> Files.createFile(folder.resolve(gate)));
    }

    Background worker(String name) {
        return worker(name, 30, 600);
    }

    Background worker(String name, int leaseSeconds, int graceSeconds) {
        return start("worker", Map.of(), service.url(""), queue, name, 4, leaseSeconds, graceSeconds);
    }

    Background start(String program, Map<String, String> environment, Object... arguments) {
        var command = new ArrayList<>(language.program(program));
        Stream.of(arguments).map(Object::toString).forEach(command::add);
        var started = new Background(command, environment);
        programs.add(started);
        return started;
    }
}
