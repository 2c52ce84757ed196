package dev.sluice.blackbox.durable;

import dev.sluice.blackbox.harness.Form;
import dev.sluice.blackbox.harness.Rows;
import dev.sluice.testkit.Store;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Puts each row of the {@link Table} to each form of worker on each store. {@code -Dtest.rows='NODE on SQLITE.*signal'}
 * picks rows by their names.
 */
class DurableIT {

    private final ExecutorService rowsThatShare = Executors.newFixedThreadPool(Stage.ROWS_AT_ONCE);

    /** Fewer, since each starts processes. */
    private final ExecutorService rowsApart = Executors.newFixedThreadPool(3);

    private final Map<String, Stage> shared = new ConcurrentHashMap<>();

    @TestFactory
    List<DynamicTest> rows() {
        var rows = new Rows();
        for (Form form : Form.values()) {
            for (Store store : Store.values()) {
                Table.ROWS.stream().filter(row -> row.isFor(form, store)).forEach(row -> start(rows, row, form, store));
            }
        }
        return rows.tests();
    }

    @AfterEach
    void endWorkers() {
        rowsThatShare.shutdown();
        rowsApart.shutdown();
        shared.values().forEach(Stage::close);
    }

    private void start(Rows rows, Row row, Form form, Store store) {
        String where = form + " on " + store;
        String name = where + ": " + row.name();
        if (row.sharesWorker()) {
            rows.start(
                    name,
                    rowsThatShare,
                    () -> run(name, row, shared.computeIfAbsent(where, first -> withWorker(form, store))));
        } else {
            rows.start(name, rowsApart, () -> runApart(name, row, form, store));
        }
    }

    private static Stage withWorker(Form form, Store store) {
        var stage = new Stage(form, store);
        stage.startWorker();
        return stage;
    }

    private static void runApart(String name, Row row, Form form, Store store) {
        try (var stage = new Stage(form, store)) {
            run(name, row, stage);
        }
    }

    private static void run(String name, Row row, Stage stage) {
        Rows.check(name, () -> row.check().accept(stage), stage::output);
    }
}
