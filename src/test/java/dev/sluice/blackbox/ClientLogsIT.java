package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.testkit.Waits.eventually;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Background;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Language;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Target;
import dev.sluice.testkit.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What handlers log and what followers see, in each client. A job is a script for the client's {@code chatty} program. */
class ClientLogsIT {

    private static final String TOKEN = "a-token-that-is-long-enough";
    private static final List<Background> PROGRAMS = new ArrayList<>();

    /** Of the workers that the tests share. */
    private static final Map<Runner, String> QUEUES = new EnumMap<>(Runner.class);

    enum Runner {
        PYTHON,
        SLUICE_WORKER,
        NODE,
        JAVA;

        List<String> command() {
            return this == SLUICE_WORKER
                    ? Language.sluice("worker", "chatty", "--processes", "1")
                    : Language.valueOf(name()).program("chatty");
        }
    }

    @AutoClose
    private static Service service;

    @TempDir
    Path folder;

    @BeforeAll
    static void startService() {
        service = Service.on(Store.SQLITE)
                .heap("384m")
                .with("sluice.token", TOKEN)
                .start();
        service.put("/v1/types/chat", "{}").expect(200);
    }

    @AfterAll
    static void killPrograms() {
        PROGRAMS.forEach(Background::close);
    }

    @ParameterizedTest
    @EnumSource
    void linesShowWhileTheJobRunsAndAreWholeWhenItIsFinal(Runner runner) throws IOException {
        String id =
                service.submit(retrying(2, job(shared(runner), say("first"), await("gate"), say("last"), act("fail"))));
        awaitLines(id, List.of("first"));

        open("gate");

        service.awaitState(id, "failed");
        assertThat(service.list("/v1/jobs/" + id + "/logs"))
                .map(line -> line.path("attempt") + " " + line.path("text").asText())
                .containsExactly("1 first", "1 last", "2 first", "2 last");
    }

    @ParameterizedTest
    @EnumSource
    void oddTextFailsNothing(Runner runner) {
        String faces = "😀".repeat(5000);
        String id = service.submit(
                job(shared(runner), act("odd"), say("a\0b"), say("x".repeat(20_000)), say(faces), say("\t\n")));

        service.awaitState(id, "succeeded");

        List<String> lines = lines(id);
        assertThat(lines).hasSize(6).endsWith("x".repeat(16_384), faces, "\t\n");
        assertThat(String.join(",", lines.subList(0, 3))).matches("lone .,(None|null),a.b");
    }

    @ParameterizedTest
    @EnumSource
    void floodLeavesItsLastThousandLines(Runner runner) {
        String id = service.submit(job(shared(runner), act("count", 50_000, "")));

        service.awaitState(id, "succeeded");

        assertThat(lines(id)).isEqualTo(numbers(49_001, 50_000));
    }

    /** As JSON the twelve logs take 17 MiB. */
    @ParameterizedTest
    @EnumSource
    void fullLogsOfManyJobsAllArrive(Runner runner) throws IOException {
        List<?> fill = act("count", 16, "\1".repeat(16_000));
        ObjectNode job = job(shared(runner), fill, say("first"), await("gate"), fill, say("last"));
        List<String> ids = Json.strings(service.post("/v1/batches", Json.batch(nCopies(12, job)))
                .expect(202)
                .json()
                .path("jobs"));
        ids.forEach(id -> eventually().until(() -> lines(id).contains("first")));

        open("gate");

        for (String id : ids) {
            service.awaitState(id, "succeeded");
            assertThat(lines(id).size()).isGreaterThan(16);
            assertThat(lines(id)).last().isEqualTo("last");
        }
    }

    @ParameterizedTest
    @EnumSource
    void cancelledHandlerIsHeardToItsEnd(Runner runner) throws IOException {
        String id = service.submit(
                job(shared(runner), say("began"), act("await cancel"), say("told"), await("gate"), say("ended")));
        awaitLines(id, List.of("began"));

        service.post("/v1/jobs/" + id + "/cancel").expect(200);

        awaitLines(id, List.of("began", "told"));
        open("gate");
        awaitLines(id, List.of("began", "told", "ended"));
    }

    @ParameterizedTest
    @EnumSource
    void linesJustBeforeAHandlerBlocksItsProcessArrive(Runner runner) {
        String id = service.submit(job(start(runner, service.url("")), act("count", 100, ""), act("block")));

        awaitLines(id, numbers(1, 100));
    }

    @ParameterizedTest
    @EnumSource
    void linesJustBeforeACrashArrive(Runner runner) {
        String id = service.submit(job(start(runner, service.url("")), act("count", 100, ""), act("crash")));

        awaitLines(id, numbers(1, 100));
    }

    @ParameterizedTest
    @EnumSource(names = "SLUICE_WORKER", mode = EnumSource.Mode.EXCLUDE)
    void logThatIsTooMuchForAProxyCostsOnlyItsOwnLines(Runner runner) throws IOException {
        try (var proxy = new Target()) {
            proxy.otherwise(call -> {
                if (call.bytes().length > 10_000) {
                    call.reply(413);
                } else {
                    call.forward(service);
                }
            });
            List<?> tooMuch = say("x".repeat(16_000));
            String queue = start(runner, proxy.url(""));
            String id = service.submit(job(queue, tooMuch, await("refused"), say("short"), await("seen"), tooMuch));
            eventually().until(() -> proxy.calls().stream().anyMatch(call -> call.bytes().length > 10_000));

            open("refused");
            awaitLines(id, List.of("short"));
            open("seen");

            service.awaitState(id, "succeeded");
        }
    }

    @Test
    void followersLoseAndDoubleNoLineThroughRestarts() throws IOException {
        String id = service.submit(job(
                shared(Runner.NODE),
                act("count", 300, ""),
                act("step", "pay"),
                await("stopped"),
                say("after a stop"),
                await("killed"),
                say("after a kill")));
        service.awaitState(id, "running");
        List<Background> followers = followers(id);
        followers.forEach(follower -> follower.awaitOutput("progress 1 2"));

        service.stop();
        open("stopped");
        service.restart();
        followers.forEach(follower -> follower.awaitOutput("after a stop"));
        service.kill();
        open("killed");
        service.restart();

        List<String> said = Stream.concat(numbers(1, 300).stream(), Stream.of("after a stop", "after a kill"))
                .toList();
        for (Background follower : followers) {
            String output = follower.result();
            assertThat(after("log 1 ", output)).isEqualTo(said);
            assertThat(after("kept 1 ", output)).isEqualTo(said);
            assertThat(after("state ", output)).containsExactly("running", "succeeded");
            assertThat(output).containsOnlyOnce("step pay succeeded").contains("state succeeded\nkept 1 1\n");
        }
    }

    @Test
    void followerOfAnUnknownJobIsRefused() {
        for (Background follower : followers("none")) {
            assertThat(follower.awaitExit()).isEqualTo(1);
            assertThat(follower.output())
                    .contains(service.get("/v1/jobs/none/events").problem(404));
        }
    }

    private static String shared(Runner runner) {
        return QUEUES.computeIfAbsent(runner, first -> start(runner, service.url("")));
    }

    /** Gives the new worker's queue. */
    private static String start(Runner runner, String url) {
        String queue = service.newQueue(Map.of());
        PROGRAMS.add(
                new Background(runner.command(), Map.of("SLUICE_URL", url, "SLUICE_TOKEN", TOKEN, "QUEUE", queue)));
        return queue;
    }

    private static List<Background> followers(String id) {
        List<Background> followers = List.of(
                follower(Language.PYTHON, id),
                follower(Language.PYTHON, id, "async"),
                follower(Language.NODE, id),
                follower(Language.JAVA, id));
        PROGRAMS.addAll(followers);
        return followers;
    }

    private static Background follower(Language language, String... arguments) {
        return new Background(
                Stream.concat(language.program("follower").stream(), Stream.of(arguments))
                        .toList(),
                Map.of("SLUICE_URL", service.url(""), "SLUICE_TOKEN", TOKEN));
    }

    private static ObjectNode job(String queue, List<?>... actions) {
        return retrying(1, Json.job("chat", "null")).put("queue", queue).putPOJO("input", actions);
    }

    private static List<?> act(Object... words) {
        return List.of(words);
    }

    private static List<?> say(String text) {
        return act("say", text);
    }

    private List<?> await(String gate) {
        return act("await", folder.resolve(gate).toString());
    }

    private void open(String gate) throws IOException {
        Files.createFile(folder.resolve(gate));
    }

    private static List<String> lines(String id) {
        return service.list("/v1/jobs/" + id + "/logs").stream()
                .map(line -> line.path("text").asText())
                .toList();
    }

    private static void awaitLines(String id, List<String> expected) {
        eventually().untilAsserted(() -> assertThat(lines(id)).isEqualTo(expected));
    }

    private static List<String> numbers(int first, int last) {
        return IntStream.rangeClosed(first, last).mapToObj(Integer::toString).toList();
    }

    private static List<String> after(String start, String output) {
        return output.lines()
                .filter(line -> line.startsWith(start))
                .map(line -> line.substring(start.length()))
                .toList();
    }
}
