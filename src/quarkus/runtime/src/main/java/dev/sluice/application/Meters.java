package dev.sluice.application;

import dev.sluice.embedded.MicrometerMonitor;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;

/** For an application that has Micrometer. */
@Singleton
class Meters {
    @Produces
    @Singleton
    MicrometerMonitor monitor() {
        return new MicrometerMonitor();
    }
}
