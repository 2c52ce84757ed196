package dev.sluice.service;

import dev.sluice.engine.Caller;
import dev.sluice.store.Tables;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Asks the store which of some things have ended, one read at a time. */
public final class EndPoller<K> {
    private final AtomicInteger looksWanted = new AtomicInteger();
    private final Reader reader;
    private final Set<K> watched;
    private final BiFunction<Tables, List<K>, List<K>> endedAmong;
    private final Consumer<K> release;

    /** {@code watched} is a live view, which other threads may change. */
    public EndPoller(
            Reader reader, Set<K> watched, BiFunction<Tables, List<K>, List<K>> endedAmong, Consumer<K> release) {
        this.reader = reader;
        this.watched = watched;
        this.endedAmong = endedAmong;
        this.release = release;
    }

    /** Many calls while a look is under way make one more look. */
    public void lookAgain() {
        if (!watched.isEmpty() && looksWanted.getAndIncrement() == 0) {
            look();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // After a failure, the next news asks again.
    private void look() {
        int served = looksWanted.get();
        // Listed before the read begins, so that it sees the commit that made each.
        List<K> keys = List.copyOf(watched);
        reader.read(Caller.OWN, tables -> endedAmong.apply(tables, keys))
                .exceptionally(outage -> List.of())
                .thenAccept(ended -> {
                    ended.forEach(release);
                    if (looksWanted.addAndGet(-served) > 0) {
                        look();
                    }
                });
    }
}
