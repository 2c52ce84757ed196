package dev.sluice.quarkus.deployment;

import static dev.sluice.testkit.Waits.PATIENCE;
import static dev.sluice.testkit.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.Core;
import dev.sluice.engine.Caller;
import dev.sluice.job.Attempt;
import dev.sluice.job.JobContext;
import dev.sluice.job.JobFailure;
import dev.sluice.job.JobHandler;
import dev.sluice.job.Lane;
import dev.sluice.job.Limits;
import dev.sluice.job.QueueScope;
import dev.sluice.job.State;
import dev.sluice.queue.WorkQueue;
import dev.sluice.service.request.Paging;
import dev.sluice.service.view.BatchView;
import dev.sluice.service.view.JobView;
import dev.sluice.service.view.LogView;
import io.quarkus.test.QuarkusUnitTest;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In an application that has only the extension, and no HTTP, a handler can do what a worker can. */
class HandlersTest {
    @RegisterExtension
    static final QuarkusUnitTest APPLICATION =
            new QuarkusUnitTest().overrideConfigKey("sluice.data-dir", "target/data-" + UUID.randomUUID());

    @Inject
    WorkQueue queue;

    @Inject
    Core core;

    enum Act {
        RESUME,
        LOG,
        LOG_AND_HANG,
        POSTPONE,
        SPAWN,
        ANSWER,
        SUM,
        SPAWN_UNKNOWN_TYPE,
        SPAWN_BAD_INPUT,
        SPAWN_TOO_MANY,
        SPAWN_AND_FAIL,
        SPAWN_AND_DEFER,
        SAVE_TOO_MUCH
    }

    record Value(int number) {}

    @Singleton
    static class Actor implements JobHandler<Act, Value> {
        @Override
        public String type() {
            return "act";
        }

        @Override
        public Lane lane() {
            return Lane.WAITING;
        }

        @Override
        public Uni<Value> run(Act act, JobContext job) {
            return switch (act) {
                case RESUME ->
                    job.checkpoint(Value.class)
                            .map(saved -> value(saved.number()))
                            .orElseGet(() -> job.save(Map.of("number", 7, "more", 1))
                                    .onItem()
                                    .failWith(() -> JobFailure.retryable("halfway"))
                                    .replaceWith(value(0)));
                case POSTPONE ->
                    job.attempt() < 5
                            ? Uni.createFrom().failure(JobFailure.postponed(Duration.ofMillis(10)))
                            : value(job.attempt());
                case SPAWN ->
                    spawn(job, 2, Map.of("type", "act", "input", Act.ANSWER, "labels", Map.of("of", job.id())));
                case ANSWER -> value(20);
                case LOG -> {
                    IntStream.rangeClosed(1, 1500).forEach(line -> job.log("line " + line));
                    yield value(0);
                }
                case LOG_AND_HANG -> {
                    job.log("about to hang");
                    yield Uni.createFrom().nothing();
                }
                case SUM ->
                    job.results()
                            .map(all -> new Value(all.stream()
                                    .mapToInt(step -> step.resultAs(Value.class)
                                            .orElseThrow()
                                            .number())
                                    .sum()));
                case SPAWN_UNKNOWN_TYPE -> spawn(job, 1, Map.of("type", "nothing"));
                case SPAWN_BAD_INPUT -> spawn(job, 1, Map.of("type", "act", "input", "DANCE"));
                case SPAWN_TOO_MANY -> spawn(job, Limits.SPAWN_JOBS + 1, Map.of("type", "act", "input", Act.ANSWER));
                case SPAWN_AND_FAIL -> {
                    job.spawn("act", Act.ANSWER);
                    throw JobFailure.permanent("after all");
                }
                case SPAWN_AND_DEFER -> {
                    job.completeLater(Duration.ofHours(1));
                    yield spawn(job, 1, Map.of("type", "act", "input", Act.ANSWER));
                }
                case SAVE_TOO_MUCH ->
                    job.save("x".repeat(Limits.CHECKPOINT_BYTES)).replaceWith(value(0));
            };
        }

        private static Uni<Value> spawn(JobContext job, int count, Map<String, ?> child) {
            Collections.nCopies(count, child).forEach(job::spawn);
            return value(count);
        }

        private static Uni<Value> value(int number) {
            return Uni.createFrom().item(new Value(number));
        }
    }

    @Test
    void nextAttemptGetsTheCheckpoint() {
        JobView job = run(Act.RESUME);

        assertThat(job.result()).hasToString("{\"number\":7}");
        assertThat(job.summary().attempts()).extracting(Attempt::error).containsExactly("halfway", null);
    }

    @Test
    void postponingUsesNoAttempt() {
        JobView job = run(Act.POSTPONE);

        assertThat(job.result()).hasToString("{\"number\":5}");
        assertThat(job.summary().attempts().get(0).error()).isEqualTo("handed back: its handler postponed it");
    }

    @Test
    void laterStepReadsTheResultsOfAParentAndItsChildren() {
        String workflow = """
        {"jobs": [{"type": "act", "input": "SPAWN", "name": "parent"},
                  {"type": "act", "input": "SUM", "after": ["parent"]}]}""";

        BatchView batch = queue.submit(core.submissions.batch(workflow.getBytes(UTF_8), null), null, QueueScope.ALL)
                .await()
                .atMost(PATIENCE);

        assertThat(finished(batch.jobs().get(1)).result()).hasToString("{\"number\":42}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        SPAWN_UNKNOWN_TYPE | spawn[0]: unknown type "nothing"
        SPAWN_BAD_INPUT    | spawn[0]: input must be one of
        SPAWN_TOO_MANY     | an attempt may spawn 1000 jobs
        SPAWN_AND_FAIL     | after all
        SPAWN_AND_DEFER    | a job that is completed later cannot spawn
        SAVE_TOO_MUCH      | a checkpoint may have 64 KiB
        """)
    void mistakeFailsTheJobForGoodAndSpawnsNothing(String act, String error) {
        long before = stored();

        JobView job = run(Act.valueOf(act));

        assertThat(job.summary().state()).isEqualTo(State.FAILED);
        assertThat(job.summary().error()).startsWith(error);
        assertThat(job.summary().attempts()).hasSize(1);
        assertThat(stored()).isEqualTo(before + 1);
    }

    @Test
    void logHasItsLastLinesAtTheEnd() {
        String id = run(Act.LOG).summary().id();

        assertThat(logOf(id)).hasSize(1000).startsWith("line 501").endsWith("line 1500");
    }

    @Test
    void logShowsWhileTheJobRuns() {
        String id = submit(Act.LOG_AND_HANG);

        eventually().untilAsserted(() -> assertThat(logOf(id)).containsExactly("about to hang"));
        core.jobs.cancel(Caller.OWN, id, QueueScope.ALL).join();
    }

    @Test
    void lambdaRuns() {
        assertThat(queue.enqueue(job -> Uni.createFrom().item(7)).join().await().atMost(PATIENCE))
                .isEqualTo(7);
    }

    private List<String> logOf(String id) {
        return core.jobs.logs(Caller.OWN, id, Paging.of(null, 1000), QueueScope.ALL).join().items().stream()
                .map(LogView::text)
                .toList();
    }

    private JobView run(Act act) {
        return finished(submit(act));
    }

    private String submit(Act act) {
        String job = """
        {"type": "act", "input": "%s", "retry": {"attempts": 2, "backoff": "0s"}}""".formatted(act);
        return queue.submit(core.submissions.job(job.getBytes(UTF_8), null), null, QueueScope.ALL)
                .await()
                .atMost(PATIENCE)
                .summary()
                .id();
    }

    private JobView finished(String id) {
        return core.jobs.get(Caller.OWN, id, PATIENCE).join();
    }

    private long stored() {
        return core.queues.get(Caller.OWN, "default").join().counts().total();
    }
}
