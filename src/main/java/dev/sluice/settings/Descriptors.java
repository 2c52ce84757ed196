package dev.sluice.settings;

import com.sun.management.UnixOperatingSystemMXBean;
import jakarta.inject.Singleton;
import java.lang.management.ManagementFactory;

/**
 * Shares out the file descriptors that are free at the start. Half stay for the store, the API and the class loader, so
 * that calls to other servers cannot starve them.
 */
@Singleton
public class Descriptors {
    private static final int UNLIMITED = 1 << 30;

    private final int eighth;

    Descriptors() {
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

    public int forIdleConnections() {
        return eighth;
    }
}
