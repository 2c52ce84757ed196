package dev.sluice.store.sql;

import dev.sluice.job.Ids;
import dev.sluice.job.Limits;
import dev.sluice.job.SetupException;
import dev.sluice.job.Trace;
import dev.sluice.store.Asked;
import dev.sluice.store.OutboxTable;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The table {@code outbox}. It belongs to a setting, so no migration makes it. */
record PostgresOutbox(Session session) implements OutboxTable {
    private static final int MOST_ROWS = 500;
    private static final int MOST_BYTES = 2 * Limits.MIB;

    /** The job is text, which takes json and jsonb too, so that a mistake in it cannot fail the application's commit. */
    private static final String TABLE = """
            CREATE TABLE outbox (
                id         BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
                job        TEXT NOT NULL,
                created_at TIMESTAMPTZ NOT NULL DEFAULT now(),
                waits_for  TEXT COLLATE "C" NOT NULL DEFAULT '',
                error      TEXT
            ) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000)""";

    /** Gives the rows that an earlier release rejected the place that they lack, which only their error names. */
    private static final String PLACE_REJECTED = """
            UPDATE outbox SET waits_for = coalesce(substring(error FROM '^unknown queue "([A-Za-z0-9._-]{1,80})"'),
                '%s' || substring(error FROM '^unknown type "([A-Za-z0-9._-]{1,80})"'), '')
            WHERE error IS NOT NULL""".formatted(TYPE);

    /** Takes candidates in their turns, until they fill a commit. */
    private static final String PAGE = """
            SELECT id, hashtextextended(job, 0), octet_length(job),
                CASE WHEN octet_length(job) > %d THEN '' ELSE job END, waits_for, error,
                job_seq, job_random, traceparent, tracestate
            FROM (SELECT *, sum(octet_length(job)) OVER (ORDER BY turn) - octet_length(job) AS before
                FROM (%%s ORDER BY turn LIMIT %d) AS candidates) AS page
            WHERE before < %d ORDER BY id""".formatted(Limits.JOB_BYTES, MOST_ROWS, MOST_BYTES);

    private static final String FRESH =
            PAGE.formatted("SELECT *, id AS turn FROM outbox WHERE error IS NULL AND waits_for = ''");

    private static final String AT = PAGE.formatted("""
            SELECT oldest.*, %%s AS turn FROM unnest(?::text[], ?::int[]) AS wanted (place, most), LATERAL (
                SELECT * FROM outbox WHERE %%s AND waits_for = place
                ORDER BY waits_for, id LIMIT least(most, %d)) AS oldest""".formatted(MOST_ROWS));

    /** With more rows than a page holds, each place gets its share, and chance decides the rest. */
    private static final String IN_TURNS = "row_number() OVER (PARTITION BY place ORDER BY id) + random()";

    /** What {@link OutboxWriter} adds to a job. */
    private static final String PROMISES = """
            ALTER TABLE outbox ADD job_seq BIGINT, ADD job_random BIGINT, ADD traceparent TEXT, ADD tracestate TEXT""";

    void create() {
        List<String> columns = columns();
        if (columns.isEmpty()) {
            session.update(TABLE);
            session.update("CREATE INDEX outbox_by_place ON outbox (waits_for, id) WHERE error IS NULL");
        } else if (!columns.containsAll(List.of("id", "job", "waits_for", "error"))) {
            throw new SetupException(
                    "sluice.postgres.outbox needs the name outbox, which a table that is not Sluice's has; rename that one");
        }
        if (!columns.contains("job_seq")) {
            session.update(PROMISES);
            session.update("CREATE INDEX outbox_by_job ON outbox (job_seq) WHERE job_seq IS NOT NULL");
        }
        // Asked first, since even IF NOT EXISTS would wait for the application's open transactions.
        if (session.query("SELECT to_regclass(quote_ident(current_schema()) || '.outbox_rejected') IS NULL", Row::flag)
                .get(0)) {
            session.update("CREATE INDEX outbox_rejected ON outbox (waits_for, id) WHERE error IS NOT NULL");
            session.update(PLACE_REJECTED);
        }
    }

    @Override
    public boolean exists() {
        return columns().containsAll(List.of("waits_for", "job_seq"));
    }

    @Override
    public boolean holds(String jobId) {
        return session.first("SELECT true FROM outbox WHERE job_seq = ?", Row::flag, Ids.seq(jobId))
                .isPresent();
    }

    @Override
    public List<Entry> fresh() {
        return page(FRESH);
    }

    /** It skips along the index from place to place. */
    @Override
    public List<String> places(boolean rejected, String after, int limit) {
        return session.query("""
                WITH RECURSIVE places (name, step) AS (
                    SELECT ?::text COLLATE "C", 0
                    UNION ALL SELECT (SELECT min(waits_for) FROM outbox WHERE %s AND waits_for > name), step + 1
                        FROM places WHERE name IS NOT NULL AND step < ?)
                SELECT name FROM places WHERE step > 0 AND name IS NOT NULL ORDER BY step""".formatted(which(rejected)), Row::text, after, limit);
    }

    /** Rejected rows go strictly by age: the rows of one key may have lacked several types, which come together. */
    @Override
    public List<Entry> at(boolean rejected, Map<String, Integer> wanted) {
        return page(
                AT.formatted(rejected ? "id" : IN_TURNS, which(rejected)),
                wanted.keySet().toArray(String[]::new),
                wanted.values().toArray(Integer[]::new));
    }

    @Override
    public Asked<Set<Long>> hold(List<Entry> entries) {
        Asked<List<Long>> held = session.askEach(
                """
                SELECT id FROM outbox WHERE id = ? AND (error IS NULL OR waits_for <> '') AND hashtextextended(job, 0) = ?
                FOR UPDATE SKIP LOCKED""", Row::number, Session.each(entries, entry -> Session.values(entry.id(), entry.hash())));
        return () -> Set.copyOf(held.await());
    }

    @Override
    public Asked<Map<String, Long>> firstAt(Collection<String> places, List<Entry> apartFrom) {
        String first = """
                (SELECT id FROM outbox WHERE %s AND waits_for = place AND id <> ALL (?::bigint[])
                    ORDER BY waits_for, id LIMIT 1)""";
        long[] ids = apartFrom.stream().mapToLong(Entry::id).toArray();
        Asked<List<Map.Entry<String, Long>>> found = session.ask(
                "SELECT place, id FROM unnest(?::text[]) AS place, LATERAL (%s UNION ALL %s) AS first"
                        .formatted(first.formatted(which(false)), first.formatted(which(true))),
                row -> Map.entry(row.text(), row.number()),
                places.toArray(String[]::new),
                ids,
                ids);
        return () ->
                found.await().stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, Math::min));
    }

    @Override
    public Optional<Rejected> rejected(int most) {
        return session.first("""
                SELECT (SELECT count(*) FROM (SELECT FROM outbox WHERE error IS NOT NULL LIMIT ?) AS counted), id, error
                FROM outbox WHERE error IS NOT NULL ORDER BY waits_for, id LIMIT 1""", row -> new Rejected(row.number(), row.number(), row.text()), most);
    }

    @Override
    public void delete(Collection<Long> ids) {
        session.deleteEach("outbox", "id = ?", Session.each(ids, id -> Session.values(id)));
    }

    @Override
    public void mark(Map<Long, Mark> marks) {
        if (!marks.isEmpty()) {
            Long[] ids = marks.keySet().toArray(Long[]::new);
            session.update(
                    """
                    UPDATE outbox SET waits_for = mark.place, error = mark.error
                    FROM unnest(?::bigint[], ?::text[], ?::text[]) AS mark (id, place, error)
                    WHERE outbox.id = ANY (?::bigint[]) AND outbox.id = mark.id""",
                    ids,
                    marks.values().stream().map(Mark::place).toArray(String[]::new),
                    marks.values().stream().map(Mark::error).toArray(String[]::new),
                    ids);
        }
    }

    private List<Entry> page(String query, Object... parameters) {
        return session.query(
                query,
                row -> new Entry(
                        row.number(),
                        row.number(),
                        row.integer(),
                        row.text(),
                        new Mark(row.text(), row.textOrNull()),
                        jobId(row.numberOrNull(), row.number()),
                        trace(row.textOrNull(), row.textOrNull())),
                parameters);
    }

    private List<String> columns() {
        return session.query("""
                SELECT attname::text FROM pg_attribute
                WHERE attrelid = to_regclass(quote_ident(current_schema()) || '.outbox')""", Row::text);
    }

    private static @Nullable String jobId(@Nullable Long seq, long random) {
        return seq == null ? null : Ids.of(seq, random);
    }

    private static @Nullable Trace trace(@Nullable String parent, @Nullable String state) {
        return parent == null ? null : Trace.ofHeaders(parent, state == null ? "" : state);
    }

    /** Each has an index of its own. */
    private static String which(boolean rejected) {
        return rejected ? "error IS NOT NULL" : "error IS NULL";
    }
}
