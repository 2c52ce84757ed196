package dev.sluice.core;

import static dev.sluice.testkit.Waits.PATIENCE;
import static dev.sluice.testkit.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.engine.Allowance;
import dev.sluice.engine.Caller;
import dev.sluice.engine.Engine;
import dev.sluice.job.Limits;
import dev.sluice.job.Payload;
import dev.sluice.job.Policy;
import dev.sluice.job.QueueCheck;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.RawJson;
import dev.sluice.schedule.ScheduleRequest;
import dev.sluice.service.Tracing;
import dev.sluice.service.request.BuiltInType;
import dev.sluice.service.view.JobView;
import dev.sluice.store.OpenStore;
import dev.sluice.testkit.Postgres;
import dev.sluice.testkit.Store;
import dev.sluice.worker.ClaimRequest;
import dev.sluice.worker.Poll;
import dev.sluice.worker.SettleRequest;
import dev.sluice.worker.TypeRequest;
import dev.sluice.worker.WorkerAnswers;
import dev.sluice.worker.WorkerAnswers.ClaimedJob;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The core as a plain Java program uses it. */
class CoreTest {
    private static final Core.Options OPTIONS = new Core.Options(
            new QueueLimits(2, QueueLimits.WhenFull.WAIT, Duration.ofHours(1), 9, 9, null, null),
            new Engine.Bounds(9, Limits.MIB),
            Duration.ofHours(1),
            Duration.ofHours(1),
            Duration.ofSeconds(10),
            false);
    private static final String CLAIM = "{\"worker\": \"w\", \"types\": [\"resize\"], \"wait\": \"5m\"}";

    private final List<AutoCloseable> opened = new ArrayList<>();

    /** A type that some replica has a handler for. */
    private record Known(String name) implements BuiltInType {
        @Override
        public Policy policy() {
            return Policy.NONE;
        }

        @Override
        public Traits check(Payload payload) {
            return traits(payload.input());
        }

        @Override
        public Traits traits(RawJson input) {
            return new Traits(null, 0, QueueCheck.NONE);
        }
    }

    @AfterEach
    void close() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jakarta.enterprise.inject.Instance",
                "io.quarkus.runtime.Quarkus",
                "io.smallrye.mutiny.Uni",
                "io.vertx.core.Vertx"
            })
    void noFrameworkIsWithinReach(String name) {
        assertThatThrownBy(() -> Class.forName(name)).isInstanceOf(ClassNotFoundException.class);
    }

    @ParameterizedTest
    @EnumSource(Store.class)
    void jobGoesFromSubmitToSettle(Store store) {
        Core core = start(OpenStore.empty(store));
        String id = answer(submit(core, Caller.OWN)).summary().id();
        var finished = core.jobs.get(Caller.OWN, id, PATIENCE);

        ClaimedJob job = answer(claim(core, Caller.OWN)).items().get(0);
        String outcome =
                "{\"items\": [{\"claim\": \"" + job.claim() + "\", \"outcome\": \"succeeded\", \"result\": 7}]}";
        answer(core.claims.settle(Caller.OWN, read(outcome, SettleRequest.class), QueueScope.ALL));

        assertThat(job.id()).isEqualTo(id);
        assertThat(answer(finished).result()).hasToString("7");
    }

    @Test
    void producerThatHangsUpGivesUpItsPlace() {
        Core core = start(OpenStore.empty(Store.MEMORY));
        String first = answer(submit(core, Caller.OWN)).summary().id();
        answer(submit(core, Caller.OWN));
        var leaving = new Caller(Runnable::run, Allowance.ANY);
        var abandoned = submit(core, leaving);
        var next = submit(core, Caller.OWN);

        leaving.hangUp();
        answer(core.jobs.cancel(Caller.OWN, first, QueueScope.ALL));

        assertThat(answer(next).summary().state()).isEqualTo(State.QUEUED);
        assertThat(abandoned).isCompletedExceptionally();
        assertThat(answer(core.queues.get(Caller.OWN, "default")).counts().total())
                .isEqualTo(3);
    }

    @Test
    void jobThatReachesAWorkerAfterItHasHungUpUsesNoAttempt() throws InterruptedException {
        Core core = start(OpenStore.empty(Store.MEMORY));
        String id = answer(submit(core, Caller.OWN)).summary().id();
        BlockingQueue<Runnable> answers = new LinkedBlockingQueue<>();
        var worker = new Caller(answers::add, Allowance.ANY);
        var claimed = claim(core, worker);
        answers.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS).run();
        Runnable withTheJob = answers.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);

        worker.hangUp();
        withTheJob.run();

        assertThat(claimed).isCompletedExceptionally();
        assertThat(answer(claim(core, Caller.OWN)).items())
                .extracting(ClaimedJob::id)
                .containsExactly(id);
        assertThat(answer(core.reader.read(
                                Caller.OWN, tables -> tables.jobs().byId(id).orElseThrow()))
                        .spent())
                .isEqualTo(1);
    }

    @Test
    void pollsThatWaitAreBounded() {
        Core core = start(OpenStore.empty(Store.MEMORY));
        var request = new Poll.Request(
                "w", List.of("resize"), QueueScope.ALL, 1, Duration.ofSeconds(9), Duration.ofMinutes(5), 1);

        var polls = Stream.generate(() -> core.claims.receive(Caller.OWN, request, "w"))
                .limit(Limits.POLLS + 1)
                .toList();

        assertThat(polls.get(Limits.POLLS))
                .failsWithin(PATIENCE)
                .withThrowableThat()
                .havingCause()
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.reason()).isEqualTo(Refusal.Reason.FULL));
        assertThat(polls.subList(0, Limits.POLLS)).noneMatch(CompletableFuture::isDone);
    }

    @Test
    void scheduleOfATypeIsLeftToTheReplicaThatHasItsHandler() {
        String database = Postgres.newDatabase();
        Core older = start(OpenStore.postgres(database));
        Core newer = open(OpenStore.postgres(database), new Known("newer"));
        for (String type : List.of("newer", "resize")) {
            String schedule = "{\"cron\": \"* * * * * *\", \"job\": {\"type\": \"" + type + "\", \"input\": 1}}";
            answer(newer.schedules.put(Caller.OWN, type, read(schedule, ScheduleRequest.class), QueueScope.ALL));
        }

        // The second of its firings shows that the older replica has had a whole round.
        eventually()
                .until(() -> answer(older.schedules.get(Caller.OWN, "resize")).skipped() > 0);
        assertThat(answer(older.schedules.get(Caller.OWN, "newer")).last()).isNull();

        newer.start(List.of());
        eventually()
                .until(() -> answer(older.schedules.get(Caller.OWN, "newer")).last() != null);
        assertThat(answer(older.schedules.get(Caller.OWN, "newer")).last().job())
                .isNotNull();
    }

    private Core start(OpenStore store) {
        Core core = open(store);
        answer(core.types.put(Caller.OWN, "resize", new TypeRequest(null, null)));
        core.start(List.of());
        return core;
    }

    private Core open(OpenStore store, BuiltInType... handlers) {
        Core core = new Core(store.store(), OPTIONS, List.of(handlers), Tracing.OFF, List.of());
        opened.add(core::close);
        opened.add(store.release()::run);
        core.open();
        return core;
    }

    private static CompletableFuture<JobView> submit(Core core, Caller caller) {
        return core.jobs.submit(
                caller, core.submissions.job("{\"type\": \"resize\"}".getBytes(UTF_8), null), null, QueueScope.ALL);
    }

    private static CompletableFuture<WorkerAnswers.Round> claim(Core core, Caller caller) {
        return core.claims.claim(caller, read(CLAIM, ClaimRequest.class), QueueScope.ALL);
    }

    private static <T> T read(String json, Class<T> type) {
        return Json.read(json.getBytes(UTF_8), type);
    }

    private static <T> T answer(CompletableFuture<T> call) {
        assertThat(call).succeedsWithin(PATIENCE);
        return call.join();
    }
}
