package dev.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.command.ForgetStats;
import dev.sluice.engine.command.Settle;
import dev.sluice.job.Distribution;
import dev.sluice.job.Figures;
import dev.sluice.job.QueueScope;
import dev.sluice.service.Reader;
import dev.sluice.service.Stats;
import dev.sluice.store.Locks;
import dev.sluice.store.OpenStore;
import dev.sluice.store.StatsTable;
import dev.sluice.store.Table;
import dev.sluice.testkit.Store;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StatsTest extends OnAnEngine {
    @ParameterizedTest
    @EnumSource(Store.class)
    void intervalsFitTheRangeAndLastThirtyDays(Store kind) {
        start(OpenStore.empty(kind), 1);
        clock.pass(Duration.between(
                clock.instant(), clock.instant().truncatedTo(ChronoUnit.DAYS).plus(Duration.ofDays(1))));
        for (Duration pause :
                List.of(Duration.ofDays(2), Duration.ofHours(2), Duration.ofMinutes(2), Duration.ZERO, Duration.ZERO)) {
            runOne();
            clock.pass(pause);
        }

        assertThat(succeeded("1h")).containsExactly(1L, 2L);
        assertThat(succeeded("24h")).containsExactly(1L, 3L);
        assertThat(succeeded("30d")).containsExactly(1L, 4L);

        clock.pass(Duration.ofDays(29));
        assertThat(succeeded("365d")).containsExactly(4L);
        replica.run(new ForgetStats(Duration.ZERO));
        assertThat(store.read(tables -> tables.stats().all()).keySet())
                .extracting(StatsTable.Id::span)
                .containsExactlyInAnyOrder(StatsTable.Span.HOUR, StatsTable.Span.HOUR, StatsTable.Span.DAY);
    }

    @ParameterizedTest
    @EnumSource(Store.class)
    void minuteThatComesTwiceAddsUp(Store kind) {
        start(OpenStore.empty(kind), 1);
        for (int minutes : List.of(1, -1, 1, 1)) {
            runOne();
            clock.jump(Duration.ofMinutes(minutes));
        }

        assertThat(succeeded("1h")).containsExactly(2L, 2L);
    }

    @ParameterizedTest
    @EnumSource(Store.class)
    void readOfManyRowsMissesNone(Store kind) {
        start(OpenStore.empty(kind), 1);
        Figures one = new Figures(0, 1, 0, 0, Distribution.EMPTY, Distribution.EMPTY);
        Instant minute = StatsTable.Span.MINUTE.start(clock.instant());
        List<Table.Change<StatsTable.Id, Figures>> rows = IntStream.range(0, 9000)
                .mapToObj(i -> new Table.Change<>(
                        new StatsTable.Id(
                                StatsTable.Span.MINUTE, minute.minusSeconds(60L * (i % 3)), "q" + i % 7, "t" + i),
                        null,
                        one))
                .toList();
        store.write(Locks.ALL, transaction -> {
            transaction.stats().write(rows);
            return true;
        });

        assertThat(succeeded("1h")).containsExactly(3000L, 3000L, 3000L);
    }

    private void runOne() {
        submit(Draft.job("one"));
        replica.run(Settle.of(replica.release(0), DONE));
    }

    private List<Long> succeeded(String from) {
        return new Stats(new Reader(store, replica.engine), replica.engine)
                .overTime(Caller.OWN, new Stats.Request(null, null, from, null, QueueScope.ALL)).join().items().stream()
                        .map(item -> item.summary().succeeded())
                        .toList();
    }
}
