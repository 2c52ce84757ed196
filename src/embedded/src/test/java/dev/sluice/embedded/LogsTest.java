package dev.sluice.embedded;

import static dev.sluice.embedded.Fixtures.succeeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.client.Handles;
import dev.sluice.client.Job;
import dev.sluice.client.JobEvent;
import dev.sluice.client.LogLine;
import dev.sluice.client.NewJob;
import dev.sluice.client.Sluice;
import dev.sluice.client.State;
import dev.sluice.client.TestRun;
import dev.sluice.client.Worker;
import dev.sluice.embedded.Fixtures.Hold;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;

class LogsTest {
    record Chat(Semaphore gate) {
        @Handles
        void chat(Job<Hold> job) throws InterruptedException {
            job.log("first");
            gate.acquire();
            job.log("last");
        }
    }

    static class Branching {
        @Handles
        void branch(Job<Hold> job) {
            Executor apart = work -> new Thread(null, work, "branch", 0, false).start();
            job.log(MDC.get("jobId"));
            CompletableFuture.runAsync(() -> job.step("aside", () -> job.log(MDC.get("jobId"))), apart)
                    .join();
            job.step("inline", () -> {});
            job.log(MDC.get("jobId"));
        }
    }

    @Test
    void followerSeesEachLineWhileTheJobRunsAndTheLogKeepsThem() {
        var chat = new Chat(new Semaphore(0));
        try (Sluice sluice = Embedded.inMemory().handle(chat).start()) {
            String id = sluice.enqueue(new Hold());
            List<JobEvent> seen = new ArrayList<>();

            try (Stream<JobEvent> events = sluice.client().events(id)) {
                events.forEach(event -> {
                    seen.add(event);
                    chat.gate.release(event instanceof LogLine ? 1 : 0);
                });
            }

            List<LogLine> lines = sluice.client().logs(id);
            assertThat(lines).map(LogLine::text).containsExactly("first", "last");
            assertThat(seen).filteredOn(LogLine.class::isInstance).isEqualTo(lines);
            assertThat(seen).last().isEqualTo(new JobEvent.StateChange(State.SUCCEEDED, 1, null));
            assertThatThrownBy(() -> sluice.client().events("none").toList()).hasMessageContaining("none");
        }
    }

    @Test
    void handlerAndItsStepsHaveTheJobsIdInTheMdc() {
        try (Sluice sluice = Embedded.inMemory().handle(new Branching()).start()) {
            String id = sluice.enqueue(new Hold());

            succeeded(sluice, id);

            assertThat(sluice.client().logs(id)).map(LogLine::text).containsExactly(id, id, id);
        }
    }

    @Test
    void testSluiceKeepsTheLines() {
        try (TestSluice sluice = TestSluice.with(new Chat(new Semaphore(1)))) {
            String id = sluice.enqueue(new Hold());

            sluice.runDue();

            assertThat(sluice.client().logs(id)).map(LogLine::text).containsExactly("first", "last");
        }
    }

    @Test
    void testRunKeepsTheLinesOfEachReplayAndLeavesTheMdcClean() {
        Worker worker = new Worker().job("hold", Hold.class, job -> {
            job.log("top");
            job.sleep("rest", Duration.ofDays(1));
            throw new IllegalStateException("after all");
        });
        var run = new TestRun(worker, NewJob.of(new Hold()));

        assertThatThrownBy(() -> run.result(Object.class)).hasMessage("after all");

        assertThat(run.logs()).containsExactly("top", "top");
        assertThat(MDC.get("jobId")).isNull();
    }
}
