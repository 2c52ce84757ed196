package dev.sluice.store.sql;

import static dev.sluice.store.sql.Layout.bytes;
import static dev.sluice.store.sql.Layout.number;
import static dev.sluice.store.sql.Layout.text;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.job.Payload;
import dev.sluice.job.Policy;
import dev.sluice.job.QueueScope;
import dev.sluice.job.json.RawJson;
import dev.sluice.store.StoredType;
import dev.sluice.store.StoredWorker;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** The tables that are asked for nothing but rows by key. */
final class PlainTables {
    static final Statements<Long, Payload> PAYLOADS = new Statements<>(
            new Layout<Long, Payload>(
                    "payloads",
                    List.of(number("job", job -> job)),
                    Row::number,
                    List.of(),
                    List.of(bytes("input", payload -> payload.input().bytes()), bytes("upload", Payload::upload)),
                    (job, row) -> new Payload(new RawJson(row.bytes()), row.bytesOrNull())),
            Statements.Changes.IN_RUNS);

    /** A join reads many at once. */
    static final Statements<Long, RawJson> RESULTS = jsonOfJobs("results", "result", "result");

    static final Statements<Long, RawJson> CHECKPOINTS = jsonOfJobs("checkpoints", "state");
    static final Statements<Long, RawJson> STACKS = jsonOfJobs("stacks", "stack");

    static final Statements<String, RawJson> SCHEDULED_WORK = new Statements<>(new Layout<String, RawJson>(
            "scheduled_work",
            List.of(text("name", name -> name)),
            Row::text,
            List.of(),
            List.of(bytes("work", RawJson::bytes)),
            (name, row) -> new RawJson(row.bytes())));

    static final Statements<String, StoredType> TYPES = new Statements<>(new Layout<String, StoredType>(
            "types",
            List.of(text("name", name -> name)),
            Row::text,
            List.of(),
            List.of(
                    number("seq", StoredType::seq),
                    number("timeout", type -> type.policy().timeout()),
                    number("max_attempts", type -> type.policy().attempts()),
                    number("backoff", type -> type.policy().backoff()),
                    number("max_backoff", type -> type.policy().maxBackoff())),
            (name, row) -> new StoredType(
                    row.number(),
                    new Policy(
                            row.durationOrNull(), row.integerOrNull(), row.durationOrNull(), row.durationOrNull()))));

    static final Statements<String, StoredWorker> WORKERS = new Statements<>(new Layout<String, StoredWorker>(
            "workers",
            List.of(text("name", name -> name)),
            Row::text,
            List.of(),
            List.of(
                    number("seq", StoredWorker::seq),
                    text("types", worker -> String.join(",", worker.types())),
                    text(
                            "queues",
                            worker -> String.join(
                                    ",", requireNonNullElse(worker.queues().names(), Set.<String>of()))),
                    number("last_seen_at", StoredWorker::lastSeenAt)),
            (name, row) -> new StoredWorker(row.number(), row.names(), scope(row.names()), row.time())));

    static final Statements<String, Instant> MARKS = new Statements<>(new Layout<String, Instant>(
            "marks",
            List.of(text("name", name -> name)),
            Row::text,
            List.of(),
            List.of(number("reached_at", time -> time)),
            (name, row) -> row.time()));

    private PlainTables() {}

    private static QueueScope scope(List<String> queues) {
        return queues.isEmpty() ? QueueScope.ALL : QueueScope.of(queues);
    }

    private static Statements<Long, RawJson> jsonOfJobs(String table, String column, String... longColumns) {
        return new Statements<>(
                new Layout<Long, RawJson>(
                        table,
                        List.of(number("job", job -> job)),
                        Row::number,
                        List.of(),
                        List.of(bytes(column, RawJson::bytes)),
                        (job, row) -> new RawJson(row.bytes())),
                Statements.Changes.IN_RUNS,
                longColumns);
    }
}
