package dev.sluice.queue.claim;

import dev.sluice.job.Job;
import dev.sluice.job.Lane;
import dev.sluice.job.State;
import dev.sluice.queue.ledger.Ledger;
import dev.sluice.store.Backlog;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** The queued jobs of one queue and lane, as {@link Turns} draws them. */
interface Deck {
    /**
     * While a queue keeps up, all its queued jobs arrived in the open transaction. Dealt from memory, they are stored
     * as running at once, which spares a write and a read of each.
     *
     * @param queued how many jobs the queue and lane have queued
     */
    static Deck of(Ledger ledger, String queue, Lane lane, long queued) {
        List<Job> arrivals = ledger.arrivals().stream()
                .filter(job -> job.state() == State.QUEUED
                        && job.spec().lane() == lane
                        && job.spec().queue().equals(queue))
                .toList();
        return arrivals.size() == queued ? new Arrivals(arrivals) : new Stored(ledger, queue, lane);
    }

    /** As {@link Backlog#turns}. */
    List<String> turns(String from, int limit);

    /** As {@link Backlog#heads}. The caller starts them all before it draws from these turns again. */
    List<Job> draw(List<String> turns, int each);

    record Stored(Ledger ledger, String queue, Lane lane) implements Deck {
        @Override
        public List<String> turns(String from, int limit) {
            return ledger.tables().backlog().turns(queue, lane, from, limit);
        }

        @Override
        public List<Job> draw(List<String> turns, int each) {
            return ledger.tables().backlog().heads(queue, lane, turns, each);
        }
    }

    final class Arrivals implements Deck {
        private final NavigableMap<String, List<Job>> byTurn = new TreeMap<>();

        Arrivals(List<Job> oldestFirst) {
            oldestFirst.forEach(job -> byTurn.computeIfAbsent(job.spec().turn(), absent -> new ArrayList<>())
                    .add(job));
            byTurn.values().forEach(jobs -> jobs.sort(Comparator.comparing(Job::runAt)));
        }

        @Override
        public List<String> turns(String from, int limit) {
            return byTurn.tailMap(from, true).keySet().stream().limit(limit).toList();
        }

        @Override
        public List<Job> draw(List<String> turns, int each) {
            List<Job> drawn = new ArrayList<>();
            for (String turn : turns) {
                List<Job> jobs = Objects.requireNonNull(byTurn.get(turn));
                List<Job> head = jobs.subList(0, Math.min(each, jobs.size()));
                drawn.addAll(head);
                head.clear();
            }
            return drawn;
        }
    }
}
