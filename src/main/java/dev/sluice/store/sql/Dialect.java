package dev.sluice.store.sql;

import dev.sluice.store.News;
import dev.sluice.store.Replicas;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;

/** What differs between the databases. All other SQL is shared. */
interface Dialect extends AutoCloseable {

    /** Follows a column to test it against a parameter that is a JSON array of numbers. */
    String inNumbers();

    /** Follows a column to test it against a parameter that is a JSON array of strings. */
    String inTexts();

    /**
     * A FROM clause that gives, as {@code jobs}, the rows whose {@code seq} the subquery selects for each {@code
     * turn.value} in a parameter that is a JSON array of strings.
     */
    String jobsForEachTurn(String subquery);

    /** Follows {@code FROM jobs} where the planner, which has no statistics, might choose a worse index. */
    String using(String index);

    /** Whether the driver joins a batch of INSERTs into a few statements, which then beat as many UPDATEs. */
    boolean joinsInserts();

    /** Makes every query of the session's transaction see the same commits. */
    void prepareReader(Session session);

    /** Sets up the one session that will write. It is never lent again. */
    void prepareWriter(Session session);

    /** Waits until this session is the only writer, and gives the time then. */
    Instant begin(Session session);

    void announce(Session session, News news);

    /** Upkeep between two transactions. */
    void tidy(Session session);

    /** Whether the statement was at fault, so that trying it again is pointless. Anything else is an outage. */
    boolean isStatementFault(SQLException failure);

    Optional<Replicas> replicas();

    @Override
    void close();
}
