package dev.sluice.engine;

import static java.util.stream.IntStream.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.engine.command.ChangeJob;
import dev.sluice.engine.command.ChangeMany;
import dev.sluice.engine.command.JobAction;
import dev.sluice.engine.command.Settle;
import dev.sluice.job.Attempt;
import dev.sluice.job.Claim;
import dev.sluice.job.ClaimStatus;
import dev.sluice.job.Job;
import dev.sluice.job.Limits;
import dev.sluice.job.Outcome;
import dev.sluice.job.QueueScope;
import dev.sluice.job.State;
import dev.sluice.store.AttemptTable;
import dev.sluice.store.JobFilter;
import dev.sluice.store.OpenStore;
import dev.sluice.store.TooMuch;
import dev.sluice.testkit.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Long histories, and rows that are too large to be read many at a time. */
class LargeRowsTest extends OnAnEngine {
    private static final String LONG_CALLBACK = "x".repeat(500_000);

    @ParameterizedTest
    @EnumSource(Store.class)
    void historyLeavesTheRowAndIsBoundedWhileAttemptNumbersGoOnRising(Store kind) {
        start(OpenStore.empty(kind), 1);
        String id = submit(Draft.job("often"));
        List<Claim> claims = new ArrayList<>();
        for (int i = 0; i < Limits.ATTEMPTS + 9; i++) {
            claims.add(replica.release(0).claim());
            replica.run(new Settle(claims.get(i), new Outcome.Released("later", Duration.ZERO), null, List.of()));
        }

        assertThat(job(id).attempts()).hasSize(AttemptTable.IN_ROW);
        assertThat(store.<Job>read(tables -> tables.attempts().complete(job(id)))
                        .attempts())
                .extracting(Attempt::number)
                .isEqualTo(range(11, Limits.ATTEMPTS + 11).boxed().toList());
        assertThat(storedAttempts()).isLessThanOrEqualTo(Limits.ATTEMPTS);
        assertThat(replica.run(new Settle(claims.get(500), DONE, null, List.of()))
                        .status())
                .isEqualTo(ClaimStatus.SETTLED);
        assertThat(job(id).state()).isEqualTo(State.RUNNING);

        replica.run(Settle.of(replica.release(0), DONE));
        replica.run(new ChangeJob(JobAction.DELETE, id, QueueScope.ALL));
        assertThat(storedAttempts()).isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "POSTGRES"})
    void largeRowsFallDueAndAreChangedAFewAtATime(Store kind) {
        start(OpenStore.empty(kind), 0);
        range(0, 30)
                .forEach(i ->
                        submit(Draft.job("large" + i).callback(LONG_CALLBACK).delay(Duration.ofSeconds(1))));
        assertThatThrownBy(() -> store.read(tables -> tables.jobs().list(JobFilter.ALL, Long.MAX_VALUE, 30)))
                .isInstanceOf(TooMuch.class);
        List<Long> queuedAfterEachCommit = new ArrayList<>();
        store.afterCommit(locks -> queuedAfterEachCommit.add(counts().queued()));

        replica.runFor(Duration.ofSeconds(2));

        assertThat(queuedAfterEachCommit)
                .anyMatch(queued -> queued > 0 && queued < 10)
                .endsWith(30L);
        ChangeMany rest = store.read(tables ->
                ChangeMany.of(JobAction.DELETE, JobFilter.ALL, tables.jobs().scan(JobFilter.ALL, Long.MAX_VALUE, 30)));
        assertThat(rest.jobs()).hasSize(30);
        while (rest != null) {
            ChangeMany.Tally tally = replica.run(rest);
            assertThat(tally.changed()).isBetween(1L, 9L);
            rest = tally.rest();
        }
        assertThat(counts().total()).isZero();
        assertThat(log.errors).isEmpty();
    }

    private int storedAttempts() {
        return store.read(tables -> tables.attempts().size());
    }
}
