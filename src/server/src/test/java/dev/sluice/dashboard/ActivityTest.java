package dev.sluice.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.dashboard.view.Chart;
import dev.sluice.service.QueueObserver.Ending;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ActivityTest {
    private Instant now = Instant.parse("2030-01-01T10:00:00Z");
    private final Activity activity = new Activity(() -> now);

    @Test
    void onlyAJobsLastAttemptCounts() {
        activity.accepted("q");
        for (Ending ending : Ending.values()) {
            activity.ended("q", "http", ending, Duration.ZERO);
        }

        assertThat(activity.chart(false).columns())
                .singleElement()
                .extracting(Chart.Column::tip)
                .isEqualTo("10:00:00 UTC: 1 accepted, 1 succeeded, 1 failed");
    }

    @Test
    void chartWidensToAnHourAndLosesNothingOnTheWay() {
        assertThat(activity.chart(false).title()).isEqualTo("Last 5 minutes");
        for (int accepted = 1; accepted <= 514; accepted++) {
            activity.accepted("q");
            Chart chart = activity.chart(false);
            assertThat(chart.accepted().total()).isEqualTo(Integer.toString(accepted));
            assertThat(chart.columns())
                    .extracting(Chart.Column::x)
                    .endsWith(590)
                    .allMatch(x -> x >= 0);
            now = now.plusSeconds(7);
        }
        assertThat(activity.chart(false).title()).isEqualTo("Last hour");
    }

    @Test
    void whatIsAnHourOldIsForgotten() {
        activity.accepted("q");
        activity.accepted("q");
        now = now.plus(Duration.ofHours(1));
        assertThat(activity.chart(false).accepted().total()).isEqualTo("0");

        activity.accepted("q");

        assertThat(activity.chart(false).accepted().total()).isEqualTo("1");
    }
}
