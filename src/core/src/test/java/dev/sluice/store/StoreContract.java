package dev.sluice.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.job.Job;
import dev.sluice.testkit.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.assertj.core.api.ListAssert;
import org.assertj.core.api.MapAssert;
import org.assertj.core.api.OptionalAssert;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs each test of a subclass on a new, empty store of each kind. */
@ParameterizedClass
@EnumSource(Store.class)
abstract class StoreContract {
    static final String AWKWARD = "a'b\"c\\d%_? {é,😀}";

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
        store.write(Locks.ALL, transaction -> {
            change.accept(transaction);
            return true;
        });
    }

    <T> T read(Function<Tables, T> query) {
        return store.read(query);
    }

    <T> ListAssert<T> assertList(Function<Tables, List<T>> query) {
        return assertThat(read(query));
    }

    <T> OptionalAssert<T> assertOne(Function<Tables, Optional<T>> query) {
        return assertThat(read(query));
    }

    <K, V> MapAssert<K, V> assertRows(Function<Tables, Map<K, V>> query) {
        return assertThat(read(query));
    }

    void save(Job... jobs) {
        write(transaction -> List.of(jobs).forEach(job -> save(transaction, job.seq(), job)));
    }

    /** With the counts, since a store may plan its searches by them. A null deletes the job. */
    static void save(Transaction transaction, long seq, Job job) {
        transaction.jobs().get(seq).ifPresent(old -> count(transaction, old, -1));
        put(transaction.jobs(), seq, job);
        if (job != null) {
            count(transaction, job, 1);
        }
    }

    static <K, V> void put(Table<K, V> table, K key, V value) {
        table.write(List.of(new Table.Change<>(key, table.get(key).orElse(null), value)));
    }

    private static void count(Transaction transaction, Job job, int delta) {
        String queue = job.spec().queue();
        Map<String, StoredCounts> kinds =
                new HashMap<>(transaction.storedCounts().get(queue).orElse(Map.of()));
        StoredCounts row = kinds.getOrDefault(job.spec().type(), StoredCounts.NONE);
        kinds.put(job.spec().type(), row.with(row.counts().plus(job.state(), delta)));
        put(transaction.storedCounts(), queue, kinds);
    }
}
