package dev.sluice.race;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import javax.sql.DataSource;

/** Takes what to measure, PostgreSQL's port, and the seconds to warm up and to measure. Its last line is the figure. */
public final class Race {
    private static final int CONNECTIONS = 40;
    private static final Duration IDLE_BETWEEN = Duration.ofMillis(20);

    private Race() {}

    public static void main(String[] arguments) throws SQLException, InterruptedException {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl("jdbc:postgresql://127.0.0.1:" + arguments[1] + "/postgres?user=bench");
        pool.setMaximumPoolSize(CONNECTIONS);
        Duration warmUp = Duration.ofSeconds(Long.parseLong(arguments[2]));
        Duration window = Duration.ofSeconds(Long.parseLong(arguments[3]));
        Load load = new Load();
        System.out.println(
                arguments[0].equals("pickup")
                        ? pickup(pool, window)
                        : load.rate(start(arguments[0], pool, load::handle), warmUp, window));
        Runtime.getRuntime().halt(0);
    }

    private static Library start(String name, DataSource pool, Consumer<String> handler) throws SQLException {
        return switch (name) {
            case "sluice" -> new SluiceLibrary(pool, handler);
            case "sluice-in-transactions" -> new SluiceLibrary(pool, handler)::enqueueInTransaction;
            case "jobrunr" -> new JobRunrLibrary(pool, handler);
            case "db-scheduler" -> new DbSchedulerLibrary(pool, handler);
            default -> throw new IllegalArgumentException("no library is named " + name);
        };
    }

    /** The median of the ms from the call of a commit to its job's handler, in an idle JVM that has just started. */
    private static double pickup(DataSource pool, Duration window) throws SQLException, InterruptedException {
        BlockingQueue<Long> starts = new LinkedBlockingQueue<>();
        SluiceLibrary sluice = new SluiceLibrary(pool, text -> starts.add(System.nanoTime()));
        long[] nanos = new long[(int) window.dividedBy(IDLE_BETWEEN)];
        for (int i = 0; i < nanos.length; i++) {
            Thread.sleep(IDLE_BETWEEN.toMillis());
            long committing = sluice.enqueueInTransaction(Load.text(i));
            nanos[i] = starts.take() - committing;
        }
        Arrays.sort(nanos);
        return nanos[nanos.length / 2] / 1e6;
    }
}
