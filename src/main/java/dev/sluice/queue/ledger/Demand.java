package dev.sluice.queue.ledger;

import dev.sluice.job.JobSpec;
import dev.sluice.job.NewBatch;
import dev.sluice.job.NewJob;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The room that some jobs need.
 *
 * @param queues what they need of each queue
 */
public record Demand(List<Share> queues, long bytes) {

    public record Share(String queue, int jobs, Map<String, Integer> jobsByKey) {}

    public static Demand of(JobSpec job) {
        Map<String, Integer> byKey = job.key() == null ? Map.of() : Map.of(job.key(), 1);
        return new Demand(List.of(new Share(job.queue(), 1, byKey)), bytes(job));
    }

    public static Demand of(NewBatch batch) {
        Map<String, Integer> byQueue = new TreeMap<>();
        Map<String, Map<String, Integer>> byKey = new HashMap<>();
        long bytes = 0;
        for (NewJob member : batch.jobs()) {
            JobSpec job = member.spec();
            byQueue.merge(job.queue(), 1, Integer::sum);
            if (job.key() != null) {
                byKey.computeIfAbsent(job.queue(), absent -> new HashMap<>()).merge(job.key(), 1, Integer::sum);
            }
            bytes += bytes(job);
        }
        List<Share> shares = new ArrayList<>();
        byQueue.forEach((queue, count) -> shares.add(new Share(queue, count, byKey.getOrDefault(queue, Map.of()))));
        return new Demand(shares, bytes);
    }

    /** What a job that is stored already needs in order to be reopened. */
    public static Demand toReopen(JobSpec job) {
        return new Demand(of(job).queues(), 0);
    }

    private static long bytes(JobSpec job) {
        return (long) job.bytes() + Rows.JOB_OVERHEAD_BYTES;
    }
}
