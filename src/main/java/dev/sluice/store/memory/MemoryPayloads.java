package dev.sluice.store.memory;

import dev.sluice.job.Payload;
import dev.sluice.job.RawJson;
import dev.sluice.store.PayloadTable;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

final class MemoryPayloads implements PayloadTable {
    private final Map<Long, Payload> payloads = new HashMap<>();
    private final Map<Long, RawJson> results = new HashMap<>();
    private final Journal journal;

    MemoryPayloads(Journal journal) {
        this.journal = journal;
    }

    @Override
    public Map<Long, Payload> find(Collection<Long> jobs) {
        Map<Long, Payload> found = new HashMap<>();
        jobs.forEach(job -> found.computeIfAbsent(job, payloads::get));
        return found;
    }

    @Override
    public Optional<RawJson> input(long job) {
        return Optional.ofNullable(payloads.get(job)).map(Payload::input);
    }

    @Override
    public Optional<RawJson> result(long job) {
        return Optional.ofNullable(results.get(job));
    }

    @Override
    public void insert(Map<Long, Payload> added) {
        added.forEach((job, payload) -> journal.set(payloads, job, payload, Payload::bytes));
    }

    @Override
    public void saveResults(Map<Long, Optional<RawJson>> changed) {
        changed.forEach((job, result) -> setResult(job, result.orElse(null)));
    }

    @Override
    public void delete(Collection<Long> jobs) {
        for (long job : jobs) {
            journal.set(payloads, job, null, Payload::bytes);
            setResult(job, null);
        }
    }

    private void setResult(long job, @Nullable RawJson result) {
        journal.set(results, job, result, json -> json.bytes().length);
    }
}
