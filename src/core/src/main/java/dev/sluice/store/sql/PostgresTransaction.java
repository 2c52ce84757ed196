package dev.sluice.store.sql;

import dev.sluice.store.Asked;
import dev.sluice.store.Locks;
import dev.sluice.store.News;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One transaction's locks, time and sequence numbers. All locks are taken at the start and in order, so writers cannot deadlock.
 * While kept rows answer its reads it does not wait for those locks: they travel with the first read that has to, and it is
 * {@linkplain #confirm confirmed} then.
 */
final class PostgresTransaction extends SqlTransaction {
    private static final int FIRST_DRAW = 16;

    /** The table's id keeps apart two Sluices that share a database. */
    private static final String LOCK = "SELECT " + PostgresClock.MICROS + " " + """
            FROM (SELECT count(pg_advisory_xact_lock('jobs'::regclass::oid::int, number))
                FROM unnest(?::int[]) AS number) AS granted""";

    private final LockVersions versions;
    private final PostgresClock clock;
    private final Asked<List<Long>> lockedAt;
    private final List<News> news = new ArrayList<>();
    private final Deque<Long> seqs = new ArrayDeque<>();
    private Asked<List<Long>> expected = List::of;
    private int nextDraw = FIRST_DRAW;
    private boolean mayGuessTime = true;
    private @Nullable Long guess;
    private @Nullable Instant now;

    PostgresTransaction(Session session, Locks locks, LockVersions versions, PostgresClock clock) {
        super(session);
        this.versions = versions;
        this.clock = clock;
        lockedAt = session.ask(LOCK, Row::number, (Object) versions.begin(locks));
        versions.ask(session);
    }

    @Override
    public Instant now() {
        if (now == null) {
            guess = mayGuessTime && versions.hasAssumed() ? clock.guess() : null;
            now = Instant.ofEpochMilli((guess != null ? guess : lockedAt.await().get(0)) / 1000);
        }
        return now;
    }

    @Override
    public boolean holds(String name) {
        return versions.holds(name);
    }

    @Override
    public void expectSeqs(int count) {
        // It has to wait for those anyway.
        mayGuessTime = false;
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
    public void announce(News told) {
        news.add(told);
    }

    List<News> news() {
        return news;
    }

    /** Its first round trip, which left at this local time, is back. Says whether all that it assumed till then was true. */
    boolean confirm(long askedAt) {
        long told = lockedAt.await().get(0);
        clock.told(told, askedAt);
        mayGuessTime = false;
        boolean holdsTrue = versions.check() && (guess == null || PostgresClock.wasRight(guess, told));
        if (!holdsTrue) {
            versions.distrust();
        }
        return holdsTrue;
    }
}
