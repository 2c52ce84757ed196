package dev.sluice.blackbox.harness;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.junit.jupiter.api.DynamicTest;
import org.opentest4j.TestAbortedException;

/** The rows of a table, which run side by side and are reported in order. {@code -Dtest.rows} picks them by name. */
public final class Rows {

    private static final Pattern PICKED = Pattern.compile(System.getProperty("test.rows", ""));

    private final List<DynamicTest> tests = new ArrayList<>();

    /** Starts the row on these threads, if it is picked. */
    public void start(String name, ExecutorService threads, Runnable row) {
        if (PICKED.matcher(name).find()) {
            Future<?> run = threads.submit(row);
            tests.add(dynamicTest(name, () -> await(run)));
        }
    }

    public List<DynamicTest> tests() {
        return List.copyOf(tests);
    }

    /** Runs a check, and adds to its failure the row's name and the end of what its programs printed. */
    public static void check(String name, Runnable check, Supplier<String> printed) {
        try {
            check.run();
        } catch (TestAbortedException skipped) {
            throw skipped;
        } catch (AssertionError | RuntimeException failure) {
            String output = printed.get();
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
