package dev.sluice.store.sql;

import dev.sluice.job.Ids;
import dev.sluice.job.Trace;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Writes jobs to the outbox in an application's own transactions. It takes no lock that the engine could wait for. */
public final class OutboxWriter {
    private final String insert;

    public OutboxWriter(PostgresOptions options) {
        insert = """
                INSERT INTO %s (job, traceparent, tracestate, job_random, job_seq)
                VALUES (?, ?, ?, ?, nextval('%s')) RETURNING job_seq""".formatted(options.table("outbox"), options.table("seqs"));
    }

    /** Gives the id that the job will have. */
    public String write(Connection transaction, String job, @Nullable Trace trace, RandomGenerator source)
            throws SQLException {
        long random = Ids.randomPart(source);
        try (PreparedStatement statement = transaction.prepareStatement(insert)) {
            statement.setString(1, job);
            statement.setString(2, trace == null ? null : trace.traceparent());
            statement.setString(3, trace == null ? null : trace.tracestate());
            statement.setLong(4, random);
            try (ResultSet written = statement.executeQuery()) {
                written.next();
                return Ids.of(written.getLong(1), random);
            }
        }
    }

    /** Has the commit wake every replica's relay. Commits that notify take turns, so it is for those that nobody can follow. */
    public void notifyAtCommit(Connection transaction) throws SQLException {
        try (Statement statement = transaction.createStatement()) {
            statement.execute("NOTIFY sluice, '" + PostgresReplicas.OUTBOX + "'");
        }
    }
}
