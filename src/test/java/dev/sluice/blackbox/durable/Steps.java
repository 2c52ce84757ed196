package dev.sluice.blackbox.durable;

import static dev.sluice.blackbox.durable.Stage.open;
import static dev.sluice.blackbox.harness.Json.assertFields;
import static dev.sluice.testkit.Host.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Background;
import dev.sluice.blackbox.harness.Service.Signal;
import dev.sluice.blackbox.harness.Target;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;

/** What a step promises, also when its worker ends in it. */
final class Steps {

    private Steps() {}

    static void valueIsCommittedBeforeTheStepReturns(Stage stage) {
        Path gate = stage.newFile();
        Run run = stage.run("[{step: 'charge', value: 7}, {gate: '%s'}]".formatted(gate));

        run.awaitNotes("gate");

        assertFields(run.entry("charge"), "{state: 'succeeded', value: 7}");
        open(gate);
        run.gives("[7, null]");
    }

    static void valueGoesThroughJson(Stage stage) {
        String value = "{text: 'café 🚀', list: [1.5, false, null, {}]}";
        String steps = "{step: 'now', time: true}, {step: 'nothing'}, {step: 'größe 🚀', value: %s}".formatted(value);

        Run once = stage.run("[%s]".formatted(steps));
        Run replayed = stage.run("[%s, {sleep: 'nap', ms: 50}]".formatted(steps));

        once.gives("[true, null, %s]".formatted(value));
        replayed.gives("[true, null, %s, null]".formatted(value));
        assertThat(replayed.ran()).hasSize(3);
        assertThat(once.entry("now").path("value").asText()).startsWith("2027-01-02T03:04:05");
    }

    static void unwritableValueFailsTheJob(Stage stage) {
        Run run = stage.run(
                3, "[{try: [{step: 'odd', unwritable: true}], everything: true, catch: []}, {step: 'later'}]");

        assertThat(run.fails()).contains("odd");
        assertThat(run.notes()).containsExactly("top", "ran odd");
    }

    static void idempotencyKeyIsTheSameAtEachTry(Stage stage) {
        Run run = stage.run(2, "[{step: 'payé', key: true, fails: 1}, {step: 'payé', key: true}]");

        run.succeeds();
        assertThat(run.noted("key")).containsExactly(key(run, "payé"), key(run, "payé"), key(run, "payé#2"));
    }

    static void killedWorkerRepeatsOnlyTheStepUnderWay(Stage stage) {
        stage.leaseSeconds = 3;
        Run run = stage.run(3, """
                [{step: 'before', value: 1}, {step: 'fatal', key: true, dies: 1, retry: {attempts: 1}, value: 2},
                 {step: 'after', value: 3}]""");

        stage.startWorkerThatIsRestarted();

        run.gives("[1, 2, 3]");
        assertThat(run.ran()).containsExactly("before", "fatal", "fatal", "after");
        assertThat(run.noted("key")).containsExactly(key(run, "fatal"), key(run, "fatal"));
        assertThat(run.errors()).as("the job's own attempts pay for it").hasSize(1);
    }

    static void restartCostsNoStepAndNoAttempt(Stage stage) {
        Path gate = stage.newFile();
        Run asleep = stage.run("[{step: 'before', value: 1}, {wait: 'go'}]");
        Run busy = stage.run(
                "[{step: 'before', value: 1}, {step: 'slow', gate: '%s', value: 2}, {step: 'after', value: 3}]"
                        .formatted(gate));
        Background old = stage.startWorker();
        asleep.suspendsOn("go");
        busy.awaitNotes("ran slow");

        old.signal(Signal.TERM);

        assertThat(old.awaitExit()).isIn(0, 143);
        assertThat(busy.state()).isEqualTo("queued");
        assertThat(busy.timeline()).containsExactly("step before succeeded");
        assertThat(asleep.state()).isEqualTo("suspended");

        open(gate);
        asleep.signal("go", 2);
        stage.startWorker();

        busy.gives("[1, 2, 3]");
        asleep.gives("[1, {name: 'go', value: 2}]");
        assertThat(busy.ran()).containsExactly("before", "slow", "slow", "after");
        assertThat(asleep.ran()).containsExactly("before");
    }

    /** A proxy passes on every call about steps, and loses every other answer. */
    static void lostAnswerRepeatsNothing(Stage stage) {
        try (var proxy = new Target()) {
            proxy.otherwise(call -> {
                if (!call.path().endsWith("/steps") || call.number() % 2 == 0) {
                    call.forward(stage.service);
                } else {
                    var unused = stage.service
                            .sendAsync(
                                    call.method(), call.request().uri(), call.bytes().length == 0 ? null : call.bytes())
                            .thenRun(() -> call.reply(502, "Bad Gateway"));
                }
            });
            stage.url = proxy.url("");
            Run run = stage.run(2, "[{step: 'flaky', fails: 1, value: 1}, {wait: 'go'}]");
            run.signal("go", 2);
            run.signal("go", 3);

            stage.startWorker();

            run.gives("[1, {name: 'go', value: 2}]");
            assertThat(run.ran()).containsExactly("flaky", "flaky");
            assertThat(run.errors()).isEmpty();
            assertThat(proxy.calls("/v1/jobs/" + run.id() + "/steps"))
                    .as("tries to load")
                    .hasSize(2);
        }
    }

    /** Every client derives it alike, so that it outlasts a move to another language. */
    private static String key(Run run, String name) {
        byte[] hash = unchecked(() -> MessageDigest.getInstance("SHA-256")).digest(name.getBytes(UTF_8));
        return run.id() + "-" + HexFormat.of().formatHex(hash, 0, 8);
    }
}
