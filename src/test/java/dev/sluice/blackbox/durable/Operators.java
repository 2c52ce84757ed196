package dev.sluice.blackbox.durable;

import static dev.sluice.blackbox.durable.Stage.open;
import static dev.sluice.blackbox.harness.Json.assertFields;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.time.Duration;

/** What a cancel and a retry by hand do to a durable function. */
final class Operators {

    private Operators() {}

    static void cancelEndsTheFamily(Stage stage) {
        ObjectNode middle =
                stage.job("[%s, {join: true}]".formatted(Children.start("leaf", stage.job("[{wait: 'never'}]"))));
        Run parent = stage.run("[%s, %s, {wait: 'never'}]"
                .formatted(Children.start("done", stage.job("[]")), Children.start("middle", middle)));
        Run done = Children.child(stage, parent, "done");
        Run child = Children.child(stage, parent, "middle");
        Run grandchild = Children.child(stage, child, "leaf");
        done.succeeds();
        parent.suspendsOn("never");

        parent.cancel();

        assertFields(parent.job(), "{state: 'cancelled', waitingFor: null}");
        assertThat(parent.timeline()).endsWith("wait never cancelled");
        stage.service.awaitState(child.id(), "cancelled");
        stage.service.awaitState(grandchild.id(), "cancelled");
        assertThat(done.state()).isEqualTo("succeeded");
    }

    /** The step may end well before its worker hears of the cancel, but its value is not committed. */
    static void cancelInAStepStartsNoOther(Stage stage) {
        Path gate = stage.newFile();
        Run run = stage.run("""
                [{try: [{step: 'slow', gate: '%s'}, {throw: 'returned', times: 0}], everything: true, catch: []},
                 {step: 'later'}]""".formatted(gate));
        run.awaitNotes("ran slow");

        run.cancel();
        assertThat(run.state()).isEqualTo("cancelled");
        open(gate);

        stage.service.letPass(Duration.ofMillis(500));
        assertThat(run.notes()).containsExactly("top", "ran slow");
        assertThat(run.timeline()).isEmpty();
    }

    static void retryRunsOnlyTheFailedStep(Stage stage) {
        Run run = stage.run(2, "[{step: 'charge', value: 1}, {step: 'ship', fails: 3, value: 2}]");
        run.fails();

        run.retry();

        run.gives("[1, 2]");
        assertThat(run.ran()).containsExactly("charge", "ship", "ship", "ship", "ship");
    }

    static void retryKeepsACaughtFailure(Stage stage) {
        Run run = stage.run("[{try: [{step: 'optional', fails: 1}], catch: []}, {step: 'needed', fails: 1}]");
        assertThat(run.fails()).contains("needed");

        run.retry();

        run.succeeds();
        assertThat(run.ran()).containsExactly("optional", "needed", "needed");
        assertThat(run.timeline()).containsExactly("step optional failed", "step needed succeeded");
    }

    static void retryFromForgetsTheLaterOnes(Stage stage) {
        Run run = stage.run("[{step: 'a'}, {step: 'b'}, {step: 'c'}, {step: 'd', fails: 1}]");
        run.fails();

        run.retryFrom("b");

        run.succeeds();
        assertThat(run.ran()).containsExactly("a", "b", "c", "d", "b", "c", "d");
        assertThat(run.names()).containsExactly("a", "b", "c", "d");
    }
}
