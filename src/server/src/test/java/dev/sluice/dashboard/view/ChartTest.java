package dev.sluice.dashboard.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.job.QueueScope;
import dev.sluice.service.view.StatsView;
import dev.sluice.service.view.StatsView.Percentiles;
import dev.sluice.service.view.StatsView.Summary;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChartTest {
    private static final Instant FROM = Instant.parse("2030-01-01T09:00:00Z");
    private static final Summary NIGHT = new Summary(5000, 4000, 1, 7, null, new Percentiles(1000, 4000));
    private static final StatsView DAY = new StatsView(
            "1h",
            FROM,
            FROM.plus(Duration.ofHours(24).plusMinutes(20)),
            List.of(new StatsView.Item(Instant.parse("2030-01-02T03:00:00Z"), NIGHT)),
            NIGHT);

    @Test
    void quietHoursKeepTheirColumns() {
        Chart chart = Chart.of(DAY, Lookback.DAY, QueueScope.ALL);

        assertThat(chart.frame().columns()).hasSize(25);
        assertThat(chart.frame().columns().get(18).tip())
                .isEqualTo("Wed 03:00 UTC: 5,000 accepted, 4,000 succeeded, 1 failed, 7 retried");
        assertThat(chart.succeeded().path()).isEqualTo("M181 100v-80h8V100z");
        assertThat(chart.failed().path()).isEqualTo("M181 0v10h8V0z");
    }

    @Test
    void medianIsDrawnOnTheScaleOfThe95thPercentile() {
        TimeChart chart = TimeChart.of("Run time", DAY, Lookback.DAY, Summary::runMs);

        assertThat(chart.top()).isEqualTo("4.0 s");
        assertThat(chart.median().path()).isEqualTo("M181 100v-25h8V100z");
        assertThat(chart.p95().path()).isEqualTo("M181 100v-100h8V100z");
    }
}
