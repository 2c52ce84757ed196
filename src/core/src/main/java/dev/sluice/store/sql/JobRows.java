package dev.sluice.store.sql;

import static dev.sluice.store.sql.Layout.number;
import static dev.sluice.store.sql.Layout.text;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.job.Attempt;
import dev.sluice.job.Callback;
import dev.sluice.job.Claim;
import dev.sluice.job.ClaimStatus;
import dev.sluice.job.Job;
import dev.sluice.job.JobOptions;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Lease;
import dev.sluice.job.LogEnd;
import dev.sluice.job.Owner;
import dev.sluice.job.Parents;
import dev.sluice.job.Progress;
import dev.sluice.job.RetryPolicy;
import dev.sluice.job.State;
import dev.sluice.job.StepLog;
import dev.sluice.job.Upstream;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.JsonShape;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a job is laid out in the table {@code jobs}. A row that is damaged is read as far as it can be, and says so. */
final class JobRows {
    private static final Layout.Column<Job> STEPS = text(
            "steps",
            job -> job.steps().equals(StepLog.NONE)
                    ? null
                    : Json.write(job.steps()).toString());

    /** Only for updates. It names no column of an index, so a step touches none. */
    static final Statements<Long, Job> STEPS_ALONE = new Statements<>(new Layout<Long, Job>(
            "jobs",
            List.of(number("seq", seq -> seq)),
            Row::number,
            List.of(),
            List.of(STEPS),
            (seq, row) -> job(row)));

    static final Statements<Long, Job> SQL = new Statements<>(
            new Layout<Long, Job>(
                    "jobs",
                    List.of(number("seq", seq -> seq)),
                    Row::number,
                    List.of(
                            text("id", Job::id),
                            text("type", job -> job.spec().type()),
                            text("queue", job -> job.spec().queue()),
                            text("key", job -> job.spec().keyOrNone()),
                            number("timeout", job -> job.spec().timeout()),
                            number("max_attempts", job -> job.spec().retry().attempts()),
                            number("backoff", job -> job.spec().retry().backoff()),
                            number("max_backoff", job -> job.spec().retry().maxBackoff()),
                            text(
                                    "callback",
                                    job -> job.spec().callback() == null
                                            ? null
                                            : job.spec().callback().text()),
                            text("traceparent", job -> job.spec().traceparent()),
                            number("bytes", job -> job.spec().bytes()),
                            number("priority", job -> job.spec().options().priority()),
                            text("unique_name", job -> job.spec().options().unique()),
                            text("schedule", job -> job.spec().options().schedule()),
                            text("replaced_by", job -> job.spec().options().replacedBy()),
                            text("parent", job -> job.parents().first()),
                            text("joiners", job -> joiners(job.parents())),
                            text("options", job -> Options.json(job.spec().options())),
                            text("batch", Job::batch),
                            number("created_at", Job::createdAt)),
                    List.of(
                            text("state", job -> job.state().label()),
                            number("run_at", Job::runAt).unlessSame(),
                            number("finished_at", Job::finishedAt),
                            number("spent", Job::spent),
                            text("attempts", job -> job.attempts().isEmpty() ? null : new AttemptsJson(job.attempts())),
                            text(
                                    "owner",
                                    job -> job.owner() == null
                                            ? null
                                            : job.owner().name()),
                            text("lease", job -> job.lease() == null ? null : new LeaseText(job.lease())),
                            number(
                                    "progress_done",
                                    job -> job.progress() == null
                                            ? null
                                            : job.progress().done()),
                            number(
                                    "progress_total",
                                    job -> job.progress() == null
                                            ? null
                                            : job.progress().total()),
                            text("error", Job::error),
                            text(
                                    "upstream",
                                    job -> job.upstream() == null
                                            ? null
                                            : Json.write(job.upstream()).toString()),
                            STEPS,
                            text(
                                    "log_end",
                                    job -> job.logEnd().equals(LogEnd.NONE)
                                            ? null
                                            : Json.write(job.logEnd()).toString()),
                            number("wake_at", Job::wakeAt)),
                    (seq, row) -> new JobRows().read(seq, row)),
            Statements.Changes.IN_RUNS,
            "callback",
            "options",
            "joiners",
            "attempts",
            "steps",
            "error");

    /** The options that no query looks at. */
    @JsonShape
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    record Options(
            @Nullable Instant expiresAt,
            @Nullable Boolean timed,
            @Nullable Map<String, String> labels,
            @Nullable String tracestate,
            @Nullable String name,
            @Nullable List<Long> next,
            @Nullable Instant editedAt) {

        private static final Options NONE = new Options(null, null, Map.of(), null, null, List.of(), null);

        static @Nullable String json(JobOptions all) {
            Options some = new Options(
                    all.expiresAt(),
                    all.timed() ? true : null,
                    all.labels(),
                    all.tracestate(),
                    all.name(),
                    all.next(),
                    all.editedAt());
            return some.equals(NONE) ? null : Json.write(some).toString();
        }

        JobOptions with(
                int priority,
                @Nullable String unique,
                @Nullable String schedule,
                @Nullable String replacedBy,
                Parents parents) {
            JobOptions all = new JobOptions(
                    priority,
                    unique,
                    expiresAt,
                    Boolean.TRUE.equals(timed),
                    requireNonNullElse(labels, Map.of()),
                    tracestate,
                    name,
                    requireNonNullElse(next, List.of()),
                    schedule,
                    replacedBy,
                    parents,
                    editedAt,
                    null);
            return all.equals(JobOptions.NONE) ? JobOptions.NONE : all;
        }
    }

    /** Its length, its end and the attempt's deadline, and a word more if it is ahead. */
    private record LeaseText(Lease lease) implements Session.Encoded {
        @Override
        public String text() {
            return lease.length().toMillis() + " " + lease.until().toEpochMilli() + " "
                    + lease.deadline().toEpochMilli() + (lease.ahead() ? " ahead" : "");
        }

        static Lease read(String text) {
            String[] parts = text.split(" ", -1);
            return new Lease(
                    Duration.ofMillis(Long.parseLong(parts[0])),
                    Instant.ofEpochMilli(Long.parseLong(parts[1])),
                    Instant.ofEpochMilli(Long.parseLong(parts[2])),
                    parts.length > 3);
        }
    }

    private @Nullable String damage;

    private JobRows() {}

    static Job job(Row row) throws SQLException {
        return SQL.layout.value(row);
    }

    private Job read(long seq, Row row) throws SQLException {
        String id = row.text();
        JobSpec spec = new JobSpec(
                row.text(),
                row.text(),
                key(row.text()),
                row.duration(),
                new RetryPolicy(row.integer(), row.duration(), row.duration()),
                Callback.ofNullable(row.textOrNull()),
                row.textOrNull(),
                row.integer(),
                options(row));
        String batch = row.textOrNull();
        Instant createdAt = row.time();
        State state = requireNonNullElse(parse("state", row.text(), State::of), State.FAILED);
        Instant runAt = row.time();
        Instant finishedAt = row.timeOrNull();
        int spent = row.integer();
        List<Attempt> attempts = requireNonNullElse(parse("attempts", row.textOrNull(), AttemptsJson::read), List.of());
        if (state == State.RUNNING && attempts.isEmpty()) {
            attempts = List.of(
                    new Attempt(Math.max(spent, 1), runAt, null, null, null, null, Claim.NO_SECRET, ClaimStatus.HELD));
        }
        String owner = row.textOrNull();
        Lease lease = parse("lease", row.textOrNull(), LeaseText::read);
        Progress progress = progress(row.numberOrNull(), row.number());
        String error = row.textOrNull();
        Upstream upstream = parse("upstream", row.textOrNull(), json -> Row.json(json, Upstream.class));
        StepLog steps = parse("steps", row.textOrNull(), json -> Row.json(json, StepLog.class));
        LogEnd logEnd = parse("log_end", row.textOrNull(), json -> Row.json(json, LogEnd.class));
        return new Job(
                seq,
                id,
                damage == null ? spec : spec.with(spec.options().damaged(damage)),
                batch,
                createdAt,
                state,
                runAt,
                finishedAt,
                spent,
                attempts,
                owner == null ? null : new Owner(owner, lease),
                progress,
                error,
                upstream,
                requireNonNullElse(steps, StepLog.NONE),
                requireNonNullElse(logEnd, LogEnd.NONE));
    }

    private JobOptions options(Row row) throws SQLException {
        int priority = row.integer();
        String unique = row.textOrNull();
        String schedule = row.textOrNull();
        String replacedBy = row.textOrNull();
        Parents parents = new Parents(
                row.textOrNull(), requireNonNullElse(parse("joiners", row.textOrNull(), JobRows::joiners), List.of()));
        return requireNonNullElse(
                        parse("options", row.textOrNull(), text -> Row.json(text, Options.class)), Options.NONE)
                .with(priority, unique, schedule, replacedBy, parents);
    }

    private <T> @Nullable T parse(String column, @Nullable String text, Function<String, T> parser) {
        try {
            return text == null ? null : parser.apply(text);
        } catch (RuntimeException unreadable) {
            damage = "its row in the store is damaged: the column " + column + " cannot be read";
            return null;
        }
    }

    private static @Nullable String joiners(Parents parents) {
        return parents.joiners().isEmpty()
                ? null
                : parents.joiners().stream().map(String::valueOf).collect(Collectors.joining(","));
    }

    private static List<Long> joiners(String text) {
        return Stream.of(text.split(",", -1)).map(Long::valueOf).toList();
    }

    private static @Nullable String key(String stored) {
        return stored.equals(JobSpec.KEYLESS) ? null : stored;
    }

    private static @Nullable Progress progress(@Nullable Long done, long total) {
        return done == null ? null : new Progress(done, total);
    }
}
