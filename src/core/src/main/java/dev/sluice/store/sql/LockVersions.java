package dev.sluice.store.sql;

import dev.sluice.store.Asked;
import dev.sluice.store.Locks;
import dev.sluice.store.Table;
import java.security.SecureRandom;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lets a replica use the rows that it has kept. Each lock has a version in the store, which changes with any row under it. A
 * transaction goes ahead on the kept rows, and learns in its first round trip whether the versions are still the ones that it left.
 * If not, it begins again. Only the writer touches this.
 */
final class LockVersions implements RowCache.Guard {
    /** Names share a fixed number of advisory locks, since the server's table of locks is small. */
    private static final int LOCKS = 256;

    /** Replicas that take turns at a queue would mostly guess wrong, so one must be alone for so many commits first. */
    private static final int COMMITS_TO_TRUST = 8;

    private static final Statements<Integer, Long> SQL = new Statements<>(
            new Layout<Integer, Long>(
                    "locks",
                    List.of(Layout.number("number", lock -> lock)),
                    Row::integer,
                    List.of(),
                    List.of(Layout.number("version", version -> version)),
                    (lock, row) -> row.number()),
            Statements.Changes.OFTEN);

    private static final class Lock {
        /** Null until rows have changed under it. */
        @Nullable
        Long version;

        long generation;
        /** For how many more commits it is checked before its rows are used. */
        int doubt;
    }

    private final List<Lock> locks = Stream.generate(Lock::new).limit(LOCKS).toList();

    /** Versions are random, since a count could come round again after a failover that lost commits. */
    private final SplittableRandom random = new SplittableRandom(new SecureRandom().nextLong());

    // Of the open transaction.
    private final BitSet held = new BitSet(LOCKS);
    private final BitSet assumed = new BitSet(LOCKS);
    private final BitSet changed = new BitSet(LOCKS);
    private Asked<Map<Integer, Long>> stored = Map::of;
    private boolean checked;

    /** Begins a transaction, and gives the numbers that it is to lock, in order. */
    int[] begin(Locks wanted) {
        // If the last one did not commit, the rows that it wrote are not the store's.
        changed.stream().forEach(lock -> locks.get(lock).generation++);
        Stream.of(held, assumed, changed).forEach(BitSet::clear);
        checked = false;
        if (wanted.names() == null) {
            held.set(0, LOCKS);
        } else {
            wanted.names().forEach(name -> held.set(numberOf(name)));
        }
        return held.stream().toArray();
    }

    /** It must follow the statement that locks. */
    void ask(Session session) {
        stored = table(session).find(held.stream().boxed().toList());
    }

    boolean holds(String lock) {
        return held.get(numberOf(lock));
    }

    /** Whether it has used rows that are yet to be checked. */
    boolean hasAssumed() {
        return !assumed.isEmpty();
    }

    /** Takes the versions in, and says whether all that was assumed is true. */
    boolean check() {
        checked = true;
        Map<Integer, Long> found = stored.await();
        boolean holdsTrue = true;
        for (int number : held.stream().toArray()) {
            Lock lock = locks.get(number);
            Long version = found.get(number);
            if (Objects.equals(version, lock.version)) {
                lock.doubt = Math.max(0, lock.doubt - 1);
            } else {
                holdsTrue &= !assumed.get(number);
                lock.doubt = lock.version == null ? 0 : COMMITS_TO_TRUST;
                lock.version = version;
                lock.generation++;
            }
        }
        return holdsTrue;
    }

    /** The next transactions assume nothing of these locks. */
    void distrust() {
        held.stream().forEach(lock -> locks.get(lock).doubt = COMMITS_TO_TRUST);
    }

    /** Gives each lock under which rows have changed a new version. The step that it gives is for after the commit. */
    Runnable renew(Session session) {
        List<Table.Change<Integer, Long>> versions = changed.stream()
                .mapToObj(lock -> new Table.Change<>(lock, locks.get(lock).version, random.nextLong()))
                .toList();
        table(session).write(versions);
        return () -> {
            versions.forEach(version -> locks.get(version.key()).version = version.after());
            changed.clear();
        };
    }

    @Override
    public long generation(String lock) {
        int number = numberOf(lock);
        // A row that is read without its lock may change at any time.
        return checked && held.get(number) ? locks.get(number).generation : -1;
    }

    @Override
    public boolean vouchesFor(String name, long generation) {
        int number = numberOf(name);
        Lock lock = locks.get(number);
        if (!held.get(number) || generation != lock.generation || (!checked && lock.doubt > 0)) {
            return false;
        }
        if (!checked) {
            assumed.set(number);
        }
        return true;
    }

    @Override
    public void changed(String lock) {
        if (!holds(lock)) {
            throw new IllegalStateException("a row of " + lock + " was changed without its lock");
        }
        changed.set(numberOf(lock));
    }

    private static Table<Integer, Long> table(Session session) {
        return new SqlTable<>(session, SQL, SqlTable.Use.READ_FIRST);
    }

    private static int numberOf(String name) {
        return Math.floorMod(name.hashCode(), LOCKS);
    }
}
