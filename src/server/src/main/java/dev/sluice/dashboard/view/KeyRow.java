package dev.sluice.dashboard.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.service.TroubledKeys;
import dev.sluice.service.view.KeyView;
import io.quarkus.qute.TemplateData;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A key on its queue's page.
 *
 * @param id fit for an element, whatever the key holds
 * @param failedJob the job whose failure has stopped it
 * @param limits its own, in words
 * @param toggle the action that pauses or resumes it
 */
@TemplateData
public record KeyRow(
        String id,
        String key,
        String href,
        boolean paused,
        @Nullable String failedJob,
        boolean failedJobIsKept,
        boolean breakerOpen,
        boolean full,
        @Nullable String damage,
        String backlog,
        String running,
        @Nullable String suspended,
        @Nullable String oldest,
        String limits,
        String toggle) {

    static KeyRow of(String queue, TroubledKeys.Listed listed, Instant now) {
        KeyView key = listed.view();
        KeyView.Unfinished counts = key.counts();
        Instant oldest = key.oldestQueuedAt();
        return new KeyRow(
                HexFormat.of().formatHex(key.key().getBytes(UTF_8)),
                key.key(),
                Filters.NONE.inQueue(queue).with("key", key.key()).href(),
                key.paused(),
                key.failedJob(),
                listed.failedJobIsKept(),
                key.breaker().equals("open"),
                listed.full(),
                key.damage(),
                Words.count(counts.blocked() + counts.scheduled() + counts.queued()),
                Words.count(counts.running()),
                counts.suspended() == 0 ? null : Words.count(counts.suspended()),
                oldest == null ? null : Words.roughly(Duration.between(oldest, now)),
                Stream.of(
                                key.concurrency() == null ? "" : Words.count(key.concurrency()) + " at once",
                                key.rate() == null ? "" : Words.figure(key.rate()) + " a second",
                                key.capacity() == null ? "" : "capacity " + Words.count(key.capacity()))
                        .filter(limit -> !limit.isEmpty())
                        .collect(joining(", ")),
                Link.to("/queues/" + queue + (key.paused() ? "/keys/resume" : "/keys/pause"))
                        .with("key", key.key())
                        .with("skip", key.failedJob())
                        .href());
    }
}
