package dev.sluice.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.job.Batch;
import dev.sluice.job.Counts;
import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.RawJson;
import dev.sluice.job.State;
import dev.sluice.store.JobFilter;
import dev.sluice.store.KeyLoad;
import dev.sluice.store.Kind;
import dev.sluice.store.Receipt;
import dev.sluice.store.StoredQueue;
import dev.sluice.store.Tables;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All that a store holds between two transactions; of inputs and results, those of the jobs that have just changed. */
record Contents(
        List<Job> jobs,
        List<Batch> batches,
        Set<StoredQueue> queues,
        Map<Kind, Counts> counts,
        Map<List<String>, KeyLoad> loads,
        List<Receipt> receipts,
        Set<Long> payloads,
        List<Optional<RawJson>> bytes) {

    static Contents of(Tables tables, List<String> everStored, List<Job> changed) {
        Map<List<String>, KeyLoad> loads = new HashMap<>();
        for (String queue : Histories.QUEUES) {
            tables.queues().loads(queue, Histories.KEYS).forEach((key, load) -> loads.put(List.of(queue, key), load));
        }
        return new Contents(
                tables.jobs().list(JobFilter.ALL, Long.MAX_VALUE, 10_000),
                tables.batches().list(Long.MAX_VALUE, 10_000),
                Set.copyOf(tables.queues().all()),
                tables.queues().counts(),
                loads,
                Histories.IDEMPOTENCY_KEYS.stream()
                        .flatMap(key -> tables.receipts().find(key).stream())
                        .toList(),
                tables.payloads()
                        .find(everStored.stream().map(Ids::seq).toList())
                        .keySet(),
                changed.stream()
                        .map(Job::seq)
                        .distinct()
                        .flatMap(seq -> Stream.of(
                                tables.payloads().input(seq), tables.payloads().result(seq)))
                        .toList());
    }

    /** Whatever is stored beside the jobs must follow from them. */
    void checkAgainstARecount() {
        Map<Kind, Counts> byKind = new HashMap<>();
        Map<List<String>, KeyLoad> byKey = new HashMap<>();
        Map<String, Counts> byBatch = new HashMap<>();
        Set<String> ids = new HashSet<>();
        for (Job job : jobs) {
            ids.add(job.id());
            Counts one = Counts.NONE.plus(job.state(), 1);
            byKind.merge(Kind.of(job.spec()), one, Counts::plus);
            if (job.spec().key() != null && !job.state().isFinal()) {
                var load = new KeyLoad(1, job.state() == State.RUNNING ? 1 : 0);
                byKey.merge(List.of(job.spec().queue(), job.spec().key()), load, KeyLoad::plus);
            }
            if (job.batch() != null) {
                ids.add(job.batch());
                byBatch.merge(job.batch(), one, Counts::plus);
            }
        }
        assertThat(counts).isEqualTo(byKind);
        assertThat(loads).isEqualTo(byKey);
        assertThat(batches.stream().collect(Collectors.toMap(Batch::id, Batch::counts)))
                .isEqualTo(byBatch);
        assertThat(batches)
                .allMatch(batch -> batch.isFinished() == (batch.counts().unfinished() == 0));
        assertThat(payloads).isEqualTo(jobs.stream().map(Job::seq).collect(Collectors.toSet()));
        assertThat(receipts).allMatch(receipt -> ids.contains(receipt.target()));
    }
}
