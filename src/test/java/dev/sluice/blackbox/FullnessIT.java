package dev.sluice.blackbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Gate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A 429 says what fills the queue or the key, and what to do. */
class FullnessIT extends OnEveryStore {

    @Test
    void jobsForLaterAreNotWorthWaitingFor() {
        rejectPast("capacity", 3);
        Gate gate = target.hold("/");
        submitAll(List.of(job("/").put("delay", "720h"), job("/").put("delay", "720h"), job("/")));
        service.awaitCount(queue, "running", 1);

        assertThat(refusal(job("/")))
                .isEqualTo("the queue " + queue + " is full: it has a capacity of 3. It holds 2 scheduled for later or"
                        + " for a retry, 1 running. They keep their places until they have run, so cancel some, or give"
                        + " jobs for later a queue of their own, or raise the capacity");
        gate.open();
    }

    @Test
    void jobsThatRunAreWorthWaitingFor() {
        rejectPast("capacity", 1);
        Gate gate = target.hold("/");
        service.awaitState(service.submit(job("/")), "running");

        assertThat(refusal(job("/"))).endsWith("It holds 1 running. Try again later, or raise the capacity");
        gate.open();
    }

    @ParameterizedTest
    @ValueSource(strings = {"capacity", "keyCapacity"})
    void pausedQueueIsToBeResumed(String limit) {
        rejectPast(limit, 1);
        pause();
        service.submit(job("/"));

        assertThat(refusal(job("/")))
                .endsWith("It holds 1 queued while the queue is paused. Resume the queue, or raise the " + limit);
    }

    @ParameterizedTest
    @ValueSource(strings = {"capacity", "keyCapacity"})
    void typeThatNoWorkerRunsIsNamed(String limit) {
        rejectPast(limit, 1);
        service.put("/v1/types/" + queue, Map.of());
        Map<String, ?> job = Map.of("type", queue, "queue", queue, "key", "acme", "input", Map.of());
        service.post("/v1/jobs", job).expect(202);

        assertThat(refusal(job))
                .contains("1 queued of a type that no worker is running. See that a worker claims " + queue);
    }

    @Test
    void keyThatAFailureHasPausedNamesTheJob() {
        configure(Map.of("keyCapacity", 1, "whenFull", "reject", "order", "strict"));
        target.on("/gone", call -> call.reply(410));
        String failed = service.submit(job("/gone").put("key", "acme"));
        service.awaitState(failed, "failed");
        service.submit(job("/").put("key", "acme"));

        assertThat(refusal(job("/").put("key", "acme")))
                .startsWith("the key \"acme\" of the queue " + queue + " is full")
                .contains("1 queued while the key is paused. Retry its failed job " + failed);
    }

    private void rejectPast(String limit, int jobs) {
        configure(Map.of(limit, jobs, "whenFull", "reject"));
    }

    private String refusal(Object job) {
        return replica.post("/v1/jobs", job).problem(429);
    }
}
