package dev.sluice.blackbox.durable;

import static dev.sluice.blackbox.harness.Json.loose;
import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.testkit.Host.unchecked;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Background;
import dev.sluice.blackbox.harness.Claimer;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Form;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Shared;
import dev.sluice.blackbox.harness.Stretch;
import dev.sluice.testkit.Host;
import dev.sluice.testkit.Store;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Two queues, and workers on them that run a client's "durable" program, whose jobs are scripts. On PostgreSQL the
 * workers call one replica and the test the other. Rows that share it keep to jobs, keys and names of their own.
 */
final class Stage implements AutoCloseable {

    static final int ROWS_AT_ONCE = 12;

    private static final String TYPE = "script";

    final Client service;
    final String queue;

    /** A queue with {@code order: key}. */
    final String ordered;

    // A row with a stage of its own may change these before it starts a worker.
    String url;
    int concurrency = 2 * ROWS_AT_ONCE;
    int leaseSeconds = 30;

    private final Form form;
    private final Path folder;
    private final List<Background> workers = new CopyOnWriteArrayList<>();

    Stage(Form form, Store store) {
        this.form = form;
        service = Shared.service(store);
        url = Shared.replica(store).url("");
        queue = service.newQueue(Map.of());
        ordered = service.newQueue(Map.of("order", "key"));
        declare(TYPE);
        folder = Host.newFolder("sluice-runs-");
    }

    Background startWorker() {
        return start(form.worker("durable", concurrency));
    }

    void startWorkerThatIsRestarted() {
        start(Background.restarting(form.worker("durable", concurrency)));
    }

    /** A job with this {@linkplain Json#loose loose} script, and one attempt, so that a lost one shows. */
    ObjectNode job(String script) {
        return retrying(1, Json.job(TYPE, loose(script))).put("queue", queue);
    }

    Run run(String script) {
        return run(job(script));
    }

    Run run(int attempts, String script) {
        return run(retrying(attempts, job(script)));
    }

    Run run(ObjectNode job) {
        return runOf(service.submit(job));
    }

    Run runOf(String id) {
        return new Run(service, id, folder.resolve(id));
    }

    /** Takes the next script of this stage by hand, which is only safe while it has no worker. */
    Stretch claim() {
        var claimer = new Claimer(service, "by-hand", TYPE);
        return new Stretch(
                claimer,
                claimer.claim(claimer.waitingAsk().putPOJO("queues", List.of(queue)))
                        .get(0));
    }

    /** A type and a queue of a row's own, whose jobs end when and how the row says. */
    record ByHand(Claimer claimer, String queue) {
        ObjectNode job() {
            return Json.job(claimer.type(), 0).put("queue", queue);
        }

        Stretch next() {
            return Stretch.next(claimer);
        }
    }

    ByHand byHand(Map<String, ?> queueSettings) {
        String own = service.newQueue(queueSettings);
        declare("type-" + own);
        return new ByHand(new Claimer(service, "by-hand", "type-" + own), own);
    }

    /** A file that does not exist yet. A script names it as a gate, or as code to deploy. */
    Path newFile() {
        return folder.resolve(newName());
    }

    static void open(Path gate) {
        unchecked(() -> Files.createFile(gate));
    }

    static String newName() {
        return UUID.randomUUID().toString();
    }

    String output() {
        return workers.stream().map(Background::output).collect(joining("\n"));
    }

    /** The lines of the workers' output that name this job. */
    List<String> logOf(Run run) {
        return output().lines().filter(line -> line.contains(run.id())).toList();
    }

    private void declare(String type) {
        assertThat(service.put("/v1/types/" + type, "{}").status()).isIn(200, 201);
    }

    private Background start(List<String> command) {
        var started = new Background(
                command,
                Map.of(
                        "SLUICE_URL", url,
                        "QUEUE", queue + "," + ordered,
                        "CONCURRENCY", "" + concurrency,
                        "LEASE", "" + leaseSeconds,
                        "RUNS", folder.toString()));
        workers.add(started);
        return started;
    }

    @Override
    public void close() {
        workers.forEach(Background::close);
        Host.delete(folder);
    }
}
