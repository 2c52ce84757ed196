package dev.sluice.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Postgres;
import dev.sluice.blackbox.harness.Store;
import dev.sluice.store.OpenStore;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.LifecycleContext;
import net.jqwik.api.lifecycle.SkipExecutionHook;
import org.opentest4j.TestAbortedException;

/** The memory store is the model: given the same transactions, a database gives the same answers and holds the same. */
@PropertyDefaults(tries = 8, edgeCases = EdgeCasesMode.NONE)
class StoresAgreeTest {
    private static final String SEED = "20300101";

    @Property(seed = SEED)
    void sqliteAgreesWithMemory(@ForAll("histories") List<Commit> history) {
        compare(Store.SQLITE, history);
    }

    @Property(seed = SEED)
    @AddLifecycleHook(NeedsPostgres.class)
    void postgresAgreesWithMemory(@ForAll("histories") List<Commit> history) {
        compare(Store.POSTGRES, history);
    }

    /** The model alone is quick enough for many more histories. */
    @Property(seed = SEED, tries = 80)
    void noHistoryBreaksALimitOrACount(@ForAll("histories") List<Commit> history) {
        try (OpenStore memory = OpenStore.empty(Store.MEMORY)) {
            history.forEach(new Replay(memory.store())::play);
        }
    }

    @Provide
    Arbitrary<List<Commit>> histories() {
        return Histories.any();
    }

    private static void compare(Store kind, List<Commit> history) {
        try (OpenStore memory = OpenStore.empty(Store.MEMORY);
                OpenStore database = OpenStore.empty(kind)) {
            var model = new Replay(memory.store());
            var subject = new Replay(database.store());
            for (Commit commit : history) {
                assertThat(subject.play(commit)).as("answers to %s", commit).isEqualTo(model.play(commit));
                assertThat(subject.contents()).as("contents after %s", commit).isEqualTo(model.contents());
            }
        }
    }

    /** Inside a property, jqwik would take the harness's skip for a discarded sample. */
    static class NeedsPostgres implements SkipExecutionHook {
        @Override
        public SkipResult shouldBeSkipped(LifecycleContext context) {
            try {
                Postgres.newDatabase();
                return SkipResult.doNotSkip();
            } catch (TestAbortedException missing) {
                return SkipResult.skip(missing.getMessage());
            }
        }
    }
}
