package dev.sluice.blackbox.misbehaviour;

import dev.sluice.blackbox.harness.Form;
import dev.sluice.blackbox.harness.Rows;
import dev.sluice.testkit.Store;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Puts each row of the {@link Table} to each form of worker: one that is alive either works or exits, and no job pays
 * for another's fault. {@code -Dtest.rows='NODE.*hangs'} picks rows by their names.
 */
class MisbehaviourIT {

    /** The Python program has both plain functions and coroutines. */
    private static final List<Form> FORMS = List.of(Form.PYTHON, Form.SUPERVISED, Form.NODE, Form.JAVA);

    /** A row mostly waits, for a lease or a time-out, so several run at once. */
    private final ExecutorService rowsApart = Executors.newFixedThreadPool(5);

    private final ExecutorService rowsInTurn = Executors.newSingleThreadExecutor();

    // Touched only by the rows in turn, and after them.
    private final Map<Form, Stage> shared = new EnumMap<>(Form.class);

    @TestFactory
    List<DynamicTest> rows() {
        var rows = new Rows();
        for (Row row : Table.ROWS) {
            for (Form form : FORMS) {
                String name = form + ": " + row.name();
                if (row.lacking().contains(form)) {
                    continue;
                }
                if (row.sharesWorker()) {
                    rows.start(name, rowsInTurn, () -> runShared(name, row, form));
                } else {
                    rows.start(name, rowsApart, () -> runApart(name, row, form));
                }
            }
        }
        return rows.tests();
    }

    @AfterEach
    void endWorkers() {
        rowsApart.shutdown();
        rowsInTurn.shutdown();
        shared.values().forEach(Stage::close);
    }

    private static void runApart(String name, Row row, Form form) {
        try (var stage = new Stage(form, row.store())) {
            run(name, row, stage);
        }
    }

    private void runShared(String name, Row row, Form form) {
        try {
            run(name, row, shared.computeIfAbsent(form, first -> new Stage(form, Store.SQLITE)));
        } catch (AssertionError failure) {
            // The next row must not fail for this one's fault.
            shared.remove(form).close();
            throw failure;
        }
    }

    private static void run(String name, Row row, Stage stage) {
        Rows.check(name, () -> row.check().accept(stage), stage::output);
    }
}
