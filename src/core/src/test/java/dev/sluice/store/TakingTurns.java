package dev.sluice.store;

import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;

/** Two writers of one database, as two replicas are. Each writes for a while, so that the rows which the other has kept go stale. */
public final class TakingTurns implements JobStore {
    private final List<JobStore> stores;
    private final SplittableRandom random;
    private int turn;

    public TakingTurns(JobStore one, JobStore other, long seed) {
        stores = List.of(one, other);
        random = new SplittableRandom(seed);
    }

    @Override
    public <T> T write(Locks locks, Function<Transaction, T> work) {
        turn = random.nextInt(12) == 0 ? 1 - turn : turn;
        return stores.get(turn).write(locks, work);
    }

    @Override
    public <T> T read(Function<Tables, T> work) {
        return stores.get(turn).read(work);
    }

    @Override
    public boolean isDurable() {
        return true;
    }

    @Override
    public Optional<Replicas> replicas() {
        return stores.get(turn).replicas();
    }

    @Override
    public void close() {
        stores.forEach(JobStore::close);
    }
}
