package dev.sluice.store;

import dev.sluice.job.Payload;
import dev.sluice.job.RawJson;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;

/** The bytes of jobs, by sequence number: what went in and what came out. */
public interface PayloadTable {

    Map<Long, Payload> find(Collection<Long> jobs);

    /** The input alone, without an upload. */
    Optional<RawJson> input(long job);

    Optional<RawJson> result(long job);

    void insert(Map<Long, Payload> payloads);

    /** Replaces results. An empty one removes what an earlier attempt left. */
    void saveResults(Map<Long, Optional<RawJson>> results);

    /** Removes payloads and results. */
    void delete(Collection<Long> jobs);
}
