package dev.sluice.engine;

import static dev.sluice.testkit.Host.unchecked;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.engine.command.PauseQueue;
import dev.sluice.engine.command.Recover;
import dev.sluice.engine.command.Settle;
import dev.sluice.job.Counts;
import dev.sluice.job.Ids;
import dev.sluice.job.State;
import dev.sluice.store.OpenStore;
import dev.sluice.testkit.Postgres;
import dev.sluice.testkit.Store;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Rows are damaged behind the store's back, on the real databases. */
@ParameterizedClass
@EnumSource(names = {"SQLITE", "POSTGRES"})
class DamagedRowsTest extends OnAnEngine {
    @Parameter
    Store kind;

    private String url;

    @BeforeEach
    void open(@TempDir Path folder) {
        url = kind == Store.SQLITE ? "jdbc:sqlite:" + folder.resolve("sluice.db") : Postgres.newDatabase();
        start(kind == Store.SQLITE ? OpenStore.sqlite(folder, connection -> {}) : OpenStore.postgres(url), 9);
    }

    @Test
    void waitingJobFailsWithTheCauseAndTheOthersRun() {
        replica.run(new PauseQueue("default", true));
        Map<String, String> causes = new HashMap<>();
        for (String column : List.of("attempts", "options", "upstream", "lease")) {
            causes.put(damage(submit(Draft.job("queued")), column), column);
            causes.put(damage(submit(Draft.job("scheduled").delay(Duration.ofSeconds(1))), column), column);
        }
        String empty = submit(Draft.job("empty"));
        execute("DELETE FROM payloads WHERE job = " + Ids.seq(empty));
        causes.put(empty, "its input is missing");
        String whole = submit(Draft.job("whole"));

        replica.run(new PauseQueue("default", false));
        replica.runFor(Duration.ofSeconds(2));

        causes.forEach((id, cause) -> assertThat(job(id).error()).contains(cause));
        assertThat(job(whole).state()).isEqualTo(State.RUNNING);
        assertThat(counts())
                .isEqualTo(Counts.NONE.plus(State.FAILED, causes.size()).plus(State.RUNNING, 1));
        assertThat(replica.engine.isHealthy()).isTrue();
    }

    @Test
    void runningJobStillEnds() {
        List<String> ids = Stream.of("attempts", "options")
                .map(column -> damage(submit(Draft.job(column)), column))
                .toList();

        ids.forEach(id -> replica.run(Settle.of(replica.release(0), DONE)));

        assertThat(ids).allMatch(id -> job(id).state().isFinal());
        assertThat(counts().unfinished()).isZero();
    }

    @Test
    void recoveryGoesOnPastIt() {
        String damaged = damage(submit(Draft.job("damaged")), "attempts");
        String whole = submit(Draft.job("whole"));

        new Replica("next", store, clock, 0).run(new Recover());

        assertThat(job(damaged).error()).contains("damaged", "attempts");
        assertThat(job(whole).state()).isEqualTo(State.QUEUED);
    }

    private String damage(String id, String column) {
        execute("UPDATE jobs SET " + column + " = '[{' WHERE seq = " + Ids.seq(id));
        return id;
    }

    private void execute(String sql) {
        unchecked(() -> {
            try (Connection connection = DriverManager.getConnection(url);
                    Statement statement = connection.createStatement()) {
                return statement.executeUpdate(sql);
            }
        });
    }
}
