package dev.sluice.engine;

import java.util.HashMap;
import java.util.Map;

/** Whether some work keeps failing. That takes a probe down. */
final class Health {
    private static final int FAULTS_IN_A_ROW = 6;

    /** Touched by the engine's thread alone. */
    private final Map<Object, Integer> faults = new HashMap<>();

    private volatile boolean good = true;

    boolean isGood() {
        return good;
    }

    void faulted(Object work) {
        if (faults.merge(work, 1, Integer::sum) >= FAULTS_IN_A_ROW) {
            good = false;
        }
    }

    void succeeded(Object work) {
        if (!faults.isEmpty() && faults.remove(work) != null) {
            good = faults.values().stream().allMatch(count -> count < FAULTS_IN_A_ROW);
        }
    }
}
