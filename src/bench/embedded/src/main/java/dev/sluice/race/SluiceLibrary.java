package dev.sluice.race;

import dev.sluice.client.Handles;
import dev.sluice.client.JobType;
import dev.sluice.embedded.Embedded;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.function.Consumer;
import javax.sql.DataSource;

final class SluiceLibrary implements Library {
    @JobType("note")
    record Note(String text) {}

    private final DataSource pool;
    private final Consumer<String> handler;
    private final Embedded sluice;

    SluiceLibrary(DataSource pool, Consumer<String> handler) {
        this.pool = pool;
        this.handler = handler;
        sluice = Embedded.onPostgres(pool);
        // Its rivals have no bound, so it is the race's own that holds for all.
        sluice.queue("default", Map.of("capacity", 2 * Load.MOST_UNFINISHED));
        sluice.handle(this).start();
    }

    @Handles(concurrency = HANDLERS)
    void run(Note note) {
        handler.accept(note.text());
    }

    @Override
    public void enqueue(String text) {
        sluice.enqueue(new Note(text));
    }

    /** Gives the {@link System#nanoTime} just before the commit. */
    long enqueueInTransaction(String text) throws SQLException {
        try (Connection transaction = pool.getConnection()) {
            transaction.setAutoCommit(false);
            sluice.enqueue(transaction, new Note(text));
            long committing = System.nanoTime();
            transaction.commit();
            return committing;
        }
    }
}
