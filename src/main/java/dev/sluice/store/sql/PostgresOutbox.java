package dev.sluice.store.sql;

import dev.sluice.job.Limits;
import dev.sluice.store.OutboxTable;
import io.quarkus.runtime.configuration.ConfigurationException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The table {@code outbox}. It belongs to a setting, so no migration makes it. */
record PostgresOutbox(Session session) implements OutboxTable {
    private static final int MOST_ROWS = 500;
    private static final int MOST_ROWS_OF_A_PLACE = 100;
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

    /** Takes candidates in their turns, until they fill a commit. */
    private static final String PAGE = """
            SELECT id, hashtextextended(job, 0), octet_length(job),
                CASE WHEN octet_length(job) > %d THEN '' ELSE job END
            FROM (SELECT id, job, sum(octet_length(job)) OVER (ORDER BY turn) - octet_length(job) AS before
                FROM (%%s ORDER BY turn LIMIT %d) AS candidates) AS page
            WHERE before < %d ORDER BY id""".formatted(Limits.JOB_BYTES, MOST_ROWS, MOST_BYTES);

    private static final String FRESH =
            PAGE.formatted("SELECT id, job, id AS turn FROM outbox WHERE error IS NULL AND waits_for = ''");

    /** It skips along the index from place to place. With more places than a page holds, chance gives each its turn. */
    private static final String WAITING = PAGE.formatted("""
            WITH RECURSIVE places (name) AS (
                SELECT ''::text COLLATE "C"
                UNION ALL SELECT (SELECT min(waits_for) FROM outbox WHERE error IS NULL AND waits_for > name)
                    FROM places WHERE name IS NOT NULL)
            SELECT id, job, row_number() OVER (PARTITION BY name ORDER BY id) + random() AS turn
            FROM places, LATERAL (SELECT id, job FROM outbox WHERE error IS NULL AND waits_for = name
                ORDER BY waits_for, id LIMIT %d) AS oldest
            WHERE name <> ''""".formatted(MOST_ROWS_OF_A_PLACE));

    void create() {
        List<String> columns = session.query("""
                SELECT attname::text FROM pg_attribute
                WHERE attrelid = to_regclass(quote_ident(current_schema()) || '.outbox')""", Row::text);
        if (columns.isEmpty()) {
            session.update(TABLE);
            session.update("CREATE INDEX outbox_by_place ON outbox (waits_for, id) WHERE error IS NULL");
        } else if (!columns.containsAll(List.of("id", "job", "waits_for", "error"))) {
            throw new ConfigurationException(
                    "sluice.postgres.outbox needs the name outbox, which a table that is not Sluice's has; rename that one");
        }
    }

    @Override
    public List<Entry> fresh() {
        return page(FRESH);
    }

    @Override
    public List<Entry> waiting() {
        return page(WAITING);
    }

    @Override
    public Supplier<Set<Long>> hold(List<Entry> entries) {
        Supplier<List<Long>> held = session.askEach(
                """
                SELECT id FROM outbox WHERE id = ? AND coalesce(error, '') = '' AND hashtextextended(job, 0) = ?
                FOR UPDATE SKIP LOCKED""", Row::number, Session.each(entries, entry -> Session.values(entry.id(), entry.hash())));
        return () -> Set.copyOf(held.get());
    }

    @Override
    public Supplier<Map<String, Long>> firstAt(Collection<String> places, List<Entry> apartFrom) {
        Supplier<List<Map.Entry<String, Long>>> found = session.ask(
                """
                SELECT place, id FROM unnest(?::text[]) AS place, LATERAL (
                    SELECT id FROM outbox WHERE error IS NULL AND waits_for = place AND id <> ALL (?::bigint[])
                    ORDER BY waits_for, id LIMIT 1) AS first""",
                row -> Map.entry(row.text(), row.number()),
                places.toArray(String[]::new),
                apartFrom.stream().mapToLong(Entry::id).toArray());
        return () -> found.get().stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @Override
    public void delete(Collection<Long> ids) {
        session.deleteEach("outbox", "id = ?", Session.each(ids, id -> Session.values(id)));
    }

    @Override
    public void keepWaiting(Map<Long, String> places) {
        set("waits_for", places);
    }

    @Override
    public void reject(Map<Long, String> errors) {
        set("error", errors);
    }

    private List<Entry> page(String query) {
        return session.query(query, row -> new Entry(row.number(), row.number(), row.integer(), row.text()));
    }

    private void set(String column, Map<Long, String> values) {
        if (!values.isEmpty()) {
            Long[] ids = values.keySet().toArray(Long[]::new);
            session.update("""
                    UPDATE outbox SET %1$s = change.value FROM unnest(?::bigint[], ?::text[]) AS change (id, value)
                    WHERE outbox.id = ANY (?::bigint[]) AND outbox.id = change.id AND %1$s IS DISTINCT FROM change.value""".formatted(column), ids, values.values().toArray(String[]::new), ids);
        }
    }
}
