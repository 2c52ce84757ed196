package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Claimer.failed;
import static dev.sluice.blackbox.harness.Json.assertFields;
import static dev.sluice.blackbox.harness.Json.loose;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Client;
import dev.sluice.blackbox.harness.Reply;
import dev.sluice.blackbox.harness.Stretch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Sending signals, and the waits that take them. */
class SignalsIT extends WithSteps {

    private static final String PATH = "/v1/signals";

    @Test
    void signalFindsAJobByItsUniqueNameInItsQueue() {
        String id = suspended(work().put("unique", queue));

        Reply sent = service.post(PATH, Map.of("unique", queue, "queue", queue, "name", "go"));

        assertFields(sent.expect(202).json(), "{job: '%s', name: 'go'}".formatted(id));
        service.post(PATH, Map.of("unique", queue, "name", "go")).problem(404);
        Stretch run = next(id);
        assertFields(run.await("go"), "{value: {name: 'go', value: null}}");
        run.succeed(1);
        service.post(PATH, Map.of("unique", queue, "queue", queue, "name", "go"))
                .problem(404);
    }

    @Test
    void uniqueNameWithNoQueueIsInTheDefaultOne() {
        String id =
                service.submit(work().put("unique", queue).put("delay", "1h").without("queue"));

        assertFields(
                service.post(PATH, Map.of("unique", queue, "name", "go"))
                        .expect(202)
                        .json(),
                "{job: '%s'}".formatted(id));

        service.delete("/v1/jobs/" + id).expect(204);
    }

    @Test
    void badSignalIsRefusedAndStoresNothing() {
        String id = suspended(work());

        service.post(PATH, signal("none")).problem(404);
        assertThat(service.post(PATH, signal(id).without("name")).problem(400)).contains("name");
        assertThat(service.post(PATH, signal(id).put("name", "")).problem(400)).contains("name");
        assertThat(service.post(PATH, signal(id).without("job")).problem(400)).contains("job", "unique");
        assertThat(service.post(PATH, signal(id).put("unique", "u")).problem(400))
                .contains("job", "unique");
        assertThat(service.post(PATH, signal(id).put("colour", "red")).problem(400))
                .contains("colour");
        service.post(PATH, signal(id).put("value", "x".repeat(1 << 20))).problem(413);

        assertThat(replica.state(id)).isEqualTo("suspended");
    }

    @Test
    void finalJobTakesNoSignal() {
        Stretch succeeded = begin();
        succeeded.succeed(1);
        Stretch failed = begin();
        failed.failForGood("boom");
        String cancelled = suspended(work());
        cancel(cancelled).expect(200);

        for (String id : List.of(succeeded.id(), failed.id(), cancelled)) {
            assertThat(replica.post(PATH, signal(id)).problem(409)).contains(service.state(id));
        }
    }

    @Test
    void signalWithAnIdempotencyKeyIsStoredOnce() {
        Stretch run = begin();
        ObjectNode signal = signal(run.id());

        List<CompletableFuture<Reply>> replies = IntStream.range(0, 8)
                .mapToObj(turn ->
                        either(turn).withHeader("Idempotency-Key", queue).sendAsync("POST", PATH, signal))
                .toList();

        replies.forEach(reply -> reply.join().expect(202));
        Client keyed = service.withHeader("Idempotency-Key", queue);
        keyed.post(PATH, signal(run.id()).put("value", "another")).problem(422);
        assertFields(run.await("go"), SUCCEEDED);
        keyed.post(PATH, signal).expect(202);
        assertFields(run.await("go#2"), WAITING);
        run.succeed(1);
        assertFields(keyed.post(PATH, signal).expect(202).json(), "{job: '%s'}".formatted(run.id()));
    }

    @Test
    void jobKeepsAThousandUnreadSignalsAndGivesEachOnce() {
        Stretch run = begin();
        var replies = new ArrayList<Reply>();
        for (int round = 0; round < 17; round++) {
            replies.addAll(postAtOnce(60, PATH, signal(run.id())));
        }

        assertThat(replies).filteredOn(reply -> reply.status() == 202).hasSize(1000);
        assertThat(replica.post(PATH, signal(run.id())).problem(429)).contains("unread");
        assertFields(run.await("go"), SUCCEEDED);
        service.signal(run.id(), "go", "last");

        List<JsonNode> taken = run.sendAll(IntStream.rangeClosed(2, 1001)
                .mapToObj(use -> run.waiting("go#" + use, "go"))
                .toList());
        assertThat(taken).allSatisfy(answer -> assertFields(answer, SUCCEEDED));
        assertFields(taken.get(999), "{value: {name: 'go', value: 'last'}}");
        run.suspendUntil("go#1002");
    }

    @Test
    void signalBetweenTheWaitAndTheSuspensionIsNotLost() {
        Stretch first = begin();
        assertFields(first.await("go"), WAITING);

        service.signal(first.id(), "go", 1);
        first.suspend("go");

        Stretch second = next(first.id());
        assertFields(second.await("go"), "{value: {name: 'go', value: 1}}");
        second.succeed(1);
    }

    @Test
    void signalThatRacesTheSuspensionWakesTheJob() {
        Stretch run = begin();
        for (int round = 1; round <= 20; round++) {
            String name = "go#" + round;
            assertFields(run.await(name), WAITING);

            var sent = service.sendAsync("POST", PATH, signal(run.id()).put("value", round));
            run.suspend(name);
            sent.join().expect(202);

            run = next(run.id());
            assertFields(run.await(name), "{value: {name: 'go', value: %d}}".formatted(round));
        }
        run.succeed(1);
    }

    @Test
    void waitForSeveralNamesTakesTheOldest() {
        Stretch run = begin();
        Stream.of("other", "no", "yes").forEach(name -> service.signal(run.id(), name, 1));

        assertFields(run.send(run.waiting("yes|no", "yes", "no")), "{value: {name: 'no', value: 1}}");

        run.succeed(1);
    }

    @Test
    void signalAfterTheDeadlineStaysForTheNextWait() {
        Stretch run = begin();
        assertFields(run.send(run.waiting("go", "go").put("for", "50ms")), WAITING);
        service.letPass(Duration.ofMillis(100));

        service.signal(run.id(), "go", 1);

        assertFields(run.send(run.waiting("go", "go").put("for", "1h")), "{state: 'succeeded', value: null}");
        assertFields(run.await("go#2"), "{value: {name: 'go', value: 1}}");
        run.succeed(1);
    }

    private static ObjectNode signal(String job) {
        return (ObjectNode) loose("{job: '%s', name: 'go', value: 1}".formatted(job));
    }
}
