package dev.sluice.client;

import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** Puts a job's id into the MDC of SLF4J, if the application has that. */
final class Mdc {

    private static final String KEY = "jobId";
    private static final boolean PRESENT = isPresent();

    private Mdc() {}

    /** Sets this thread's, or with null removes it. Gives the earlier one. */
    static @Nullable String swap(@Nullable String id) {
        if (!PRESENT) {
            return null;
        }
        String earlier = MDC.get(KEY);
        if (id == null) {
            MDC.remove(KEY);
        } else {
            MDC.put(KEY, id);
        }
        return earlier;
    }

    /** Not by reflection, which a native image would have to be told of. */
    private static boolean isPresent() {
        try {
            return !MDC.class.getName().isEmpty();
        } catch (NoClassDefFoundError absent) {
            return false;
        }
    }
}
