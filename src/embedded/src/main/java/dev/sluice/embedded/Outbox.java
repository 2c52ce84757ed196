package dev.sluice.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.client.SluiceException;
import dev.sluice.core.Core;
import dev.sluice.job.NewJob;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.job.Trace;
import dev.sluice.store.QueueType;
import dev.sluice.store.sql.OutboxWriter;
import java.io.IOException;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Joins jobs to the application's transactions on PostgreSQL. Each is a row of the outbox until the relay has room for it, so a
 * full queue neither holds up nor fails a transaction.
 */
public final class Outbox {
    private static final Duration CHECK_WITHIN = Duration.ofSeconds(30);

    /** Those that have been seen to exist, so that most jobs are checked without the engine. */
    private final Set<QueueType> known = ConcurrentHashMap.newKeySet();

    private final SecureRandom random = new SecureRandom();
    private final DataSource database;
    private final OutboxWriter writer;
    private final Core core;
    private final EngineTransport engine;

    Outbox(DataSource database, OutboxWriter writer, Core core, EngineTransport engine) {
        this.database = database;
        this.writer = writer;
        this.core = core;
        this.engine = engine;
    }

    public DataSource database() {
        return database;
    }

    /** Gives the job's id, or null if the connection has no transaction that could hold it. {@link #wake} is to follow. */
    public @Nullable String join(Connection connection, byte[] job, Map<String, String> trace) throws SQLException {
        return connection.getAutoCommit() || connection.isReadOnly() ? null : write(connection, job, trace);
    }

    /** For after the commit. */
    public void wake() {
        core.relay.wake();
    }

    String writeAndNotify(Connection connection, byte[] job, Map<String, String> trace) throws SQLException {
        String id = write(connection, job, trace);
        writer.notifyAtCommit(connection);
        return id;
    }

    private String write(Connection connection, byte[] job, Map<String, String> headers) throws SQLException {
        Trace trace = Routes.traceIn(headers);
        try {
            NewJob checked = core.submissions.job(job, trace);
            check(checked);
            engine.routes.joined(checked.spec());
        } catch (Refusal refusal) {
            throw SluiceException.of(refusal.reason().status, EngineTransport.detail(refusal));
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new SQLException("interrupted while it was checked", interrupted);
        } catch (IOException | ExecutionException failure) {
            throw new SQLException("it could not be checked", failure);
        }
        return writer.write(connection, new String(job, UTF_8), trace, random);
    }

    /** The engine has a connection of its own. A read would need one of the pool's, while its caller holds another. */
    private void check(NewJob job) throws IOException, InterruptedException, ExecutionException {
        QueueType place = new QueueType(job.spec().queue(), job.spec().type());
        if (!known.contains(place)) {
            engine.await(CHECK_WITHIN, caller -> core.jobs.reserve(caller, job, null, QueueScope.ALL));
            known.add(place);
        }
    }
}
