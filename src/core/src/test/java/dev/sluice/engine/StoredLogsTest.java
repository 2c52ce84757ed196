package dev.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.command.ChangeJob;
import dev.sluice.engine.command.Heartbeat;
import dev.sluice.engine.command.JobAction;
import dev.sluice.engine.command.Settle;
import dev.sluice.job.Limits;
import dev.sluice.job.LogLine;
import dev.sluice.job.QueueScope;
import dev.sluice.store.OpenStore;
import dev.sluice.testkit.Store;
import java.util.Collections;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StoredLogsTest extends OnAnEngine {
    @ParameterizedTest
    @EnumSource(Store.class)
    void logStaysBoundedAndGoesWithItsJob(Store kind) {
        start(OpenStore.empty(kind), 1);
        String id = submit(Draft.job("chatty"));

        log(id, 30, 100, "short");
        assertThat(storedLines()).isEqualTo(Limits.LOG_LINES);
        log(id, 30, 1, "x".repeat(Limits.LOG_LINE_CHARS));
        assertThat(storedLines()).isEqualTo(Limits.LOG_BYTES / Limits.LOG_LINE_CHARS + 1);

        replica.run(Settle.of(replica.release(0), DONE));
        replica.run(new ChangeJob(JobAction.DELETE, id, QueueScope.ALL));
        assertThat(storedLines()).isZero();
    }

    private void log(String id, int heartbeats, int lines, String text) {
        for (int i = 0; i < heartbeats; i++) {
            replica.run(
                    new Heartbeat(job(id).claim(), null, null, Collections.nCopies(lines, new LogLine(0, null, text))));
        }
    }

    private int storedLines() {
        return store.read(tables -> tables.logs().all()).values().stream()
                .mapToInt(chunk -> chunk.read().size())
                .sum();
    }
}
