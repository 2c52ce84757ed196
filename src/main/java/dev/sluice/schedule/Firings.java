package dev.sluice.schedule;

import dev.sluice.job.Refusal;
import dev.sluice.queue.Entry;
import dev.sluice.queue.WorkQueue;
import dev.sluice.queue.ledger.Demand;
import dev.sluice.queue.ledger.Ledger;
import dev.sluice.queue.ledger.Writer;
import dev.sluice.queue.request.Submissions;
import dev.sluice.store.StoredSchedule;
import dev.sluice.store.StoredSchedule.Firing;
import io.quarkus.scheduler.Scheduled;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Fires the schedules that are due. Every replica tries; a firing moves {@code nextRunAt} in the commit that stores its
 * work, so the first to write makes it and the others find nothing due.
 */
@Singleton
class Firings {
    private static final Logger LOG = Logger.getLogger(Firings.class);

    /** The schedules that this replica is firing, which can take as long as a submit waits for room. */
    private final Set<String> underWay = ConcurrentHashMap.newKeySet();

    private final Schedules schedules;
    private final Writer writer;
    private final WorkQueue queue;
    private final Submissions submissions;

    Firings(Schedules schedules, Writer writer, WorkQueue queue, Submissions submissions) {
        this.schedules = schedules;
        this.writer = writer;
        this.queue = queue;
        this.submissions = submissions;
    }

    /** Counting on from now, not from the firing that was due, is what makes one run catch up for many. */
    static StoredSchedule advanced(StoredSchedule schedule, Instant now) {
        return schedule.withNextRun(Cron.parse(schedule.cron(), schedule.zone()).next(now));
    }

    /** It asks the writer, whose clock is the store's. */
    @Scheduled(every = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    Uni<Void> fireDue() {
        return writer.change(ledger -> ledger.tables().schedules().due(ledger.now()))
                .invoke(due -> due.stream().filter(underWay::add).forEach(this::begin))
                .replaceWithVoid()
                .onFailure(Refusal.class)
                .recoverWithNull();
    }

    private void begin(String name) {
        schedules
                .read(name)
                .chain(this::fire)
                .eventually(() -> underWay.remove(name))
                .subscribe()
                .with(fired -> {}, failure -> {
                    // After a refusal it is deleted, or still due at the next tick.
                    if (!(failure instanceof Refusal)) {
                        LOG.errorf(failure, "Schedule %s could not be fired", name);
                    }
                });
    }

    private Uni<Boolean> fire(WholeSchedule whole) {
        StoredSchedule seen = whole.schedule();
        return Uni.createFrom()
                .deferred(() -> queue.admit(new Due(seen, whole.readWork(submissions))))
                .onFailure(failure ->
                        failure instanceof Refusal refusal && !refusal.reason().isPassing())
                .recoverWithUni(broken -> passOver(seen, String.valueOf(broken.getMessage())));
    }

    private Uni<Boolean> passOver(StoredSchedule seen, String error) {
        LOG.warnf("Schedule %s submitted nothing: %s", seen.name(), error);
        return writer.change(ledger -> {
            stillDue(ledger, seen)
                    .ifPresent(due -> moveOn(ledger, due.withLast(new Firing(ledger.now(), null, null, error))));
            return false;
        });
    }

    /** The schedule as it stands, unless it was fired, edited, paused or deleted since it was seen. */
    private static Optional<StoredSchedule> stillDue(Ledger ledger, StoredSchedule seen) {
        Instant due = seen.nextRunAt();
        return due == null || due.isAfter(ledger.now())
                ? Optional.empty()
                : ledger.tables().schedules().find(seen.name()).filter(current -> due.equals(current.nextRunAt()));
    }

    private static void moveOn(Ledger ledger, StoredSchedule schedule) {
        ledger.tables().schedules().update(advanced(schedule, ledger.now()));
    }

    private static boolean isUnfinished(Ledger ledger, @Nullable Firing last) {
        if (last != null && last.job() != null) {
            return ledger.job(last.job()).filter(job -> !job.state().isFinal()).isPresent();
        }
        return last != null
                && last.batch() != null
                && ledger.batch(last.batch())
                        .filter(batch -> !batch.isFinished())
                        .isPresent();
    }

    /** A firing in the producers' line. Its answer says whether it submitted anything. */
    private record Due(StoredSchedule seen, ScheduledWork work) implements Entry<Boolean> {
        @Override
        public Demand demand() {
            return work.demand();
        }

        @Override
        public Optional<Boolean> withoutRoom(Ledger ledger) {
            Optional<StoredSchedule> due = stillDue(ledger, seen);
            if (due.isPresent() && !isUnfinished(ledger, due.get().last())) {
                return Optional.empty();
            }
            due.ifPresent(skipped -> moveOn(ledger, skipped));
            return Optional.of(false);
        }

        @Override
        public Boolean enter(Ledger ledger) {
            moveOn(ledger, work.fire(ledger, stillDue(ledger, seen).orElseThrow()));
            return true;
        }
    }
}
