package dev.sluice.store;

import static dev.sluice.testkit.Host.unchecked;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.store.sql.PostgresOptions;
import dev.sluice.store.sql.SqlStore;
import dev.sluice.testkit.Postgres;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.PGConnection;
import org.postgresql.ds.PGSimpleDataSource;

/** The pool may be an application's, whose next borrower must find a connection as the pool made it. */
class BorrowedConnectionsTest {
    private static final String SESSION = """
        SELECT current_setting('search_path'), current_setting('role'),
            current_setting('statement_timeout'), current_setting('enable_seqscan'),
            (SELECT count(*) FROM pg_listening_channels()), pg_current_xact_id_if_assigned(),
            (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid())""";

    private final List<String> lent = new CopyOnWriteArrayList<>();
    private final List<String> returned = new CopyOnWriteArrayList<>();

    @ParameterizedTest
    @CsvSource({"true, false, 5", "false, false, 5", "true, true, 4", "false, true, 4"})
    void eachGoesBackAsItCame(boolean autoCommit, boolean guest, int borrowed) {
        SqlStore store = SqlStore.postgres(
                pool(autoCommit), new PostgresOptions("the database", "sluice", true, guest, () -> {}));
        Replicas replicas = store.replicas().orElseThrow();
        CountDownLatch listening = new CountDownLatch(1);
        replicas.listen(news -> listening.countDown(), () -> {});

        store.write(Locks.ALL, Transaction::nextSeq);
        store.read(tables -> tables.jobs().size());
        replicas.renew("here", Duration.ofSeconds(9));
        eventually().until(() -> listening.getCount() == 0);
        store.close();

        assertThat(lent).hasSize(borrowed);
        eventually().untilAsserted(() -> assertThat(returned).isEqualTo(lent));
    }

    private PGSimpleDataSource pool(boolean autoCommit) {
        var pool = new PGSimpleDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
                Connection real = super.getConnection();
                real.setNetworkTimeout(Runnable::run, 60_000);
                try (Statement statement = real.createStatement()) {
                    statement.execute("SET search_path TO shop, public");
                }
                real.setAutoCommit(autoCommit);
                lent.add(describe(real));
                return (Connection) Proxy.newProxyInstance(
                        getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                            if (method.getName().equals("close")) {
                                returned.add(unchecked(() -> real.isClosed() ? "closed" : describe(real)));
                            }
                            return method.invoke(real, arguments);
                        });
            }
        };
        pool.setURL(Postgres.newDatabase());
        return pool;
    }

    private static String describe(Connection connection) throws SQLException {
        List<Object> state = new ArrayList<>(List.of(
                connection.getAutoCommit(),
                connection.getNetworkTimeout(),
                connection.unwrap(PGConnection.class).getPrepareThreshold()));
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(SESSION)) {
            row.next();
            for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
                state.add(row.getString(column));
            }
        }
        if (!connection.getAutoCommit()) {
            connection.rollback();
        }
        return state.toString();
    }
}
