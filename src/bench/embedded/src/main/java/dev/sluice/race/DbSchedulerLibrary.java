package dev.sluice.race;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.task.helper.OneTimeTask;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.function.Consumer;
import javax.sql.DataSource;

/** With lock-and-fetch, which takes up to four jobs for each handler when it has less than one. */
final class DbSchedulerLibrary implements Library {
    /** It leaves its table to the application. */
    private static final String TABLE = """
            CREATE TABLE scheduled_tasks (
                task_name text, task_instance text, task_data bytea, priority smallint, version bigint NOT NULL,
                execution_time timestamptz NOT NULL, picked boolean NOT NULL, picked_by text, last_heartbeat timestamptz,
                last_success timestamptz, last_failure timestamptz, consecutive_failures int,
                PRIMARY KEY (task_name, task_instance));
            CREATE INDEX ON scheduled_tasks (execution_time);
            CREATE INDEX ON scheduled_tasks (last_heartbeat)""";

    private final OneTimeTask<String> task;
    private final Scheduler scheduler;

    DbSchedulerLibrary(DataSource pool, Consumer<String> handler) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(TABLE);
        }
        task = Tasks.oneTime("note", String.class).execute((job, context) -> handler.accept(job.getData()));
        scheduler = Scheduler.create(pool, task)
                .threads(HANDLERS)
                .pollingInterval(Duration.ofMillis(100))
                .pollUsingLockAndFetch(1.0, 4.0)
                .build();
        scheduler.start();
    }

    @Override
    public void enqueue(String text) {
        scheduler.scheduleIfNotExists(task.instance(UUID.randomUUID().toString(), text), Instant.now());
    }
}
