package dev.sluice.store.sql;

import static dev.sluice.store.sql.Session.values;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sluice.job.Attempt;
import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Json;
import dev.sluice.job.Progress;
import dev.sluice.job.RetryPolicy;
import dev.sluice.job.State;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a job is laid out in the table {@code jobs}. */
final class JobRows {
    static final String COLUMNS = """
            jobs.id, type, lane, queue, turn, timeout, max_attempts, backoff, max_backoff, callback, traceparent, bytes,
            batch, created_at, state, run_at, finished_at, spent, attempts, owner, progress_done, progress_total, error
            """;

    static final String SELECT = "SELECT " + COLUMNS + "FROM jobs ";

    static final String INSERT = """
            INSERT INTO jobs (
                id, type, lane, queue, turn, timeout, max_attempts, backoff, max_backoff, callback, traceparent, bytes,
                batch, created_at, state, run_at, finished_at, spent, attempts, owner, progress_done, progress_total,
                error, seq)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""";

    static final String UPDATE = """
            UPDATE jobs SET state = ?, run_at = ?, finished_at = ?, spent = ?, attempts = ?, owner = ?,
                progress_done = ?, progress_total = ?, error = ?
            WHERE seq = ?""";

    /** Does to a stored job what {@link #UPDATE} does. */
    static final String UPSERT = INSERT + " " + """
            ON CONFLICT (seq) DO UPDATE SET state = excluded.state, run_at = excluded.run_at,
                finished_at = excluded.finished_at, spent = excluded.spent, attempts = excluded.attempts,
                owner = excluded.owner, progress_done = excluded.progress_done,
                progress_total = excluded.progress_total, error = excluded.error""";

    private JobRows() {}

    static Job read(Row row) throws SQLException {
        return new Job(
                row.text(),
                new JobSpec(
                        row.text(),
                        row.lane(),
                        row.text(),
                        key(row.text()),
                        row.duration(),
                        new RetryPolicy(row.integer(), row.duration(), row.duration()),
                        row.textOrNull(),
                        row.textOrNull(),
                        row.integer()),
                row.textOrNull(),
                row.time(),
                State.of(row.text()),
                row.time(),
                row.timeOrNull(),
                row.integer(),
                attempts(row.textOrNull()),
                row.textOrNull(),
                progress(row.numberOrNull(), row.number()),
                row.textOrNull());
    }

    static @Nullable Object[] inserted(Job job) {
        JobSpec spec = job.spec();
        RetryPolicy retry = spec.retry();
        @Nullable
        Object[] fixed = values(
                job.id(),
                spec.type(),
                spec.lane().label(),
                spec.queue(),
                spec.turn(),
                spec.timeout(),
                retry.attempts(),
                retry.backoff(),
                retry.maxBackoff(),
                spec.callback(),
                spec.traceparent(),
                spec.bytes(),
                job.batch(),
                job.createdAt());
        @Nullable Object[] changing = updated(job);
        @Nullable Object[] all = Arrays.copyOf(fixed, fixed.length + changing.length);
        System.arraycopy(changing, 0, all, fixed.length, changing.length);
        return all;
    }

    static @Nullable Object[] updated(Job job) {
        Progress progress = job.progress();
        return values(
                job.state().label(),
                job.runAt(),
                job.finishedAt(),
                job.spent(),
                json(job.attempts()),
                job.owner(),
                progress == null ? null : progress.done(),
                progress == null ? null : progress.total(),
                job.error(),
                job.seq());
    }

    /** Reads {@code [[number, started, ended or 0, error or null], ...]}. */
    static List<Attempt> attempts(@Nullable String json) {
        if (json == null) {
            return List.of();
        }
        try (JsonParser in = Json.MAPPER.createParser(json)) {
            List<Attempt> attempts = new ArrayList<>();
            in.nextToken();
            while (in.nextToken() == JsonToken.START_ARRAY) {
                int number = in.nextIntValue(0);
                Instant started = Instant.ofEpochMilli(in.nextLongValue(0));
                long ended = in.nextLongValue(0);
                attempts.add(new Attempt(
                        number, started, ended == 0 ? null : Instant.ofEpochMilli(ended), in.nextTextValue()));
                in.nextToken();
            }
            return attempts;
        } catch (IOException damaged) {
            throw new UncheckedIOException(damaged);
        }
    }

    private static @Nullable String json(List<Attempt> attempts) {
        if (attempts.isEmpty()) {
            return null;
        }
        StringWriter json = new StringWriter();
        try (JsonGenerator out = Json.MAPPER.createGenerator(json)) {
            out.writeStartArray();
            for (Attempt attempt : attempts) {
                out.writeStartArray();
                out.writeNumber(attempt.number());
                out.writeNumber(attempt.startedAt().toEpochMilli());
                out.writeNumber(
                        attempt.endedAt() == null ? 0 : attempt.endedAt().toEpochMilli());
                out.writeString(attempt.error());
                out.writeEndArray();
            }
            out.writeEndArray();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return json.toString();
    }

    private static @Nullable String key(String turn) {
        return turn.equals(JobSpec.KEYLESS) ? null : turn;
    }

    private static @Nullable Progress progress(@Nullable Long done, long total) {
        return done == null ? null : new Progress(done, total);
    }
}
