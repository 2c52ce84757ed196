package dev.sluice.embedded;

import static dev.sluice.embedded.Fixtures.open;
import static dev.sluice.embedded.Fixtures.pool;
import static dev.sluice.embedded.Fixtures.succeeded;
import static dev.sluice.embedded.Fixtures.withSettings;
import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.client.ClientSluice;
import dev.sluice.client.NewJob;
import dev.sluice.client.Sluice;
import dev.sluice.client.SluiceException;
import dev.sluice.client.State;
import dev.sluice.embedded.Fixtures.Gate;
import dev.sluice.embedded.Fixtures.Hold;
import dev.sluice.embedded.Fixtures.Images;
import dev.sluice.embedded.Fixtures.Recorder;
import dev.sluice.embedded.Fixtures.Resize;
import dev.sluice.testkit.Postgres;
import dev.sluice.testkit.Sql;
import io.agroal.api.AgroalDataSource;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OnPostgresTest {
    private final String url = Postgres.newDatabase();

    @AutoClose
    private final AgroalDataSource pool = pool(url, 10);

    @AutoClose
    private final Sql sql = new Sql(url);

    @TempDir
    Path folder;

    @Test
    void jobExistsIfAndOnlyIfItsTransactionCommits() throws SQLException {
        try (Embedded sluice = Embedded.onPostgres(pool);
                Connection transaction = begin()) {
            sluice.handle(new Images()).start();

            sluice.enqueue(transaction, new Resize(1, 20));
            transaction.rollback();
            String id = sluice.enqueue(transaction, new Resize(2, 40));
            succeeded(sluice, sluice.enqueue(new Resize(3, 60)));
            assertThat(sql.count("sluice.jobs")).isEqualTo(1);
            transaction.commit();

            assertThat(succeeded(sluice, id).result()).hasToString("{\"width\":20}");
            assertThat(sql.count("sluice.jobs") + sql.count("sluice.outbox")).isEqualTo(2);
        }
    }

    @Test
    void fullQueueNeitherFailsATransactionNorLosesItsJobs() throws SQLException {
        try (Embedded sluice = Embedded.onPostgres(pool);
                Connection transaction = begin()) {
            sluice.handle(new Images()).queue("narrow", Map.of("capacity", 1, "whenFull", "reject"));
            List<String> ids = new ArrayList<>();
            for (int i = 0; i < 5; i++) {
                ids.add(sluice.enqueue(transaction, NewJob.of(new Resize(i, 20)).queue("narrow")));
                transaction.commit();
            }
            eventually().until(() -> sql.count("sluice.outbox WHERE waits_for = 'narrow'") == 4);

            sluice.start();
            ids.forEach(id -> succeeded(sluice, id));
        }
    }

    @Test
    void wrongJobIsRefusedAtOnceAndLeavesItsTransactionWhole() throws SQLException {
        try (Embedded sluice = Embedded.onPostgres(pool);
                Connection transaction = begin()) {
            sluice.handle(new Images()).start();
            String id = sluice.enqueue(transaction, new Resize(1, 20));

            NewJob job = NewJob.of(new Resize(2, 40));
            for (NewJob wrong : List.of(job.queue("typo"), job.key("\0"), job.callback("http://localhost/"))) {
                assertThatThrownBy(() -> sluice.enqueue(transaction, wrong)).isInstanceOf(SluiceException.class);
            }
            transaction.commit();

            succeeded(sluice, id);
            assertThat(sql.count("sluice.outbox")).isZero();
        }
    }

    @Test
    void itGoesOnWhileTheApplicationHoldsTheRestOfThePool() throws SQLException {
        try (AgroalDataSource small = pool(url, 4);
                Embedded sluice = Embedded.onPostgres(small)) {
            sluice.handle(new Images()).start();
            succeeded(sluice, sluice.enqueue(new Resize(1, 20)));

            List<Connection> held = new ArrayList<>();
            assertThatThrownBy(() -> {
                        while (true) {
                            held.add(small.getConnection());
                        }
                    })
                    .isInstanceOf(SQLException.class);

            succeeded(sluice, sluice.enqueue(held.get(0), new Resize(2, 40)));
        }
    }

    @Test
    void readsGoOnAfterTheirConnectionIsLost() {
        try (Sluice sluice = Embedded.onPostgres(pool).handle(new Images()).start()) {
            String id = succeeded(sluice, sluice.enqueue(new Resize(1, 20))).id();

            sql.run("SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
                    + " WHERE datname = current_database() AND pid <> pg_backend_pid()");

            succeeded(sluice, id);
        }
    }

    @Test
    void jobDoesNotPassOneOfItsKeyWhoseTransactionHasCommitted() throws SQLException {
        List<Long> ran = new CopyOnWriteArrayList<>();
        try (Embedded sluice = Embedded.onPostgres(pool);
                Connection transaction = begin()) {
            sluice.handle(new Recorder(ran)).start().queue("default", Map.of("order", "key"));

            for (long id = 0; id < 100; id += 2) {
                sluice.enqueue(transaction, NewJob.of(new Resize(id, 20)).key("acme"));
                transaction.commit();
                succeeded(
                        sluice, sluice.enqueue(NewJob.of(new Resize(id + 1, 20)).key("acme")));
            }

            assertThat(ran).hasSize(100).isSorted();
        }
    }

    @Test
    void replicaClaimsOnlyTheTypesThatItHandles() {
        Gate gate = new Gate();
        gate.open.release();
        try (Sluice images = Embedded.onPostgres(pool).handle(new Images()).start()) {
            String held = images.enqueue(new Hold());
            succeeded(images, images.enqueue(new Resize(7, 200)));
            assertThat(images.client().get(held).state()).isEqualTo(State.QUEUED);

            try (Sluice unused = Embedded.onPostgres(pool).handle(gate).start()) {
                succeeded(images, held);
            }
        }
        eventually()
                .until(() -> sql.count("pg_stat_activity WHERE datname = current_database() AND state LIKE 'idle in%'")
                        == 0);
    }

    @Test
    void folderWithUnfinishedJobsIsLeftOnlyOnceTheyHaveRun() {
        String id;
        try (Sluice first = Embedded.inFolder(folder).handle(new Images())) {
            id = first.enqueue(new Resize(7, 200));
        }

        try (Sluice second = withoutAStore().start()) {
            succeeded(second, id);
            assertThat(sql.count("pg_namespace WHERE nspname = 'sluice'")).isZero();
        }
        try (Sluice third = withoutAStore()) {
            assertThat(third.enqueue(new Resize(8, 200)))
                    .isEqualTo(sql.run("SELECT id FROM sluice.jobs").get(0));
        }
    }

    @Test
    void applicationsOwnTablesAreLeftAlone() {
        sql.run("CREATE TABLE jobs (title TEXT); CREATE TABLE flyway_schema_history (version TEXT)");
        sql.run("INSERT INTO flyway_schema_history VALUES ('1')");

        try (Sluice sluice = withoutAStore().start()) {
            succeeded(sluice, sluice.enqueue(new Resize(7, 200)));
        }

        assertThat(sql.count("public.jobs")).isZero();
        assertThat(sql.run("SELECT version FROM public.flyway_schema_history")).containsExactly("1");
    }

    @Test
    void poolThatItWouldUseUpIsRefused() {
        try (AgroalDataSource small = pool(url, 3)) {
            assertThatThrownBy(() -> Embedded.onPostgres(small)).hasMessageContaining("must have at least 4");
        }
    }

    @Test
    void choiceAmongSeveralIsTheApplications() {
        try (AgroalDataSource other = pool(Postgres.newDatabase(), 4)) {
            Map<String, DataSource> both = Map.of("orders", pool, "reports", other);
            assertThatThrownBy(() -> open(withSettings("data-dir=" + folder).dataSources(both, null)))
                    .hasMessageContaining("set sluice.data-source to one of");

            open(withSettings("data-dir=" + folder, "data-source=orders").dataSources(both, other))
                    .close();
            assertThat(sql.count("sluice.jobs")).isZero();
        }
    }

    private ClientSluice withoutAStore() {
        return open(withSettings("data-dir=" + folder).dataSource(pool), new Images());
    }

    private Connection begin() throws SQLException {
        Connection connection = pool.getConnection();
        connection.setAutoCommit(false);
        return connection;
    }
}
