package dev.sluice.blackbox.misbehaviour;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sluice.testkit.Store;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.opentest4j.TestAbortedException;

/**
 * Puts each row of the {@link Table} to each form of worker: one that is alive either works or exits, and no job pays
 * for another's fault. {@code -Dtest.rows='NODE.*hangs'} picks rows by their names.
 */
class MisbehaviourIT {

    private static final Pattern PICKED = Pattern.compile(System.getProperty("test.rows", ""));

    /** A row mostly waits, for a lease or a time-out, so several run at once. */
    private final ExecutorService rowsApart = Executors.newFixedThreadPool(5);

    private final ExecutorService rowsInTurn = Executors.newSingleThreadExecutor();

    // Touched only by the rows in turn, and after them.
    private final Map<Form, Stage> shared = new EnumMap<>(Form.class);

    @TestFactory
    List<DynamicTest> rows() {
        var tests = new ArrayList<DynamicTest>();
        for (Row row : Table.ROWS) {
            for (Form form : Form.values()) {
                String name = form + ": " + row.name();
                if (!row.lacking().contains(form) && PICKED.matcher(name).find()) {
                    Future<?> run = row.sharesWorker()
                            ? rowsInTurn.submit(() -> runShared(name, row, form))
                            : rowsApart.submit(() -> runApart(name, row, form));
                    tests.add(dynamicTest(name, () -> await(run)));
                }
            }
        }
        return tests;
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
        try {
            row.check().accept(stage);
        } catch (TestAbortedException skipped) {
            throw skipped;
        } catch (AssertionError | RuntimeException failure) {
            String output = stage.output();
            String end = output.substring(Math.max(0, output.length() - 3000));
            throw new AssertionError(name + ": " + failure.getMessage() + "\nThe output ends:\n" + end, failure);
        }
    }

    private static void await(Future<?> run) throws Throwable {
        try {
            run.get();
        } catch (ExecutionException e) {
            throw e.getCause();
        }
    }
}
