package dev.sluice.engine.state;

import dev.sluice.store.Asked;
import dev.sluice.store.QueueType;
import dev.sluice.store.StoredKey;
import dev.sluice.store.Tables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a commit leaves for after it: who is to be told, and when the engine has to look again. */
public final class Effects {
    public final List<Transition> transitions = new ArrayList<>();

    /** The ids of the jobs and batches that became final. */
    public final List<String> finished = new ArrayList<>();

    public final Set<String> changedQueues = new HashSet<>();

    /** The queues whose limits have changed, so that any of their keys may have gained room. */
    public final Set<String> resized = new HashSet<>();

    /** The keys that have a capacity and have gained room, or whose own limits have changed. */
    public final Set<StoredKey.Id> freed = new LinkedHashSet<>();

    /** The places that had no room for a command, each with the first such command's lack. */
    public final Map<NoRoom.Place, NoRoom> full = new LinkedHashMap<>();

    /** The workers whose polls are to wait no longer. */
    public final Set<String> stoppedWorkers = new HashSet<>();

    private boolean revoked;
    private boolean lookAhead;
    private boolean findsWork;
    private @Nullable Instant wakeAt;
    private Asked<Optional<Instant>> nextWake = Optional::empty;
    private Asked<List<QueueType>> startable = List::of;

    /** Whether a running job was taken from whoever runs it. */
    public boolean isRevoked() {
        return revoked;
    }

    public void revoke() {
        revoked = true;
    }

    /** Asks the store, with the commit, what falls due next. */
    public void lookAhead() {
        lookAhead = true;
    }

    /** As {@link #lookAhead}, and also where jobs could start. */
    public void findWork() {
        findsWork = true;
    }

    /** When something falls due, as far as this commit knows. */
    public Optional<Instant> wakeAt() {
        nextWake.await().ifPresent(this::wakeBy);
        return Optional.ofNullable(wakeAt);
    }

    /** What a {@link #findWork} found. */
    public List<QueueType> startable() {
        return startable.await();
    }

    void wakeBy(@Nullable Instant time) {
        if (time != null && (wakeAt == null || time.isBefore(wakeAt))) {
            wakeAt = time;
        }
    }

    void close(Tables tables, boolean changed) {
        if (findsWork) {
            startable = tables.backlog().startable();
        }
        if (findsWork || lookAhead) {
            Asked<Optional<Instant>> next = tables.backlog().nextWake();
            // A row that is due and that nothing changes must not keep the engine spinning.
            nextWake = () -> next.await().filter(time -> findsWork || changed || time.isAfter(tables.now()));
        }
    }
}
