package dev.sluice.race;

import static org.jobrunr.server.BackgroundJobServerConfiguration.usingStandardBackgroundJobServerConfiguration;

import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jobrunr.configuration.JobRunr;
import org.jobrunr.jobs.lambdas.JobRequest;
import org.jobrunr.jobs.lambdas.JobRequestHandler;
import org.jobrunr.scheduling.JobRequestScheduler;
import org.jobrunr.server.JobActivator;
import org.jobrunr.storage.sql.common.SqlStorageProviderFactory;

/** With job requests, which spare it the reading of a lambda's byte code, and the shortest poll that it allows. */
public final class JobRunrLibrary implements Library {
    private static final int POLL_SECONDS = 5;

    public record Note(String text) implements JobRequest {
        @Override
        public Class<Notes> getJobRequestHandler() {
            return Notes.class;
        }
    }

    public record Notes(Consumer<String> handler) implements JobRequestHandler<Note> {
        @Override
        public void run(Note note) {
            handler.accept(note.text());
        }
    }

    private final JobRequestScheduler scheduler;

    JobRunrLibrary(DataSource pool, Consumer<String> handler) {
        Notes notes = new Notes(handler);
        scheduler = JobRunr.configure()
                .useJobActivator(new JobActivator() {
                    @Override
                    public <T> T activateJob(Class<T> type) {
                        return type.cast(notes);
                    }
                })
                .useStorageProvider(SqlStorageProviderFactory.using(pool))
                .useBackgroundJobServer(usingStandardBackgroundJobServerConfiguration()
                        .andWorkerCount(HANDLERS)
                        .andPollIntervalInSeconds(POLL_SECONDS))
                .initialize()
                .getJobRequestScheduler();
    }

    @Override
    public void enqueue(String text) {
        scheduler.enqueue(new Note(text));
    }
}
