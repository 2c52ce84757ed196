package dev.sluice.store.sql;

import dev.sluice.store.Asked;
import dev.sluice.store.Locks;
import dev.sluice.store.News;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;

/**
 * One transaction's locks and sequence numbers. Names share a fixed number of advisory locks, since the server's table
 * of locks is small. All are taken at the start and in order, so writers cannot deadlock.
 */
final class PostgresTransaction extends SqlTransaction {
    private static final int LOCKS = 256;
    private static final int FIRST_DRAW = 16;

    /** The table's id keeps apart two Sluices that share a database. */
    private static final String LOCK = "SELECT " + Postgres.NOW + " " + """
             FROM (SELECT count(pg_advisory_xact_lock('jobs'::regclass::oid::int, number))
                FROM unnest(?::int[]) AS number) AS granted""";

    private final PostgresReplicas replicas;
    private final BitSet held;

    private final Deque<Long> seqs = new ArrayDeque<>();
    private Asked<List<Long>> expected = List::of;
    private int nextDraw = FIRST_DRAW;

    private PostgresTransaction(Session session, PostgresReplicas replicas, BitSet held, Asked<List<Instant>> now) {
        super(session, () -> now.await().get(0));
        this.replicas = replicas;
        this.held = held;
    }

    static PostgresTransaction locking(Locks locks, Session session, PostgresReplicas replicas) {
        BitSet held = new BitSet(LOCKS);
        if (locks.names() == null) {
            held.set(0, LOCKS);
        } else {
            locks.names().forEach(name -> held.set(lockOf(name)));
        }
        return new PostgresTransaction(session, replicas, held, session.ask(LOCK, Row::time, (Object)
                held.stream().toArray()));
    }

    @Override
    public boolean holds(String name) {
        return held.get(lockOf(name));
    }

    @Override
    public void expectSeqs(int count) {
        seqs.addAll(expected.await());
        expected = session.ask("SELECT nextval('seqs') FROM generate_series(1, ?)", Row::number, count);
    }

    @Override
    public long nextSeq() {
        while (seqs.isEmpty()) {
            seqs.addAll(expected.await());
            expected = List::of;
            if (seqs.isEmpty()) {
                expectSeqs(nextDraw);
                nextDraw *= 4;
            }
        }
        return seqs.remove();
    }

    @Override
    public void announce(News news) {
        replicas.announce(session, news);
    }

    private static int lockOf(String name) {
        return Math.floorMod(name.hashCode(), LOCKS);
    }
}
