package dev.sluice.store;

import dev.sluice.blackbox.harness.Store;
import dev.sluice.job.Counts;
import dev.sluice.job.Job;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs each test of a subclass on a new, empty store of each kind. */
@ParameterizedClass
@EnumSource(Store.class)
abstract class StoreContract {
    /** The first sorts before the second by code point, and after it by UTF-16 unit. */
    static final String FULLWIDTH = "\uFF21";

    static final String EMOJI = "😀";
    static final String AWKWARD = "a'b\"c\\d%_ é" + EMOJI;

    @Parameter
    Store kind;

    JobStore store;
    private OpenStore open;

    @BeforeEach
    void open() {
        open = OpenStore.empty(kind);
        store = open.store();
    }

    @AfterEach
    void close() {
        if (open != null) {
            open.close();
        }
    }

    void write(Consumer<Transaction> change) {
        store.write(transaction -> {
            change.accept(transaction);
            return true;
        });
    }

    <T> T read(Function<Tables, T> query) {
        return store.read(query);
    }

    /** With their counts, as the ledger does: a store may plan its searches by them. */
    void insert(Job... jobs) {
        write(transaction -> {
            transaction.jobs().insert(List.of(jobs));
            count(transaction, 1, jobs);
        });
    }

    void update(Job before, Job after) {
        write(transaction -> {
            transaction.jobs().update(List.of(after));
            count(transaction, -1, before);
            count(transaction, 1, after);
        });
    }

    void delete(Job... jobs) {
        write(transaction -> {
            transaction.jobs().delete(List.of(jobs));
            count(transaction, -1, jobs);
        });
    }

    static void count(Transaction transaction, int delta, Job... jobs) {
        Map<Kind, Counts> counts = new HashMap<>(transaction.queues().counts());
        for (Job job : jobs) {
            counts.merge(Kind.of(job.spec()), Counts.NONE.plus(job.state(), delta), Counts::plus);
        }
        transaction.queues().saveCounts(counts);
    }
}
