package dev.sluice.blackbox.durable;

import static dev.sluice.blackbox.durable.Stage.open;
import static dev.sluice.blackbox.harness.Json.assertFields;
import static dev.sluice.blackbox.harness.Json.loose;
import static dev.sluice.testkit.Host.unchecked;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;

/** How a call finds its entry, at each replay and after a deploy. */
final class Names {

    private Names() {}

    static void endedStepGivesItsStoredValue(Stage stage) {
        Run run = stage.run("[{step: 'charge', value: {paid: 7}}, {wait: 'go'}, {step: 'ship', value: 'sent'}]");
        run.suspendsOn("go");

        run.signal("go", 1);

        run.gives("[{paid: 7}, {name: 'go', value: 1}, 'sent']");
        assertThat(run.notes()).containsExactly("top", "ran charge", "top", "ran ship");
        assertThat(run.timeline()).containsExactly("step charge succeeded", "wait go succeeded", "step ship succeeded");
        assertFields(run.entry("charge"), "{value: {paid: 7}, error: null, attempts: 1}");
    }

    static void nameIsCounted(Stage stage) {
        Run run = stage.run("""
                [{step: 'poll', value: 1}, {sleep: 'poll', ms: 50}, {step: 'poll', value: 2},
                 {sleep: 'nap', ms: 50}, {step: 'poll', value: 3}]""");

        run.gives("[1, null, 2, null, 3]");
        assertThat(run.names()).containsExactly("poll", "poll#2", "poll#3", "nap", "poll#4");
        assertThat(run.ran()).hasSize(3);
    }

    static void countedAndLiteralNamesStayApart(Stage stage) {
        Run run = stage.run("""
                [{step: 'a#2', value: 1}, {step: 'a', value: 2}, {step: 'a', value: 3}, {step: 'a#3', value: 4},
                 {sleep: 'nap', ms: 50}]""");

        run.gives("[1, 2, 3, 4, null]");
        assertThat(run.names()).containsExactly("a#2", "a", "a#3", "a#3#2", "nap");
        assertThat(run.ran()).hasSize(4);
    }

    static void stepsRunSideBySide(Stage stage) {
        Path left = stage.newFile();
        Path right = stage.newFile();
        Run run = stage.run("""
                [{all: [[{step: 'left', gate: '%s', value: 1}], [{step: 'right', gate: '%s', value: 2}]]},
                 {sleep: 'nap', ms: 50}]""".formatted(left, right));
        run.awaitNotes("ran left", "ran right");

        open(right);
        run.awaitInTimeline("step right succeeded");
        open(left);

        run.gives("[[[1], [2]], null]");
        assertThat(run.ran()).hasSize(2);
    }

    static void nameInUseFailsTheJob(Stage stage) {
        Path gate = stage.newFile();
        Path beforeSecond = stage.newFile();
        Run run = stage.run(3, """
                [{all: [[{step: 'twin', gate: '%s'}],
                        [{gate: '%s'},
                         {try: [{step: 'twin'}], everything: true, catch: [{throw: 'caught', times: 0}]}]]},
                 {step: 'later'}]""".formatted(gate, beforeSecond));
        run.awaitNotes("ran twin");

        open(beforeSecond);
        run.awaitNotes("threw caught");
        open(gate);

        assertThat(run.fails()).contains("twin");
        assertThat(run.errors()).hasSize(1);
        assertThat(run.ran()).containsExactly("twin");
        assertThat(run.timeline()).containsExactly("step twin succeeded");
    }

    static void callInsideAStepFailsTheJob(Stage stage) {
        Run run = stage.run(3, """
                [{try: [{step: 'outer', inside: [{step: 'inner'}]}], everything: true, catch: []}, {step: 'later'}]""");

        assertThat(run.fails()).contains("outer", "inner");
        assertThat(run.notes()).containsExactly("top", "ran outer");
    }

    static void spawnInsideAStepFailsTheJob(Stage stage) {
        Run run = stage.run(3, "[{step: 'outer', inside: [{spawn: {type: 'script'}}]}, {step: 'later'}]");

        assertThat(run.fails()).contains("job.spawn", "outer");
        assertThat(run.notes()).containsExactly("top", "ran outer");
    }

    static void deployStrandsNothing(Stage stage) {
        Path code = stage.newFile();
        deploy(code, "[{step: 'kept', value: 'old'}, {step: 'dropped'}, {step: 'reused'}, {wait: 'go'}]");
        Run run = stage.run("[{file: '%s'}]".formatted(code));
        run.suspendsOn("go");

        deploy(code, "[{step: 'added', value: 'new'}, {step: 'kept', value: 'new'}, {wait: 'reused'}]");
        run.signal("go", 1);
        run.suspendsOn("reused");
        run.signal("reused", 2);

        run.gives("[['new', 'old', {name: 'reused', value: 2}]]");
        assertThat(run.ran()).containsExactly("kept", "dropped", "reused", "added");
    }

    private static void deploy(Path code, String script) {
        unchecked(() -> Files.writeString(code, loose(script).toString()));
    }
}
