package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Json.batch;
import static dev.sluice.blackbox.harness.Json.httpJob;
import static dev.sluice.testkit.Waits.eventually;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.blackbox.harness.Call;
import dev.sluice.blackbox.harness.Gate;
import dev.sluice.blackbox.harness.Json;
import dev.sluice.blackbox.harness.Reply;
import dev.sluice.blackbox.harness.Target;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class KeysIT extends OnEveryStore {

    @Test
    void keyWithAConcurrencyOfOneIsALock() {
        configure(Map.of("keyConcurrency", 1));
        var counter = new AtomicInteger();
        target.on("/increment", call -> {
            int read = counter.get();
            Target.VERTX.setTimer(1, timer -> {
                counter.set(read + 1);
                call.reply(200);
            });
        });

        postAtOnce(2, "/v1/batches", batch(nCopies(500, job("/increment").put("key", "counter"))));

        service.awaitCount(queue, "succeeded", 1000);
        assertThat(counter).hasValue(1000);
        assertThat(target.peakConcurrency()).isEqualTo(1);
    }

    @Test
    void jobThatWaitsForItsKeyHoldsNoSlot() {
        configure(Map.of("concurrency", 2, "keyConcurrency", 1));
        Gate gate = target.hold("/busy");
        submitAll(nCopies(5, job("/busy").put("key", "busy")));
        target.awaitCalls("/busy", 1);

        replica.awaitState(replica.submit(job("/other").put("key", "other")), "succeeded");

        assertThat(target.calls("/busy")).hasSize(1);
        gate.open();
        service.awaitCount(queue, "succeeded", 6);
    }

    @Test
    void jobThatWaitsToRetryCanBeOvertaken() {
        configure(Map.of("keyConcurrency", 1));
        target.on("/down", call -> call.reply(500));
        ObjectNode first = job("/down").put("key", "k");
        first.putObject("retry").put("backoff", "1h");
        String overtaken = service.submit(first);

        service.awaitState(service.submit(job("/hook").put("key", "k")), "succeeded");

        assertThat(service.state(overtaken)).isEqualTo("scheduled");
    }

    @Test
    void jobsWithoutAKeyHaveNoKeyLimit() {
        configure(Map.of("keyConcurrency", 1, "keyCapacity", 1, "whenFull", "reject"));
        Gate gate = target.hold("/page");

        submitAll(nCopies(
                5,
                Json.job("fetch", Map.of("urls", List.of(target.url("/page")))).put("queue", queue)));

        target.awaitCalls("/page", 5);
        assertThat(service.count(queue, "running")).isEqualTo(5);
        gate.open();
    }

    @Test
    void earliestRunAtOfAKeyStartsFirst() {
        configure(Map.of("keyConcurrency", 1, "paused", true));
        Instant now = Instant.now();
        for (int place : List.of(3, 1, 4, 2)) {
            service.submit(job("/" + place)
                    .put("runAt", now.plusSeconds(1).plusMillis(10L * place).toString()));
        }
        service.awaitCount(queue, "queued", 4);

        resume();

        service.awaitCount(queue, "succeeded", 4);
        assertThat(target.calls()).extracting(Call::path).containsExactly("/1", "/2", "/3", "/4");
    }

    @Test
    void keysTakeTurns() {
        configure(Map.of("concurrency", 1, "paused", true));
        submitAll(nCopies(60, job("/flood").put("key", "flood")));
        submitAll(nCopies(5, job("/modest").put("key", "modest")));
        submitAll(nCopies(
                5,
                Json.job("fetch", Map.of("urls", List.of(target.url("/keyless"))))
                        .put("queue", queue)));

        resume();

        service.awaitCount(queue, "succeeded", 70);
        assertThat(target.calls().subList(0, 15))
                .extracting(Call::path)
                .filteredOn("/flood"::equals)
                .hasSize(5);
    }

    @Test
    void fullKeyIsRefusedAlone() {
        configure(Map.of("keyCapacity", 3, "whenFull", "reject", "paused", true));

        List<Reply> replies = postAtOnce(20, "/v1/jobs", job("/hook").put("key", "greedy"));

        assertThat(replies).filteredOn(reply -> reply.status() == 202).hasSize(3);
        assertThat(service.post("/v1/jobs", job("/hook").put("key", "greedy")).problem(429))
                .contains("greedy");
        service.submit(job("/hook").put("key", "modest"));
    }

    @Test
    void producerThatWaitsForItsKeyDelaysNoOther() {
        configure(Map.of("keyCapacity", 1, "maxWait", "5m"));
        String blocker = service.submit(job("/hook").put("key", "greedy").put("delay", "1h"));
        var greedy = new Producer(service, "/v1/jobs", job("/hook").put("key", "greedy"));
        service.letPass(Duration.ofMillis(50));

        service.awaitState(service.submit(job("/hook").put("key", "modest")), "succeeded");

        assertThat(greedy.isAnswered()).isFalse();
        replica.post("/v1/jobs/" + blocker + "/cancel").expect(200);
        assertThat(greedy.awaitStatus()).isEqualTo(202);
        service.awaitCount(queue, "succeeded", 2);
    }

    @Test
    void hangingHostsDoNotDelayAFastOne() {
        try (var first = new Target();
                var second = new Target();
                var third = new Target()) {
            List<Target> hosts = List.of(first, second, third);
            var jobs = new ArrayList<ObjectNode>();
            for (Target host : hosts) {
                host.hold("/hang");
                jobs.addAll(nCopies(
                        500, httpJob(host.url("/hang")).put("queue", queue).put("timeout", "1h")));
            }
            String hanging =
                    service.post("/v1/batches", batch(jobs)).expect(202).id();
            hosts.forEach(host -> host.awaitCalls("/hang", 100));

            postAtOnce(20, "/v1/jobs", job("/fast"));

            service.awaitCount(queue, "succeeded", 20);
            assertThat(hosts).extracting(host -> host.calls().size()).containsOnly(100);
            service.post("/v1/batches/" + hanging + "/cancel").expect(200);
            eventually()
                    .untilAsserted(() -> assertThat(hosts)
                            .extracting(Target::openConnections)
                            .containsOnly(0));
        }
    }
}
