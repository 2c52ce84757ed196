package dev.sluice.engine.state;

import dev.sluice.engine.rule.Rate;
import dev.sluice.job.MessageProfile;
import dev.sluice.job.Redrive;
import dev.sluice.job.Refusal;
import dev.sluice.store.StoredKey;
import dev.sluice.store.StoredQueue;
import java.time.Instant;

/** Brings the times in the row of a queue or a key back, where the clock has gone back behind them. Their waits begin again. */
public final class Rewinding {

    private Rewinding() {}

    public static void queue(Commit commit, QueueState queue) {
        if (!queue.exists()) {
            return;
        }
        Instant now = commit.now();
        StoredQueue stored = queue.require(Refusal.Reason.NOT_FOUND);
        StoredQueue row = stored;
        Double rate = queue.settings().limits().rate();
        if (rate != null) {
            row = row.withNextStart(Math.min(
                    row.nextStartNanos(), Rate.of(rate, 0, now).after(1).next()));
        }
        if (row.fullSince() != null && row.fullSince().isAfter(now)) {
            row = row.withFullSince(now);
        }
        MessageProfile profile = row.options().profile();
        Redrive redrive = profile == null ? null : profile.runningRedrive().orElse(null);
        if (profile != null && redrive != null) {
            row = row.withOptions(row.options().with(profile.with(redrive.rewound(now))));
        }
        if (!row.equals(stored)) {
            queue.save(row);
        }
    }

    public static void key(Commit commit, KeyState key) {
        Instant now = commit.now();
        StoredKey.Control control = key.rules().control();
        if (control.lastFailure() != null && control.lastFailure().isAfter(now)) {
            control = control.withFailures(control.failures(), now);
        }
        key.control(control.withLastStart(Math.min(control.lastStartNanos(), now.toEpochMilli() * 1_000_000)));
        for (Line line : key.lines()) {
            if (commit.isAhead(line.turn)) {
                line.turn = commit.nextTurn();
            }
        }
    }
}
