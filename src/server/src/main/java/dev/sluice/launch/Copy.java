package dev.sluice.launch;

import dev.sluice.storage.StoreChoice;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.event.Observes;
import jakarta.interceptor.Interceptor;
import java.util.List;
import java.util.Map;

/**
 * The command {@code copy}. It needs the settings, the pools and the migrations, so it runs as the first step of a start,
 * and ends that start before a job runs or a port opens.
 */
@Dependent
public class Copy {
    private static final String ASKED = "dev.sluice.copy";
    private static final String TO = "--to";

    /** Ends the start, with what to tell the user. */
    static final class Done extends RuntimeException {
        private static final long serialVersionUID = 1;

        Done(String report) {
            super(report, null, false, false);
        }
    }

    /** Takes the arguments if they are this command's. */
    public static boolean accept(List<String> arguments) {
        List<String> words = arguments.size() == 2 && arguments.get(1).startsWith(TO + "=")
                ? List.of(arguments.get(0), TO, arguments.get(1).substring(TO.length() + 1))
                : arguments;
        if (words.size() == 3 && words.subList(0, 2).equals(List.of("copy", TO))) {
            System.setProperty("sluice.postgres.url", words.get(2));
        } else if (!words.equals(List.of("copy"))) {
            return false;
        }
        System.setProperty(ASKED, "true");
        return true;
    }

    static boolean isAsked() {
        return Boolean.getBoolean(ASKED);
    }

    void onStart(@Observes @Priority(Interceptor.Priority.PLATFORM_BEFORE + 1) StartupEvent start, StoreChoice stores) {
        if (isAsked()) {
            Map<String, Long> rows = stores.copyToPostgres();
            throw new Done("Copied %d jobs, %d batches, %d schedules and %d idempotency keys."
                            .formatted(
                                    rows.get("jobs"), rows.get("batches"), rows.get("schedules"), rows.get("receipts"))
                    + " Start Sluice with that database as sluice.postgres.url.");
        }
    }
}
