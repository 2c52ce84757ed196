package dev.sluice.engine.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.engine.simulation.Situations.Situation;
import dev.sluice.job.Batch;
import dev.sluice.job.State;
import dev.sluice.store.OpenStore;
import dev.sluice.store.RiggedStore;
import dev.sluice.store.Table;
import dev.sluice.store.TakingTurns;
import dev.sluice.testkit.Postgres;
import dev.sluice.testkit.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code -Dtest.seeds} sets how many histories are played, and {@code -Dtest.seed} replays one. */
class SimulationTest {
    private static final int USUAL_SEEDS = 2_000;
    private static final int SEEDS = Integer.getInteger("test.seeds", USUAL_SEEDS);
    private static final Long REPLAY = Long.getLong("test.seed");

    @ParameterizedTest
    @CsvSource({"MEMORY, 1", "SQLITE, 100", "POSTGRES, 400"})
    void noHistoryBreaksAPromise(Store kind, int oneIn) {
        (REPLAY == null ? LongStream.range(0, SEEDS / oneIn) : LongStream.of(REPLAY)).forEach(seed -> {
            try (OpenStore open = OpenStore.empty(kind)) {
                new Simulation(seed, open.store()).run();
            }
        });
    }

    @Test
    void noHistoryBreaksAPromiseWhileTwoWritersKeepRows() {
        (REPLAY == null ? LongStream.range(0, SEEDS / 200) : LongStream.of(REPLAY)).forEach(seed -> {
            String url = Postgres.newDatabase();
            try (OpenStore one = OpenStore.postgres(url);
                    OpenStore other = OpenStore.postgres(url)) {
                new Simulation(seed, new TakingTurns(one.store(), other.store(), seed)).run();
            }
        });
    }

    @Test
    void seedAlwaysPlaysTheSameHistory() {
        for (long seed = 0; seed < 20; seed++) {
            assertThat(inMemory(seed).run())
                    .isEqualTo(inMemory(seed).run())
                    .isNotEqualTo(inMemory(seed + 1).run());
        }
    }

    @Test
    void historiesComeToEverySituationOfDurableFunctions() {
        List<Situation> unseen = new ArrayList<>(Situations.ALL);
        for (long seed = 0; seed < USUAL_SEEDS && !unseen.isEmpty(); seed++) {
            if (Simulation.isDurable(seed)) {
                Simulation simulation = inMemory(seed);
                simulation
                        .audit()
                        .watch(change ->
                                unseen.removeIf(situation -> situation.test().test(change)));
                simulation.run();
            }
        }
        assertThat(unseen).extracting(Situation::name).isEmpty();
    }

    @Test
    void catchesASignalThatIsOverlooked() {
        assertCaught("takes a signal|are taken in order|has something to wait for", (method, arguments) -> {
            if (method.equals("first") && arguments[1] instanceof List<?> names && names.size() > 1) {
                arguments[1] = names.subList(0, 1);
            }
        });
    }

    @Test
    void catchesAnOrderThatOverlooksSuspendedJobs() {
        assertCaught("an ordered key's jobs start in order", (method, arguments) -> {
            if (method.equals("oldest") && arguments[1] == State.SUSPENDED) {
                arguments[0] = Map.of();
            }
        });
    }

    @Test
    void catchesACountThatIsNotWritten() {
        assertCaught("counts equal its rows", (method, arguments) -> {
            if (method.equals("write")) {
                arguments[0] = ((List<?>) arguments[0])
                        .stream()
                                .filter(change -> !(((Table.Change<?, ?>) change).after() instanceof Batch batch
                                        && batch.counts().failed() > 0))
                                .toList();
            }
        });
    }

    @Test
    void catchesAnOrderThatOverlooksJobsWhichWaitForARetry() {
        assertCaught("an ordered key's jobs start in order", (method, arguments) -> {
            if (method.equals("oldest") && arguments[1] == State.SCHEDULED) {
                arguments[0] = Map.of();
            }
        });
    }

    @Test
    void catchesAFifoGroupThatOverlooksItsMessagesInFlight() {
        assertCaught("an ordered key's jobs are in one claim", (method, arguments) -> {
            if (method.equals("oldest") && arguments[1] == State.RUNNING) {
                arguments[0] = Map.of();
            }
        });
    }

    @Test
    void catchesAUniqueNameThatIsNotLookedUp() {
        assertCaught("a unique name has one job", (method, arguments) -> {
            if (method.equals("named")) {
                arguments[0] = List.of();
            }
        });
    }

    private static void assertCaught(String promise, RiggedStore.Tap sabotage) {
        assertThatThrownBy(() -> LongStream.range(0, 200).forEach(seed -> {
                    Simulation simulation = inMemory(seed);
                    simulation.store().tap(sabotage);
                    simulation.run();
                }))
                .hasMessageContaining("-Dtest.seed=")
                .hasMessageFindingMatch(promise);
    }

    private static Simulation inMemory(long seed) {
        return new Simulation(seed, OpenStore.empty(Store.MEMORY).store());
    }
}
