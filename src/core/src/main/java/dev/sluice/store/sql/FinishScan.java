package dev.sluice.store.sql;

import dev.sluice.store.Finished;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;

/**
 * Finds, for each of some queues, the jobs or batches that finished before or after its cut-off.
 *
 * @param select up to its test of the time, with parameters for a queue and the kind
 * @param kind which of the queue's rows, such as a state
 */
record FinishScan(Session session, String select, Object kind) {
    List<Finished> before(Map<String, Instant> cutoffs, int each) {
        List<ScanFloors.Scan> scans = session.floors().of("finished " + kind, cutoffs.keySet());
        List<Finished> found = session.askEach(
                        select + " AND finished_at >= ? AND finished_at < ? ORDER BY finished_at LIMIT ?",
                        Row::finished,
                        Session.each(
                                scans,
                                scan -> Session.values(
                                        scan.queue(), kind, scan.floor(), cutoffs.get(scan.queue()), each)))
                .await();
        Map<String, Instant> first = new HashMap<>(cutoffs);
        found.forEach(row -> first.merge(row.queue(), row.at(), BinaryOperator.minBy(Comparator.naturalOrder())));
        scans.forEach(scan -> scan.found(first.get(scan.queue())));
        return found;
    }

    List<Finished> after(Map<String, Instant> cutoffs, int each) {
        return session.askEach(
                        select + " AND finished_at > ? ORDER BY finished_at DESC LIMIT ?",
                        Row::finished,
                        Session.each(
                                cutoffs.entrySet(), cut -> Session.values(cut.getKey(), kind, cut.getValue(), each)))
                .await();
    }
}
