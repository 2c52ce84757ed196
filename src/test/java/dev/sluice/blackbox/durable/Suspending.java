package dev.sluice.blackbox.durable;

import static dev.sluice.blackbox.durable.Stage.newName;
import static dev.sluice.blackbox.durable.Stage.open;
import static dev.sluice.blackbox.harness.Json.assertFields;
import static dev.sluice.blackbox.harness.Json.loose;
import static dev.sluice.blackbox.harness.Json.time;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** When a job is suspended, how that shows, and what it keeps and gives up meanwhile. */
final class Suspending {

    private static final String WAITS = "[{wait: 'go'}]";

    private Suspending() {}

    static void showsWhatItWaitsFor(Stage stage) {
        Run run = stage.run("[{wait: ['yes', 'no']}, {sleep: 'trial', ms: 259200000}]");

        assertFields(
                run.suspendsOn("yes\\|no").at("/waitingFor/0"), "{kind: 'wait', signals: ['yes', 'no'], until: null}");
        run.signal("no", 1);

        JsonNode job = run.suspendsOn("trial");
        assertThat(job.path("waitingFor")).hasSize(1);
        assertFields(job.at("/waitingFor/0"), "{kind: 'sleep'}");
        assertThat(time(job, "/waitingFor/0/until"))
                .isEqualTo(time(run.entry("trial"), "/startedAt").plus(Duration.ofDays(3)));
    }

    static void usesNoAttemptAndIsNoFailure(Stage stage) {
        Run run = stage.run("[{wait: 'go'}, {repeat: 2, do: [{sleep: 'nap', ms: 100}]}]");

        JsonNode job = run.suspendsOn("go");
        assertFields(job, "{error: null, stack: null, finishedAt: null}");
        assertFields(job.at("/attempts/0"), "{error: null, paused: 'suspended'}");
        run.signal("go", 1);

        run.succeeds();
        JsonNode nap = run.entry("nap#2");
        assertThat(time(nap, "/endedAt"))
                .isAfterOrEqualTo(time(nap, "/startedAt").plusMillis(100));
        assertNoFailure(stage, run);
    }

    static void postponingIsNoFailure(Stage stage) {
        Run run = stage.run("""
                [{postpone: 3600000, times: 1}, {step: 'busy', inside: [{postpone: 0, times: 3}], value: 1}]""");

        JsonNode job = stage.service.awaitState(run.id(), "scheduled");
        assertFields(job, "{error: null, stack: null}");
        assertFields(job.at("/attempts/0"), "{error: null, paused: 'postponed'}");
        run.retry();

        assertFields(run.gives("[null, 1]").at("/attempts/1"), "{error: null, paused: 'postponed'}");
        assertThat(run.ran()).containsExactly("busy", "busy");
        assertFields(run.entry("busy"), "{attempts: 1}");
        assertNoFailure(stage, run);
    }

    static void stepsUnderWayEndFirst(Stage stage) {
        Path gate = stage.newFile();
        Path beforeWait = stage.newFile();
        Run run = stage.run("[{all: [[{step: 'slow', gate: '%s', value: 1}], [{gate: '%s'}, {wait: 'go'}]]}]"
                .formatted(gate, beforeWait));
        run.awaitNotes("ran slow");
        open(beforeWait);
        run.awaitInTimeline("wait go waiting");
        stage.service.letPass(Duration.ofMillis(100));
        assertThat(run.state()).isEqualTo("running");

        open(gate);

        run.suspendsOn("go");
        assertThat(run.timeline()).contains("step slow succeeded");
        run.signal("go", 2);
        run.gives("[[[1], [null, {name: 'go', value: 2}]]]");
        assertThat(run.ran()).containsExactly("slow");
    }

    static void catchingEverythingChangesNothing(Stage stage) {
        Run returns = stage.run("[{try: [{wait: 'go'}], everything: true, catch: []}]");
        Run throwsAnother = stage.run("[{try: [{wait: 'go'}], everything: true, catch: [{throw: 'own', times: 9}]}]");
        Run goesOn = stage.run("[{try: [{wait: 'go'}], everything: true, catch: [{step: 'refund'}]}]");

        for (Run run : List.of(returns, throwsAnother, goesOn)) {
            run.suspendsOn("go");
            run.signal("go", 1);

            run.gives("[[{name: 'go', value: 1}]]");
            assertThat(run.ran()).isEmpty();
            assertNoFailure(stage, run);
        }
    }

    static void timeOutLeavesOutASleep(Stage stage) {
        Run run = stage.run(stage.job("[{sleep: 'long', ms: 5100}, {step: 'after', value: 1}]")
                .put("timeout", "5s"));

        run.gives("[null, 1]");
    }

    static void timeOutBoundsAStretch(Stage stage) {
        Run run = stage.run(stage.job("[{step: 'stuck', gate: '%s'}]".formatted(stage.newFile()))
                .put("timeout", "1s"));

        assertThat(run.fails()).containsPattern("(?i)timed? ?-?out");
        assertThat(run.timeline())
                .as("a step that is told to give up has not failed")
                .isEmpty();
    }

    static void keepsItsUniqueName(Stage stage) {
        ObjectNode job = stage.job(WAITS).put("unique", newName());
        Run run = stage.run(job);
        run.suspendsOn("go");

        assertThat(stage.service.submit(job)).isEqualTo(run.id());

        run.signal("go", 1);
        run.succeeds();
        assertThat(stage.service.submit(job)).isNotEqualTo(run.id());
    }

    static void keepsItsPlaceInOrder(Stage stage) {
        String key = newName();
        Run first = stage.run(stage.job(WAITS).put("queue", stage.ordered).put("key", key));
        Run second = stage.run(stage.job("[]").put("queue", stage.ordered).put("key", key));
        first.suspendsOn("go");

        stage.run(stage.job("[]").put("queue", stage.ordered).put("key", newName()))
                .succeeds();
        assertThat(second.notes()).isEmpty();
        first.signal("go", 1);

        assertThat(time(second.succeeds(), "/attempts/0/startedAt"))
                .isAfterOrEqualTo(time(first.succeeds(), "/finishedAt"));
    }

    /** The worker, the queue and the key each have one place. */
    static void freesItsPlacesAndTakesAnotherKind(Stage stage) {
        stage.concurrency = 1;
        stage.service.put("/v1/queues/" + stage.queue, loose("""
                {concurrency: 1, keyConcurrency: 1, capacity: 1, suspendedCapacity: 12, whenFull: 'reject'}""")).expect(200);
        ObjectNode job = stage.job(WAITS).put("key", "acme");
        stage.startWorker();

        // More than the hung handlers that a worker bears, for one that is left behind must not count as such.
        var runs = new ArrayList<Run>();
        while (runs.size() < 12) {
            Run run = stage.run(job);
            run.suspendsOn("go");
            runs.add(run);
        }

        assertThat(stage.service.post("/v1/jobs", job).problem(429)).contains("suspended");
        runs.forEach(run -> run.signal("go", 1));
        runs.forEach(Run::succeeds);
        assertThat(stage.output()).doesNotContain("hangs");
    }

    private static void assertNoFailure(Stage stage, Run run) {
        assertThat(run.errors()).isEmpty();
        assertThat(stage.logOf(run)).noneMatch(line -> line.matches("(?i).*(error|severe|fail|exception).*"));
    }
}
