package dev.sluice.engine.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.job.Attempt;
import dev.sluice.job.Claim;
import dev.sluice.job.Job;
import dev.sluice.job.Limits;
import dev.sluice.job.LogEnd;
import dev.sluice.job.LogLine;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.RawJson;
import dev.sluice.store.LogTable;
import java.util.ArrayList;
import java.util.List;

/** Adds to the jobs' logs, and keeps each within its limits. */
public final class JobLogs {
    private final Commit commit;

    JobLogs(Commit commit) {
        this.commit = commit;
    }

    /** Stores the lines that are new. The attempt may be over: the last words of one that was stopped tell the most. */
    public void append(Claim claim, List<LogLine> lines) {
        // Only jobs that go on make room in a store that is bounded in bytes, so their logs may overfill it, but not by
        // much.
        if (!lines.isEmpty() && commit.spareBytes() > -Limits.RESULT_BYTES) {
            commit.job(claim.job())
                    .filter(job -> !job.attempts().isEmpty()
                            && job.claim().equals(claim)
                            && job.spec().options().damage() == null)
                    .ifPresent(job -> append(job, lines));
        }
    }

    private void append(Job job, List<LogLine> lines) {
        Attempt attempt = job.lastAttempt();
        LogEnd end = job.logEnd();
        long number = end.attempt() == attempt.number() ? end.number() : 0;
        long bytes = end.bytes();
        long now = commit.now().toEpochMilli();
        List<LogTable.Line> fresh = new ArrayList<>();
        for (LogLine line : lines) {
            if (line.number() == 0 || line.number() > number) {
                number = Math.max(number, line.number());
                bytes += line.text().getBytes(UTF_8).length;
                // A worker's clock need not agree with the store's.
                long at = line.at() == null
                        ? now
                        : Math.max(line.at().toEpochMilli(), attempt.startedAt().toEpochMilli());
                fresh.add(new LogTable.Line(Math.min(at, now), line.text()));
            }
        }
        if (fresh.isEmpty()) {
            return;
        }
        LogTable.Id id = new LogTable.Id(job.seq(), end.lines() + fresh.size());
        RawJson json = Json.write(fresh);
        commit.rows.logs.add(id, new LogTable.Chunk(id, bytes, attempt.number(), json));
        commit.grew(json.bytes().length);
        if (id.lastLine() > Limits.LOG_LINES || bytes > Limits.LOG_BYTES) {
            commit.rows.outgrownLogs.add(
                    new LogTable.Outgrown(job.seq(), id.lastLine() - Limits.LOG_LINES, bytes - Limits.LOG_BYTES - 1));
        }
        commit.rows.jobs.put(job.seq(), job.with(new LogEnd(id.lastLine(), bytes, attempt.number(), number)));
    }
}
