package dev.sluice.blackbox.durable;

import static dev.sluice.blackbox.durable.Stage.newName;
import static dev.sluice.blackbox.durable.Stage.open;
import static dev.sluice.blackbox.harness.Json.time;
import static dev.sluice.testkit.Waits.eventually;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** No signal is lost or taken twice, whenever it comes. */
final class Signals {

    private Signals() {}

    static void earlySignalsAreTakenInOrder(Stage stage) {
        Run run = stage.run(stage.job("[{wait: 'vote'}, {wait: 'vote'}, {wait: 'note'}, {wait: 'vote'}]")
                .put("delay", "1h"));
        run.signal("note", 0);
        run.signal("vote", 1);
        run.signal("vote", 2);

        run.retry();
        run.suspendsOn("vote#3");
        run.signal("vote", 3);

        run.gives("""
                [{name: 'vote', value: 1}, {name: 'vote', value: 2}, {name: 'note', value: 0},
                 {name: 'vote', value: 3}]""");
    }

    /** Each is sent when the one before has been taken, so it meets the next wait as that begins or suspends. */
    static void noneIsLostInARace(Stage stage) {
        List<Integer> values = IntStream.range(0, 8).boxed().toList();
        Run run = stage.run(nCopies(values.size(), "{wait: 'tick'}").toString());

        for (int value : values) {
            run.signal("tick", value);
            eventually()
                    .pollInterval(Duration.ofMillis(2))
                    .until(() -> run.timeline().stream()
                                    .filter(entry -> entry.endsWith("succeeded"))
                                    .count()
                            > value);
        }

        assertThat(run.succeeds().path("result"))
                .extracting(signal -> signal.path("value").asInt())
                .isEqualTo(values);
    }

    static void waitTakesAnyOfItsNames(Stage stage) {
        Run run = stage.run("[{wait: ['yes', 'no'], ms: 3600000}]");
        run.suspendsOn("yes\\|no");

        run.signal("maybe", 0);
        assertThat(run.state()).isEqualTo("suspended");
        run.signal("no", Map.of("by", "ada"));

        run.gives("[{name: 'no', value: {by: 'ada'}}]");
        assertThat(run.notes()).containsExactly("top", "top");
    }

    static void lateSignalStaysForTheNextWait(Stage stage) {
        Run run = stage.run("[{wait: 'go', ms: 50}, {wait: 'resume'}, {wait: 'go'}]");
        run.suspendsOn("resume");

        run.signal("go", 1);
        run.signal("resume", 2);

        run.gives("[null, {name: 'resume', value: 2}, {name: 'go', value: 1}]");
    }

    static void deadlineIsFixed(Stage stage) {
        Path gate = stage.newFile();
        Path beforeWaits = stage.newFile();
        // The step keeps the job running until both waits have begun, however late their threads are.
        Run run = stage.run("""
                [{all: [[{step: 'hold', gate: '%1$s'}],
                        [{gate: '%2$s'}, {wait: 'approved', ms: 3600000}],
                        [{gate: '%2$s'}, {wait: 'nudge'}]]}]""".formatted(gate, beforeWaits));
        run.awaitNotes("ran hold");
        open(beforeWaits);
        run.awaitInTimeline("wait approved waiting", "wait nudge waiting");
        Instant deadline = time(run.entry("approved"), "/until");
        open(gate);
        assertThat(run.suspendsOn("approved").path("waitingFor")).hasSize(2);

        run.signal("nudge", 1);
        eventually().until(() -> run.job().path("waitingFor").size() == 1);

        assertThat(run.notes()).filteredOn("top"::equals).hasSizeGreaterThan(1);
        assertThat(time(run.suspendsOn("approved"), "/waitingFor/0/until")).isEqualTo(deadline);
        run.signal("approved", 2);
        run.gives("[[[null], [null, {name: 'approved', value: 2}], [null, {name: 'nudge', value: 1}]]]");
    }

    /** The answer to a wait leaves out a large value, and a replay loads it with the others. */
    static void largeSignalArrivesWhole(Stage stage) {
        String early = "é".repeat(20_000);
        String late = "y".repeat(30_000);
        Run once = stage.run(stage.job("[{step: 'before'}, {wait: 'doc'}]").put("delay", "1h"));
        Run replayed = stage.run("[{wait: 'doc'}, {sleep: 'nap', ms: 50}]");

        once.signal("doc", early);
        once.retry();
        replayed.suspendsOn("doc");
        replayed.signal("doc", late);

        once.gives("[null, {name: 'doc', value: '%s'}]".formatted(early));
        replayed.gives("[{name: 'doc', value: '%s'}, null]".formatted(late));
    }

    static void clientSendsByIdAndByUniqueName(Stage stage) {
        String name = newName();
        Run receiver = stage.run(stage.job("[{wait: 'go'}, {wait: 'go'}]").put("unique", name));

        Run sender = stage.run("""
                [{signal: {job: '%s', name: 'go', value: {by: 'ada'}}},
                 {signal: {unique: '%s', queue: '%s', name: 'go', value: null}}]
                """.formatted(receiver.id(), name, stage.queue));

        sender.succeeds();
        receiver.gives("[{name: 'go', value: {by: 'ada'}}, {name: 'go', value: null}]");
    }
}
