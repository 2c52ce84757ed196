package dev.sluice.dashboard.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.service.view.Page;
import dev.sluice.worker.WorkerView;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkerListTest {

    @ParameterizedTest
    @CsvSource({"0, 10, false", "0, 60, true", "1, 60, false"})
    void workerThatNoLongerServesIsMarkedSilent(long running, int secondsAgo, boolean silent) {
        Instant now = Instant.parse("2030-01-01T09:00:00Z");
        WorkerView worker = new WorkerView("mailer", List.of("mail"), null, running, now.minusSeconds(secondsAgo));

        WorkerList list = WorkerList.of(null, new Page<>(List.of(worker), null), null, List.of(), now);

        assertThat(list.workers().get(0).silent()).isEqualTo(silent);
    }
}
