package dev.sluice.blackbox.misbehaviour;

import static dev.sluice.blackbox.harness.Claimer.failed;
import static dev.sluice.blackbox.harness.Json.retrying;
import static dev.sluice.testkit.Waits.eventually;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Background;
import dev.sluice.blackbox.harness.Claimer;
import dev.sluice.blackbox.harness.Form;
import dev.sluice.blackbox.harness.Service.Signal;
import java.util.List;
import java.util.function.Consumer;

/** Handlers that hang, that end their process, or that are still at work when it is stopped. */
final class Faults {

    /** How many hung handlers a worker bears. */
    private static final int MOST_HUNG = 10;

    private static final int SHORT_LEASE = 3;

    private Faults() {}

    /**
     * The hung job takes the last place.
     *
     * @param where the handler's name as a stack shows it, in whichever language
     */
    static Consumer<Stage> hangIsLoggedAndTheNextJobRuns(String type, String where) {
        return stage -> {
            stage.concurrency = 2;
            stage.besideAHealthyJob(() -> {
                String id = stage.service.submit(hanging(stage, type));
                stage.end(id, "failed");
                eventually()
                        .untilAsserted(() ->
                                assertThat(stage.output()).containsPattern(id + ".*\\bhangs\\b|\\bhangs\\b.*" + id));
                stage.assertStillWorks();
            });
            // Node.js keeps no stack for a promise that waits.
            if (stage.form != Form.NODE || !type.equals("hangs_waiting")) {
                assertThat(stage.output()).containsPattern("\\b(in|at) \\S*(" + where + ")");
            }
        };
    }

    static void workerIsReplacedOnceHangsPileUp(Stage stage) {
        stage.concurrency = 6;
        stage.besideAHealthyJob(() -> {
            List<String> hung = stage.submitAll(nCopies(MOST_HUNG, hanging(stage, "hangs_waiting")));
            hung.forEach(id -> stage.end(id, "failed"));
            if (stage.form != Form.SUPERVISED) {
                stage.worker().awaitOutput("the worker exited");
            }
            stage.assertStillWorks();
            assertThat(stage.output()).doesNotContain("the worker exited with 0");
        });
    }

    static void crashFailsOnlyItsOwnJob(Stage stage) {
        stage.leaseSeconds = SHORT_LEASE;
        ObjectNode healthy = retrying(3, stage.job("healthy", 1));
        List<String> ids = stage.submitAll(List.of(healthy, retrying(3, stage.job("crashes", 0)), healthy, healthy));

        stage.worker();

        for (String id : ids) {
            stage.end(id, id.equals(ids.get(1)) ? "failed" : "succeeded");
        }
        assertThat(stage.runs(ids.get(1))).isEqualTo(3);
    }

    static void suspectWaitsForAnEmptyProcessAndStarvesNobody(Stage stage) {
        ObjectNode job = stage.job("healthy", 0);
        job.putObject("retry").put("attempts", 2).put("backoff", "1h");
        String suspect = stage.service.submit(job);
        Claimer earlier = new Claimer(stage.service, "earlier", "healthy");
        earlier.settle(failed(stage.claim(earlier), "killed").put("crashed", true));

        stage.besideAHealthyJob(() -> {
            stage.service.post("/v1/jobs/" + suspect + "/retry").expect(200);
            // The worker has paused in vain, and put it off.
            stage.service.awaitState(suspect, "scheduled");
            stage.assertStillWorks();
            assertThat(stage.runs(suspect)).isZero();
        });

        stage.service.post("/v1/jobs/" + suspect + "/retry").expect(200);
        stage.end(suspect, "succeeded");
    }

    static void exitUsesOnlyItsOwnAttempt(Stage stage) {
        stage.leaseSeconds = SHORT_LEASE;
        stage.run(stage.job("exits", 0), "failed", 1);
        stage.assertStillWorks();
    }

    static void strayErrorCostsOthersNothing(Stage stage) {
        stage.leaseSeconds = SHORT_LEASE;
        stage.besideAHealthyJob(() -> stage.end(stage.service.submit(stage.job("strays", 0))));
        stage.assertStillWorks();
    }

    /** Together they block for twice the time-out, so one that begins late may pass it. */
    static void blockedLoopCostsNoFinishedOrUnstartedJob(Stage stage) {
        stage.concurrency = 16;
        List<String> ids =
                stage.submitAll(nCopies(8, stage.job("blocks_the_loop", 1).put("timeout", "4s")));

        stage.worker();

        for (String id : ids) {
            stage.end(id);
            assertThat(stage.runs(id)).as("runs of %s", id).isEqualTo(1);
        }
        assertThat(stage.service.count(stage.queue, "succeeded")).isGreaterThanOrEqualTo(2);
    }

    static Consumer<Stage> stopReleasesTheJobAndEndsItsWork(String type, String said, Consumer<Background> stop) {
        return stage -> {
            String id = stage.service.submit(stage.job(type, 0));
            Background worker = stage.workerToStop();
            worker.awaitOutput(said + " " + id);

            stop.accept(worker);

            assertThat(worker.awaitExit()).isIn(0, 143);
            assertThat(stage.service.state(id)).isEqualTo("queued");
            eventually().untilAsserted(() -> assertThat(worker.processes()).isEmpty());
        };
    }

    static void signalTheWorker(Background worker) {
        worker.signal(Signal.TERM);
    }

    static void signalEveryProcess(Background worker) {
        worker.signalAll(Signal.TERM);
    }

    private static ObjectNode hanging(Stage stage, String type) {
        return stage.job(type, 3600).put("timeout", "2s");
    }
}
