package dev.sluice.dashboard;

import dev.sluice.dashboard.view.Chart;
import dev.sluice.service.QueueObserver;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;

/** Counts what this replica has accepted and finished in the last hour. */
@Singleton
class Activity implements QueueObserver {
    private static final int TICK_SECONDS = 5;
    private static final int TICKS = 3600 / TICK_SECONDS;
    /** A young process has little to show, so its chart begins at five minutes and widens to the hour. */
    private static final List<Integer> TICKS_A_COLUMN = List.of(1, 3, 6, TICKS / Chart.COLUMNS);

    private final InstantSource clock;
    private final Instant started;
    private final Ring accepted = new Ring();
    private final Ring succeeded = new Ring();
    private final Ring failed = new Ring();

    @Inject
    Activity() {
        // It only measures how long ago, so its clock is the one that is never set.
        this(() -> Instant.EPOCH.plusNanos(System.nanoTime()));
    }

    Activity(InstantSource clock) {
        this.clock = clock;
        started = clock.instant();
    }

    @Override
    public void accepted(String queue) {
        accepted.add(tick());
    }

    @Override
    public void ended(String queue, String type, Ending ending, Duration ran) {
        if (ending == Ending.SUCCEEDED) {
            succeeded.add(tick());
        } else if (ending == Ending.FAILED) {
            failed.add(tick());
        }
    }

    Chart chart(boolean oneOfSeveral) {
        long now = tick();
        int width = TICKS_A_COLUMN.stream()
                .filter(ticks -> now < (long) ticks * Chart.COLUMNS)
                .findFirst()
                .orElse(TICKS / Chart.COLUMNS);
        long first = Math.max(0, now / width + 1 - Chart.COLUMNS) * width;
        List<Chart.Counted> columns = new ArrayList<>();
        for (long from = first; from <= now; from += width) {
            columns.add(new Chart.Counted(
                    started.plusSeconds(from * TICK_SECONDS),
                    accepted.sum(from, width),
                    succeeded.sum(from, width),
                    failed.sum(from, width)));
        }
        Duration step = Duration.ofSeconds((long) width * TICK_SECONDS);
        return Chart.of(columns, step, Duration.between(started, clock.instant()), oneOfSeveral);
    }

    private long tick() {
        return Math.max(0, clock.millis() - started.toEpochMilli()) / (TICK_SECONDS * 1000L);
    }

    /** A cell holds its tick in the upper half and its count in the lower, so one atomic step also clears an old one. */
    private static final class Ring {
        private final AtomicLongArray cells = new AtomicLongArray(TICKS);

        void add(long tick) {
            cells.accumulateAndGet(
                    (int) (tick % TICKS), tick, (cell, now) -> cell >>> 32 == now ? cell + 1 : (now << 32) + 1);
        }

        long sum(long from, int ticks) {
            long sum = 0;
            for (long tick = from; tick < from + ticks; tick++) {
                long cell = cells.get((int) (tick % TICKS));
                sum += cell >>> 32 == tick ? cell & 0xFFFF_FFFFL : 0;
            }
            return sum;
        }
    }
}
