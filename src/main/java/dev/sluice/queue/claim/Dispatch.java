package dev.sluice.queue.claim;

import dev.sluice.job.Job;
import dev.sluice.job.Lane;
import dev.sluice.job.QueueLimits;
import dev.sluice.queue.ledger.Ledger;
import dev.sluice.queue.ledger.QueueBook;
import dev.sluice.store.StoredQueue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The rule of who may start: a job's time has come, and its queue, rate, key and lane all have room. */
public final class Dispatch {
    private static final int DUE_AT_ONCE = 1000;
    private static final int STARTS_AT_ONCE = 1000;

    /** This replica's side of a claim. */
    public interface Taker {
        /** Reserves as many of the wanted slots as it has. */
        int reserve(Lane lane, int wanted);

        /** Puts a job in a reserved slot, unless there is no memory for it. */
        boolean take(Job job);

        void unreserve(Lane lane, int unused);
    }

    private record Line(String queue, Lane lane) {}

    /** The lines that have queued jobs, the longest unserved first, so that queues and lanes take turns as well. */
    private final Map<Line, Turns> lines = new LinkedHashMap<>();

    private final String replica;

    public Dispatch(String replica) {
        this.replica = replica;
    }

    /** Claims all that can start now, and gives the jobs as they are when running. */
    public List<Job> claim(Ledger ledger, Taker taker) {
        queueDueJobs(ledger);
        Map<Line, Long> queued = queuedByLine(ledger.queues());
        lines.keySet().retainAll(queued.keySet());
        List<Line> order = new ArrayList<>(queued.keySet());
        order.removeIf(lines::containsKey);
        order.addAll(lines.keySet());
        List<Job> claimed = new ArrayList<>();
        for (Line line : order) {
            Turns turns = lines.computeIfAbsent(line, absent -> new Turns());
            if (claim(ledger, line, turns, queued.getOrDefault(line, 0L), taker, claimed) > 0) {
                lines.remove(line);
                lines.put(line, turns);
            }
        }
        return claimed;
    }

    private int claim(Ledger ledger, Line line, Turns turns, long queued, Taker taker, List<Job> claimed) {
        QueueBook queues = ledger.queues();
        StoredQueue queue = queues.find(line.queue()).orElseThrow();
        QueueLimits limits = queues.limits(queue);
        Rate rate = limits.rate() == null ? null : Rate.of(limits.rate(), queue.nextStartNanos(), ledger.now());
        long allowed = Math.min(
                queued, limits.concurrency() - queues.counts(line.queue()).running());
        if (queue.paused() || allowed <= 0) {
            return 0;
        }
        int wanted = (int) Math.min(Math.min(allowed, STARTS_AT_ONCE), rate == null ? allowed : rate.startsAllowed());
        int reserved = taker.reserve(line.lane(), wanted);
        int started = reserved == 0
                ? 0
                : turns.deal(
                        Deck.of(ledger, line.queue(), line.lane(), queued),
                        new Turns.KeyRoom(queues.keys(line.queue()), limits.keyConcurrency()),
                        reserved,
                        job -> taker.take(job) && claimed.add(ledger.change(job, job.claimed(replica, ledger.now()))));
        taker.unreserve(line.lane(), reserved - started);
        if (rate != null && started > 0) {
            queues.save(queue.withNextStart(rate.after(started).next()));
        }
        if (started == STARTS_AT_ONCE) {
            ledger.wakeAt(ledger.now());
        } else if (rate != null && started < queued && started == rate.startsAllowed()) {
            ledger.wakeAt(rate.after(started).nextStart());
        }
        return started;
    }

    private static void queueDueJobs(Ledger ledger) {
        if (ledger.queues().countsByKind().values().stream().allMatch(counts -> counts.scheduled() == 0)) {
            return;
        }
        ledger.scheduled().due(ledger.now(), DUE_AT_ONCE).forEach(job -> ledger.change(job, job.due()));
        ledger.scheduled().nextDue().ifPresent(ledger::wakeAt);
    }

    private static Map<Line, Long> queuedByLine(QueueBook queues) {
        Map<Line, Long> queued = new TreeMap<>(Comparator.comparing(Line::queue).thenComparing(Line::lane));
        queues.countsByKind().forEach((kind, counts) -> {
            if (counts.queued() > 0) {
                queued.merge(new Line(kind.queue(), kind.lane()), counts.queued(), Long::sum);
            }
        });
        return queued;
    }
}
