package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.retrying;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What producers meet when a queue is full. */
class BackpressureIT extends OnEveryStore {

    @Test
    void fullQueueThatRejectsAnswersAtOnceAndKeepsNothing() {
        configure(Map.of("capacity", 2, "whenFull", "reject", "maxWait", "5m", "paused", true));
        service.submit(job("/accepted"));
        service.submit(job("/accepted").put("delay", "100ms"));

        assertThat(replica.post("/v1/jobs", job("/refused")).problem(429)).contains(queue);

        assertThat(service.get("/q/health/ready").status()).isEqualTo(200);
        resume();
        service.awaitCount(queue, "succeeded", 2);
        assertThat(service.list("/v1/jobs?queue=" + queue)).hasSize(2);
    }

    @Test
    void fullQueueMakesTheProducerWait() {
        String blocker = fill();
        Producer producer = waitingProducer("/next");
        assertThat(producer.isAnswered()).isFalse();

        replica.post("/v1/jobs/" + blocker + "/cancel").expect(200);

        assertThat(producer.awaitStatus()).isEqualTo(202);
        service.awaitCount(queue, "succeeded", 1);
    }

    @Test
    void producerIsRefusedAfterMaxWait() {
        fill();
        configure(Map.of("capacity", 1, "maxWait", "300ms"));
        Instant before = Instant.now();

        service.post("/v1/jobs", job("/refused")).problem(429);

        assertThat(Duration.between(before, Instant.now())).isGreaterThanOrEqualTo(Duration.ofMillis(300));
        assertThat(service.list("/v1/jobs?queue=" + queue)).hasSize(1);
    }

    @Test
    void waitingProducersAreServedInTheOrderTheyCame() {
        String blocker = fill();
        List<String> paths = List.of("/1", "/2", "/3", "/4", "/5");
        List<Producer> producers = paths.stream().map(this::waitingProducer).toList();

        service.post("/v1/jobs/" + blocker + "/cancel").expect(200);
        service.submit(job("/latecomer"));

        assertThat(producers).extracting(Producer::awaitStatus).containsOnly(202);
        service.awaitCount(queue, "succeeded", 6);
        assertThat(target.calls()).extracting(Call::path).containsExactly("/1", "/2", "/3", "/4", "/5", "/latecomer");
    }

    @Test
    void producerThatHangsUpGivesUpItsPlace() {
        String blocker = fill();
        Producer leaver = waitingProducer("/left");
        leaver.hangUp();
        Producer stayer = waitingProducer("/stayed");

        service.post("/v1/jobs/" + blocker + "/cancel").expect(200);

        assertThat(stayer.awaitStatus()).isEqualTo(202);
        target.awaitCalls("/stayed", 1);
        assertThat(target.calls("/left")).isEmpty();
        assertThat(service.list("/v1/jobs?queue=" + queue)).hasSize(2);
    }

    @Test
    void raisingTheCapacityLetsWaitingProducersIn() {
        fill();
        Producer producer = waitingProducer("/next");

        replica.put("/v1/queues/" + queue, Map.of("capacity", 2)).expect(200);

        assertThat(producer.awaitStatus()).isEqualTo(202);
        service.awaitCount(queue, "succeeded", 1);
    }

    @Test
    void burstFillsExactlyTheCapacity() {
        configure(Map.of("capacity", 10, "whenFull", "reject", "paused", true));

        List<Reply> replies = postAtOnce(100, "/v1/jobs", job("/hook"));

        assertThat(replies).filteredOn(reply -> reply.status() == 202).hasSize(10);
        assertThat(replies).filteredOn(reply -> reply.status() == 429).hasSize(90);
    }

    @Test
    void retriesKeepTheirPlaceInAFullQueue() {
        configure(Map.of("capacity", 10, "maxWait", "500ms"));
        Set<String> begun = ConcurrentHashMap.newKeySet();
        var mostBegun = new AtomicInteger();
        target.on("/flaky", call -> {
            if (call.attempt() == 1) {
                begun.add(call.jobId());
                mostBegun.accumulateAndGet(begun.size(), Math::max);
                call.reply(500);
            } else {
                begun.remove(call.jobId());
                call.reply(200);
            }
        });

        List<Reply> replies = postAtOnce(100, "/v1/jobs", retrying(2, job("/flaky")));

        assertThat(replies).extracting(Reply::status).isSubsetOf(202, 429);
        List<String> accepted = replies.stream()
                .filter(reply -> reply.status() == 202)
                .map(Reply::id)
                .toList();
        assertThat(accepted).hasSizeGreaterThanOrEqualTo(10);
        service.awaitCount(queue, "succeeded", accepted.size());
        assertThat(target.calls())
                .hasSize(2 * accepted.size())
                .extracting(Call::jobId)
                .hasSameElementsAs(accepted);
        assertThat(mostBegun).hasValueLessThanOrEqualTo(10);
    }

    @Test
    void tenProducersOfAThousandJobsGiveExactlyTenThousandRuns() {
        configure(Map.of("capacity", 50, "maxWait", "5m"));
        String job = Json.text(job("/hook"));

        List<CompletableFuture<List<String>>> producers = IntStream.range(0, 10)
                .mapToObj(turn -> CompletableFuture.supplyAsync(
                        () -> Stream.generate(() -> either(turn).submit(job))
                                .limit(1000)
                                .toList(),
                        task -> new Thread(task).start()))
                .toList();
        Set<String> accepted =
                producers.stream().flatMap(ids -> ids.join().stream()).collect(Collectors.toSet());

        service.awaitCount(queue, "succeeded", 10_000);
        assertThat(target.calls().size()).isEqualTo(10_000);
        assertThat(target.calls().stream().map(Call::jobId).collect(Collectors.toSet()))
                .isEqualTo(accepted);
    }

    /** Fills the queue with one job that stays until it is cancelled. */
    private String fill() {
        configure(Map.of("capacity", 1, "maxWait", "5m"));
        return service.submit(job("/blocker").put("delay", "1h"));
    }

    /** By the time that a later job has run its course, the service has put this producer in line. */
    private Producer waitingProducer(String path) {
        var producer = new Producer(service, "/v1/jobs", job(path));
        service.letPass(Duration.ofMillis(50));
        return producer;
    }
}
