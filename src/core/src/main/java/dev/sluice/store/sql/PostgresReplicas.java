package dev.sluice.store.sql;

import dev.sluice.store.News;
import dev.sluice.store.Replicas;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/** Leases as rows, and news by LISTEN and NOTIFY with a poll behind it. Behind a pooler there is only the poll. */
final class PostgresReplicas implements Replicas {
    /** The one notification that no replica sends. */
    static final String OUTBOX = "outbox";

    private static final Logger LOG = Logger.getLogger(PostgresReplicas.class);
    private static final int POLL_MILLIS = 1000;
    private static final int SENDER_CHARS = 36;
    private static final News ANYTHING = new News(Set.of(), Set.of(), Set.of(), Set.of(), true);

    private static final String RENEW = """
            WITH clock AS (SELECT %s AS now),
            forgotten AS (DELETE FROM replicas USING clock WHERE id <> ? AND held_until < now - 86400000),
            rewound AS (UPDATE replicas SET held_until = now + held_until - renewed_at, renewed_at = now FROM clock
                WHERE id IN (SELECT id FROM replicas WHERE id <> ? AND renewed_at > now + 1000 FOR UPDATE SKIP LOCKED))
            INSERT INTO replicas (id, held_until, renewed_at) SELECT ?, now + ?, now FROM clock
            ON CONFLICT (id) DO UPDATE SET held_until = excluded.held_until, renewed_at = excluded.renewed_at
            RETURNING renewed_at""".formatted(Postgres.NOW);

    /** The lock that it waits for may be held by an application's commit that hangs. */
    private static final String NOTIFY = "SELECT set_config('lock_timeout', '1s', true), pg_notify('sluice', ?)";

    /** The oldest transaction that anyone in this database, a standby or a subscriber may still look at, unless it is recent. */
    private static final String OLDEST_TRANSACTION = """
        SELECT %s, (
            SELECT oldest::text FROM (
                SELECT backend_xmin FROM pg_stat_activity
                WHERE usesysid IS NOT NULL AND (datname IS NULL OR datname = current_database())
                UNION ALL SELECT xmin FROM pg_replication_slots) AS seen (oldest)
            WHERE age(oldest) > 10 ORDER BY age(oldest) DESC LIMIT 1)""".formatted(Postgres.NOW);

    /** Each listener says every second that it is there. */
    private static final long SILENCE_NANOS = Duration.ofSeconds(4).toNanos();

    final ScanFloors floors = new ScanFloors();

    /** Begins this process's own news, which it need not hear. */
    private final String sender = UUID.randomUUID().toString();

    private final Postgres database;
    private final boolean pooled;
    private final Announcer announcer = new Announcer(this::send);
    private volatile boolean closed;

    /** Whether it listens, and has heard nobody else for a while. */
    private volatile boolean alone;

    /** Only the listener touches this. */
    private @Nullable String oldestTransaction;

    PostgresReplicas(Postgres database, boolean pooled) {
        this.database = database;
        this.pooled = pooled;
    }

    /** A lease that was renewed before the clock went back begins again, or a dead replica's would last that much longer. */
    @Override
    public Instant renew(String replica, Duration lease) {
        return database.withSession(session -> SqlStore.borrowing(session, () -> {
                    // One whose commit hangs keeps its row locked, and those that follow must not gather behind it.
                    session.beginChange();
                    return session.ask(RENEW, Row::time, replica, replica, replica, lease);
                })
                .await()
                .get(0));
    }

    @Override
    public void listen(Consumer<News> listener, Runnable outboxWritten) {
        Thread thread = new Thread(() -> keepListening(listener, outboxWritten), "sluice-listener");
        thread.setDaemon(true);
        thread.start();
    }

    /** For after a commit. */
    void announce(News news) {
        if (!alone) {
            announcer.add(news);
        }
    }

    void close() {
        closed = true;
        announcer.close();
    }

    private void send(News news) {
        database.withSession(session -> {
            try {
                session.query(NOTIFY, row -> true, sender + NewsText.write(news));
            } catch (RuntimeException | Error broken) {
                session.discard();
                throw broken;
            }
            session.giveBack();
            return true;
        });
    }

    private void keepListening(Consumer<News> listener, Runnable outboxWritten) {
        while (!closed) {
            try {
                listenUntilBroken(listener, outboxWritten);
            } catch (SQLException | RuntimeException outage) {
                // The engine reports outages. Meanwhile the poll goes on.
                alone = false;
                LOG.debug("not listening to other replicas", outage);
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS));
                listener.accept(ANYTHING);
            }
        }
    }

    private void listenUntilBroken(Consumer<News> listener, Runnable outboxWritten) throws SQLException {
        PostgresSession session = database.connect();
        try {
            PGConnection connection = session.connection().unwrap(PGConnection.class);
            // A pooler would pass the news to whichever client next has the server's connection.
            if (!pooled) {
                session.update("LISTEN sluice");
                session.query(NOTIFY, row -> true, sender);
                session.atGiveBack(() -> {
                    session.update("UNLISTEN sluice");
                    session.send();
                    connection.getNotifications();
                });
            }

            long polledAt = System.nanoTime();
            long heardAt = polledAt;
            while (!closed) {
                for (PGNotification heard : connection.getNotifications(millisToPoll(polledAt))) {
                    String text = heard.getParameter();
                    if (text.equals(OUTBOX)) {
                        outboxWritten.run();
                    } else if (!text.startsWith(sender) && text.length() >= SENDER_CHARS) {
                        heardAt = System.nanoTime();
                        alone = false;
                        if (text.length() > SENDER_CHARS) {
                            listener.accept(NewsText.read(text.substring(SENDER_CHARS)));
                        }
                    }
                }
                if (System.nanoTime() - polledAt >= TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS)) {
                    polledAt = System.nanoTime();
                    evictFrozenWriter(session);
                    watchOldestTransaction(session);
                    if (!pooled) {
                        session.query(NOTIFY, row -> true, sender);
                        alone = polledAt - heardAt > SILENCE_NANOS;
                    }
                    listener.accept(ANYTHING);
                }
            }
        } catch (SQLException | RuntimeException | Error broken) {
            session.discard();
            throw broken;
        }
        session.giveBack();
    }

    /** At least 1, since 0 would wait for ever. */
    private static int millisToPoll(long polledAt) {
        return (int) Math.max(1, POLL_MILLIS - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - polledAt));
    }

    /** One that is still the oldest after a second is a long one. */
    private void watchOldestTransaction(Session session) {
        record Seen(Instant at, @Nullable String oldest) {}
        Seen seen = session.query(OLDEST_TRANSACTION, row -> new Seen(row.time(), row.textOrNull()))
                .get(0);
        floors.see(seen.oldest != null && seen.oldest.equals(oldestTransaction), seen.at);
        oldestTransaction = seen.oldest;
    }

    /**
     * The server ends a session that idles in a transaction, but not one whose client froze halfway through sending a
     * statement or reading its rows, and that one would keep its locks. This query also shows that the listener's own
     * connection is alive.
     */
    private static void evictFrozenWriter(Session session) {
        session.query("""
                SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                WHERE datname = current_database() AND usename = current_user AND application_name = 'sluice'
                    AND state = 'active' AND wait_event_type = 'Client'
                    AND query_start < clock_timestamp() - interval '5 seconds'""", Row::flag);
    }
}
