package dev.sluice.store.sql;

import static dev.sluice.store.sql.Session.values;

import dev.sluice.job.Payload;
import dev.sluice.job.RawJson;
import dev.sluice.store.PayloadTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

record SqlPayloads(Session session) implements PayloadTable {

    @Override
    public Map<Long, Payload> find(Collection<Long> jobs) {
        return session.map(
                "SELECT job, input, upload FROM payloads WHERE job "
                        + session.dialect().inNumbers(),
                row -> Map.entry(row.number(), new Payload(new RawJson(row.bytes()), row.bytesOrNull())),
                jobs);
    }

    @Override
    public Optional<RawJson> input(long job) {
        return session.first("SELECT input FROM payloads WHERE job = ?", row -> new RawJson(row.bytes()), job);
    }

    @Override
    public Optional<RawJson> result(long job) {
        return session.first("SELECT result FROM results WHERE job = ?", row -> new RawJson(row.bytes()), job);
    }

    @Override
    public void insert(Map<Long, Payload> payloads) {
        session.updateEach(
                "INSERT INTO payloads (job, input, upload) VALUES (?, ?, ?)",
                payloads.entrySet(),
                each -> values(
                        each.getKey(),
                        each.getValue().input().bytes(),
                        each.getValue().upload()));
    }

    @Override
    public void saveResults(Map<Long, Optional<RawJson>> results) {
        List<Long> removed = new ArrayList<>();
        Map<Long, byte[]> kept = new TreeMap<>();
        results.forEach(
                (job, result) -> result.ifPresentOrElse(json -> kept.put(job, json.bytes()), () -> removed.add(job)));
        deleteResults(removed);
        session.updateEach(
                "INSERT INTO results (job, result) VALUES (?, ?) ON CONFLICT (job) DO UPDATE SET result = excluded.result",
                kept.entrySet(),
                each -> values(each.getKey(), each.getValue()));
    }

    @Override
    public void delete(Collection<Long> jobs) {
        session.updateEach("DELETE FROM payloads WHERE job = ?", jobs, job -> values(job));
        deleteResults(jobs);
    }

    private void deleteResults(Collection<Long> jobs) {
        session.updateEach("DELETE FROM results WHERE job = ?", jobs, job -> values(job));
    }
}
