package dev.sluice.quarkus;

import com.sun.management.UnixOperatingSystemMXBean;
import jakarta.inject.Singleton;
import java.lang.management.ManagementFactory;

/**
 * Shares out the file descriptors that are free at the start: half for calls to other servers, and half, less a reserve,
 * for callers. The reserve is for the store, commands and the class loader.
 */
@Singleton
public class Descriptors {
    private static final int UNLIMITED = 1 << 30;

    private static final int MOST_RESERVED = 512;

    private final int eighth;

    public Descriptors() {
        long free = ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system
                ? system.getMaxFileDescriptorCount() - system.getOpenFileDescriptorCount()
                : UNLIMITED;
        eighth = (int) Math.max(1, (free < 0 || free > UNLIMITED ? UNLIMITED : free) / 8);
    }

    /**
     * Twice this must fit. The JDK frees a closed socket's descriptor only at its event loop's next turn, and all calls
     * can end and be replaced within one.
     */
    public int forCalls() {
        return 3 * eighth;
    }

    public int forCallers() {
        return Math.max(16, 4 * eighth - Math.min(eighth, MOST_RESERVED));
    }

    /** For the files of one job, so that it could run if it were alone. */
    public int forOneJob() {
        return eighth;
    }

    public int forIdleConnections() {
        return eighth;
    }
}
