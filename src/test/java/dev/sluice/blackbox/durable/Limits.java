package dev.sluice.blackbox.durable;

import static dev.sluice.blackbox.harness.Claimer.outcome;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Stretch;

/** Past a limit the job fails for good, whatever its handler catches, and the step is not run again. */
final class Limits {

    /** The length of a string that, with its quotes, is 1 MiB of JSON. */
    private static final int FULL = (1 << 20) - 2;

    private Limits() {}

    static void entryHasOneMebibyte(Stage stage) {
        Run run = stage.run(
                3,
                "[{step: 'fits', bytes: %d}, %s]"
                        .formatted(FULL, caught("{step: 'large', bytes: %d}".formatted(FULL + 1))));

        assertThat(run.fails()).contains("large", "1 MiB");
        assertThat(run.notes()).containsExactly("top", "ran fits", "ran large");
        forget(stage, run);
    }

    /** The wait makes the client load nearly all that a job can have. */
    static void entriesHaveSixteenMebibytes(Stage stage) {
        String part = "{step: 'part', bytes: 1000000}";
        Run run = stage.run(3, "[{repeat: 16, do: [%s]}, {wait: 'go'}, %s]".formatted(part, caught(part)));
        run.suspendsOn("go");

        run.signal("go", 1);

        assertThat(run.fails()).contains("16 MiB");
        assertThat(run.ran()).hasSize(17);
        assertThat(run.errors()).hasSize(1);
        forget(stage, run);
    }

    /** Most are stored by hand, in ten calls. The client loads and replays them, and runs the rest. */
    static void jobHasTenThousandEntries(Stage stage) {
        Run run = stage.run(3, "[%s]".formatted(caught("{repeat: 10005, do: [{step: 'turn'}]}")));
        Stretch earlier = stage.claim();
        earlier.steps("turn", 9_990);
        earlier.settle(outcome(earlier.claimed(), "released"));

        stage.startWorker();

        assertThat(run.fails()).containsPattern("10,?000");
        assertThat(run.notes()).containsOnlyOnce("top");
        assertThat(run.ran()).hasSizeBetween(10, 11).containsOnly("turn");
        assertThat(run.names()).hasSize(10_000).endsWith("turn#10000");
        forget(stage, run);
    }

    private static String caught(String operations) {
        return "{try: [%s], everything: true, catch: []}, {step: 'later'}".formatted(operations);
    }

    /** Other tests share the service, and its memory. */
    private static void forget(Stage stage, Run run) {
        stage.service.delete("/v1/jobs/" + run.id()).expect(204);
    }
}
