package dev.sluice.engine;

import static dev.sluice.engine.Draft.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.command.Command;
import dev.sluice.engine.command.DeclareTypes;
import dev.sluice.engine.command.FindWork;
import dev.sluice.engine.command.Heartbeat;
import dev.sluice.engine.command.IdempotencyKey;
import dev.sluice.engine.command.Settle;
import dev.sluice.engine.command.Submit;
import dev.sluice.engine.command.SubmitBatch;
import dev.sluice.job.Claim;
import dev.sluice.job.NewBatch;
import dev.sluice.job.NewJob;
import dev.sluice.job.QueueScope;
import dev.sluice.store.OpenStore;
import dev.sluice.testkit.Postgres;
import dev.sluice.worker.Poll;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Counted on the connection to a real PostgreSQL. */
class RoundTripsTest extends OnAnEngine {
    @Test
    void commitTakesAsManyRoundTripsForAHundredCommandsAsForOne() {
        start(OpenStore.postgres(Postgres.newDatabase() + "&socketFactory=" + CountingSockets.class.getName()), 100);
        replica.run(new DeclareTypes(List.of("resize"), null));

        // Enough times for the driver to have prepared its statements, which changes how it sends them.
        for (int round = 0; round < 7; round++) {
            Map<String, Integer> one = roundTrips(round, 1);
            assertThat(roundTrips(round, 100)).isEqualTo(one);
            assertThat(one)
                    .allSatisfy((commit, trips) -> assertThat(trips).as(commit).isBetween(1, 6));
        }
    }

    @Test
    void commitThatSettlesAndClaimsFromABacklogTakesTwo() {
        start(OpenStore.postgres(Postgres.newDatabase() + "&socketFactory=" + CountingSockets.class.getName()), 0);
        replica.run(new DeclareTypes(List.of("resize"), null));
        List<NewJob> backlog = IntStream.range(0, 200)
                .mapToObj(i -> Draft.job("job " + i).type("resize").build())
                .toList();
        replica.run(new SubmitBatch(new NewBatch(backlog, null), null));

        List<Integer> trips = new ArrayList<>();
        List<Settle> outcomes = List.of();
        for (int round = 0; round < 15; round++) {
            Poll poll = poll(10);
            trips.add(commit(outcomes, poll));
            outcomes = poll.answer().getNow(List.of()).stream()
                    .map(claimed -> new Settle(claimed.job().claim(), DONE, null, List.of()))
                    .toList();
            assertThat(outcomes).hasSize(10);
        }

        // By then the driver has prepared its statements.
        assertThat(trips.subList(8, 15)).containsOnly(2);
    }

    private static Poll poll(int most) {
        return new Poll(new Poll.Request(
                "worker", List.of("resize"), QueueScope.ALL, most, Duration.ofSeconds(9), Duration.ZERO, 1));
    }

    private Map<String, Integer> roundTrips(int round, int commands) {
        Map<String, Integer> trips = new LinkedHashMap<>();
        List<String> names = IntStream.range(0, commands)
                .mapToObj(i -> round + " " + commands + " " + i)
                .toList();
        trips.put(
                "submit and claim",
                commit(
                        names.stream()
                                .map(name -> new Submit(
                                        Draft.job(name)
                                                .key(name)
                                                .unique(name, false)
                                                .build(),
                                        new IdempotencyKey(name, "same", null)))
                                .toList(),
                        null));
        trips.put(
                "finish",
                commit(
                        names.stream()
                                .map(name -> Settle.of(replica.release(0), DONE))
                                .toList(),
                        null));
        trips.put(
                "submit",
                commit(
                        names.stream()
                                .map(name ->
                                        Draft.job(name).key(name).type("resize").submit())
                                .toList(),
                        null));
        Poll poll = poll(commands);
        trips.put("claim", commit(List.<FindWork>of(), poll));
        List<Claim> claims = poll.answer().getNow(List.of()).stream()
                .map(claimed -> claimed.job().claim())
                .toList();
        assertThat(claims).hasSize(commands);
        trips.put(
                "heartbeat",
                commit(
                        claims.stream()
                                .map(claim -> new Heartbeat(claim, null, json("half")))
                                .toList(),
                        null));
        trips.put(
                "settle",
                commit(
                        claims.stream()
                                .map(claim -> new Settle(claim, DONE, null, List.of()))
                                .toList(),
                        null));
        return trips;
    }

    private <T> int commit(List<? extends Command<T>> commands, Poll poll) {
        replica.settle();
        List<CompletableFuture<T>> answers = replica.engine.submitAll(commands, poll);
        CountingSockets.ROUND_TRIPS.get().set(0);
        replica.engine.step();
        assertThat(answers).allSatisfy(answer -> assertThat(answer).isCompleted());
        return CountingSockets.ROUND_TRIPS.get().get();
    }
}
