package dev.sluice.embedded;

import static dev.sluice.embedded.Fixtures.open;
import static dev.sluice.embedded.Fixtures.withSettings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.client.Handles;
import dev.sluice.client.Job;
import dev.sluice.client.JobType;
import dev.sluice.client.NewJob;
import dev.sluice.client.Retry;
import dev.sluice.client.State;
import dev.sluice.client.StoredJob;
import dev.sluice.embedded.Fixtures.Images;
import dev.sluice.embedded.Fixtures.Resize;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TestSluiceTest {
    @JobType("onboard")
    record Onboard(String user) {}

    @JobType("flaky")
    record Flaky(int failures) {}

    static class Onboarding {
        final List<String> mails = new ArrayList<>();

        @Handles
        String onboard(Job<Onboard> job) {
            job.step("welcome", () -> mails.add("welcome"));
            job.sleep("trial", Duration.ofDays(3));
            job.step("remind", () -> mails.add("reminder"));
            return job.wait("paid", String.class, Duration.ofDays(7)) == null ? "lapsed" : "customer";
        }

        @Handles
        void flaky(Flaky input, Job<Flaky> job) {
            if (job.attempt() <= input.failures()) {
                throw new IllegalStateException("not yet");
            }
        }
    }

    private final Onboarding onboarding = new Onboarding();

    @AutoClose
    private final TestSluice sluice = TestSluice.with(new Images(), onboarding);

    @Test
    void jobRunsOnlyWhenTheTestSaysSoAndItIsDue() {
        sluice.enqueue(new Resize(1, 20));
        sluice.enqueue(NewJob.of(new Resize(2, 40)).delay(Duration.ofHours(1)));
        assertThat(sluice.enqueued(Resize.class)).containsExactly(new Resize(1, 20), new Resize(2, 40));

        assertThat(sluice.runDue()).isEqualTo(1);
        assertThat(sluice.advance(Duration.ofMinutes(59))).isZero();
        assertThat(sluice.advance(Duration.ofMinutes(1))).isEqualTo(1);
        assertThat(sluice.jobs(Resize.class))
                .map(job -> job.result().path("width").asInt())
                .containsExactly(10, 20);
    }

    @Test
    void sleepOfDaysPassesAtOnce() {
        String pays = sluice.enqueue(new Onboard("ada"));
        String lapses = sluice.enqueue(new Onboard("bob"));

        sluice.advance(Duration.ofDays(3).minusSeconds(1));
        assertThat(onboarding.mails).containsExactly("welcome", "welcome");
        sluice.advance(Duration.ofSeconds(1));
        assertThat(onboarding.mails).containsExactly("welcome", "welcome", "reminder", "reminder");

        sluice.client().signal(pays, "paid", "card");
        sluice.advance(Duration.ofDays(7));
        assertThat(sluice.client().get(pays).result().asText()).isEqualTo("customer");
        assertThat(sluice.client().get(lapses).result().asText()).isEqualTo("lapsed");
    }

    @Test
    void retriesRunOnTheWay() {
        sluice.enqueue(NewJob.of(new Flaky(2)).retry(Retry.attempts(3)));
        sluice.enqueue(NewJob.of(new Flaky(3)).retry(Retry.attempts(3)));

        assertThat(sluice.advance(Duration.ofHours(1))).isEqualTo(6);
        assertThat(sluice.jobs(Flaky.class)).map(StoredJob::state).containsExactly(State.SUCCEEDED, State.FAILED);
    }

    @Test
    void scheduleOfCodeFiresAtEachOfItsTimes() {
        sluice.schedule("nightly", "0 3 * * *", new Resize(7, 200));

        assertThat(sluice.advance(Duration.ofDays(3))).isEqualTo(3);
    }

    @Test
    void queueAndScheduleOfTheSettingsAreDeclared() {
        SluiceBuilder builder = withSettings(
                "store=test",
                "queues.images.key-concurrency=2",
                "schedules.hourly.cron=0 * * * *",
                "schedules.hourly.type=resize",
                "schedules.hourly.queue=images",
                "schedules.hourly.input={\"id\": 7, \"width\": 200}");
        try (TestSluice declared = (TestSluice) open(builder, new Images())) {
            declared.advance(Duration.ofHours(2));

            assertThat(declared.enqueued(Resize.class)).containsExactly(new Resize(7, 200), new Resize(7, 200));
            assertThat(declared.jobs(Resize.class).get(0).json().path("queue").asText())
                    .isEqualTo("images");
        }
    }

    @Test
    void rateFollowsItsClock() {
        sluice.queue("slow", Map.of("rate", 0.1));
        for (int i = 0; i < 5; i++) {
            sluice.enqueue(NewJob.of(new Resize(i, 20)).queue("slow"));
        }

        assertThat(sluice.runDue()).isEqualTo(1);
        assertThat(sluice.advance(Duration.ofSeconds(25))).isEqualTo(2);
    }

    @Test
    void clearForgetsEveryJob() {
        sluice.enqueue(new Onboard("ada"));
        sluice.runDue();
        sluice.enqueue(new Resize(7, 200));

        sluice.clear();

        assertThat(sluice.enqueued(Onboard.class)).isEmpty();
        assertThat(sluice.advance(Duration.ofDays(4))).isZero();
    }
}
