package dev.sluice.blackbox.misbehaviour;

import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.testkit.Host.unchecked;
import static dev.sluice.testkit.Waits.PATIENCE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Background;
import dev.sluice.blackbox.harness.Claimer;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Form;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Shared;
import dev.sluice.testkit.Host;
import dev.sluice.testkit.Store;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** A queue, and a worker on it with the handlers of a client's "misbehaving" program. One row uses it at a time. */
final class Stage implements AutoCloseable {

    /** JSON, which no library can make a number of. */
    static final String ABSURD_NUMBER = "1e9999999999";

    private static final String PROGRAM = "misbehaving";

    final Form form;
    final Store store;
    final Client service;
    final String queue;

    // A row may change these before the worker starts.
    String url;
    int concurrency = 4;
    int leaseSeconds = 30;

    private final Path gates = Host.newFolder("sluice-gates-");
    private final List<Background> programs = new ArrayList<>();
    private Background worker;

    Stage(Form form, Store store) {
        this.form = form;
        this.store = store;
        service = Shared.service(store);
        queue = service.newQueue(Map.of());
        url = service.url("");
    }

    /** The worker, started on first use, and again whenever it ends. */
    Background worker() {
        if (worker == null) {
            worker = start(Background.restarting(form.worker(PROGRAM, concurrency)));
        }
        return worker;
    }

    /** Starts a worker that nothing restarts. */
    Background workerToStop() {
        worker = start(form.worker(PROGRAM, concurrency));
        return worker;
    }

    /** Submits a job and then a batch, waits for each, and prints how far they have come. */
    Background producer(int delaySeconds, int waitSeconds) {
        declare("healthy");
        return start(form.program(PROGRAM), "healthy", "" + delaySeconds, "" + waitSeconds);
    }

    /** With one attempt, so that a lost one shows. */
    ObjectNode job(String type, Object input) {
        declare(type);
        return retrying(1, Json.job(type, "null")).put("queue", queue).putPOJO("input", input);
    }

    /** Submits the jobs as one batch, and gives their ids. */
    List<String> submitAll(List<ObjectNode> jobs) {
        return Json.strings(
                service.post("/v1/batches", Json.batch(jobs)).expect(202).json().required("jobs"));
    }

    /** Takes a job of this queue by hand. */
    JsonNode claim(Claimer claimer) {
        ObjectNode ask = claimer.waitingAsk();
        ask.putArray("queues").add(queue);
        return claimer.claim(ask).get(0);
    }

    /** Gives the job once it is final. */
    JsonNode end(String id) {
        String body = service.get("/v1/jobs/" + id + "?wait=" + PATIENCE.toSeconds() + "s")
                .expect(200)
                .body();
        JsonNode job = Json.parse(body.replace("\"input\":" + ABSURD_NUMBER, "\"input\":null"));
        assertThat(job.hasNonNull("finishedAt")).as("the end of %s", job).isTrue();
        return job;
    }

    /** Gives the job once it has ended in this state. */
    JsonNode end(String id, String state) {
        JsonNode job = end(id);
        assertThat(job.path("state").asText()).as("state of %.3000s", job).isEqualTo(state);
        return job;
    }

    /** How often a handler has begun the job. */
    long runs(String id) {
        return worker().output()
                .lines()
                .filter(line -> line.endsWith("began " + id))
                .count();
    }

    /** A healthy job, which runs until it is told to finish. */
    record Gated(String id, Path gate) {
        void finish() {
            unchecked(() -> Files.createFile(gate));
        }
    }

    Gated startGated() {
        Path gate = gates.resolve(UUID.randomUUID().toString());
        String id = service.submit(job("gated", gate.toString()));
        worker().awaitOutput("began " + id);
        return new Gated(id, gate);
    }

    /** Does something while a healthy job runs, which must pay nothing for it. */
    void besideAHealthyJob(Runnable mischief) {
        Gated healthy = startGated();
        mischief.run();
        healthy.finish();
        end(healthy.id(), "succeeded");
    }

    /** Runs a job beside a healthy one, and gives it once it has ended in this state after so many runs. */
    JsonNode run(ObjectNode job, String state, int runs) {
        Gated healthy = startGated();
        String id = service.submit(job);
        JsonNode ended = end(id, state);
        assertThat(runs(id)).as("runs of %.3000s", ended).isEqualTo(runs);
        healthy.finish();
        end(healthy.id(), "succeeded");
        return ended;
    }

    void assertStillWorks() {
        end(service.submit(job("healthy", 0)), "succeeded");
    }

    String output() {
        return programs.stream().map(Background::output).collect(joining("\n"));
    }

    private void declare(String type) {
        assertThat(service.put("/v1/types/" + type, "{}").status()).isIn(200, 201);
    }

    private Background start(List<String> command, String... arguments) {
        var started = new Background(
                Stream.concat(command.stream(), Stream.of(arguments)).toList(),
                Map.of("SLUICE_URL", url, "QUEUE", queue, "CONCURRENCY", "" + concurrency, "LEASE", "" + leaseSeconds));
        programs.add(started);
        return started;
    }

    @Override
    public void close() {
        programs.forEach(Background::close);
        Host.delete(gates);
    }
}
