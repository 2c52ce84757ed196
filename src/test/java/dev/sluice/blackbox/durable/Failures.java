package dev.sluice.blackbox.durable;

import static dev.sluice.blackbox.harness.Json.assertFields;
import static dev.sluice.blackbox.harness.Json.time;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;

/** Whose attempts a failure uses, and what the handler learns of it. */
final class Failures {

    private Failures() {}

    static void stepHasItsOwnAttempts(Stage stage) {
        Run run = stage.run("[{step: 'before', value: 1}, {step: 'flaky', fails: 2, retry: {attempts: 3}, value: 2}]");

        run.gives("[1, 2]");
        assertThat(run.ran()).containsExactly("before", "flaky", "flaky", "flaky");
        assertFields(run.entry("flaky"), "{state: 'succeeded', attempts: 3, error: null}");
        assertThat(run.errors()).isEmpty();
        eventually()
                .untilAsserted(() -> assertThat(stage.logOf(run))
                        .as("a line for each failed try")
                        .hasSize(2));
    }

    static void backoffSuspendsTheJob(Stage stage) {
        Run run = stage.run(
                "[{step: 'flaky', fails: 1, retry: {attempts: 2, backoff: '1h', maxBackoff: '2h'}, value: 1}]");

        JsonNode job = run.suspendsOn("flaky");

        assertFields(job.at("/waitingFor/0"), "{kind: 'step'}");
        assertThat(Duration.between(time(job, "/createdAt"), time(job, "/waitingFor/0/until")))
                .isBetween(Duration.ofMinutes(48), Duration.ofMinutes(80));
        assertFields(run.entry("flaky"), "{state: 'waiting', attempts: 1}");
        assertThat(run.entry("flaky").path("error").asText()).contains("boom 1");
        run.retry();
        run.gives("[1]");
    }

    /** The step has no retry of its own, and so has as many attempts as the job. */
    static void uncaughtFailureEndsTheJob(Stage stage) {
        Run run = stage.run(3, "[{step: 'doomed', fails: 9}, {step: 'later'}]");

        assertThat(run.fails()).contains("the step \"doomed\" failed: ", "boom 3");
        assertThat(run.ran()).containsExactly("doomed", "doomed", "doomed");
        assertFields(run.entry("doomed"), "{state: 'failed', attempts: 3, value: null}");
        assertThat(run.errors()).hasSize(1);
    }

    static void permanentErrorEndsTheTries(Stage stage) {
        Run run = stage.run(3, "[{step: 'declined', fails: 9, permanent: true}]");

        assertThat(run.fails()).contains("declined", "boom 1");
        assertThat(run.notes()).containsExactly("top", "ran declined");
    }

    static void failureIsThrownAtEachReplay(Stage stage) {
        String caught = "{try: [{step: 'ship', fails: 1}], catch: [{step: 'refund', value: 7}]}";
        Run once = stage.run("[%s]".formatted(caught));
        Run replayed = stage.run("[%s, {wait: 'go'}]".formatted(caught));
        replayed.suspendsOn("go");

        replayed.signal("go", 1);

        JsonNode thrown = replayed.succeeds().at("/result/0");
        assertThat(thrown).isEqualTo(once.succeeds().at("/result/0"));
        assertFields(
                thrown,
                "{step: 'ship', error: %s, values: [7]}"
                        .formatted(replayed.entry("ship").get("error")));
        assertThat(thrown.path("error").asText()).contains("boom 1");
        assertThat(replayed.ran()).containsExactly("ship", "refund");
    }

    static void failureIsMadeUpForAndThrownAgain(Stage stage) {
        Run run = stage.run(2, """
                [{step: 'charge'},
                 {try: [{step: 'ship', fails: 9}], catch: [{step: 'refund', fails: 1}], rethrow: true}]""");

        assertThat(run.fails()).contains("the step \"ship\" failed: ", "boom 2");
        assertThat(run.ran()).containsExactly("charge", "ship", "ship", "refund", "refund");
        assertThat(run.timeline())
                .containsExactly("step charge succeeded", "step ship failed", "step refund succeeded");
    }

    static void otherErrorUsesTheJobsAttempts(Stage stage) {
        Run run = stage.run(3, "[{step: 'before'}, {throw: 'bug', times: 9}]");

        assertThat(run.fails()).contains("boom 3");
        assertThat(run.errors()).hasSize(3);
        assertThat(run.ran()).containsExactly("before");
    }

    static void attemptsBeginAgainAtANewEntry(Stage stage) {
        Run run = stage.run(2, """
                [{throw: 'first', times: 1}, {step: 'a'}, {throw: 'second', times: 1}, {step: 'b'},
                 {throw: 'third', times: 1}]""");

        run.succeeds();
        assertThat(run.errors()).hasSize(3);
        assertThat(run.ran()).containsExactly("a", "b");
    }
}
