package dev.sluice.dashboard;

import dev.sluice.settings.BasePath;
import dev.sluice.settings.ServerSettings;
import jakarta.inject.Named;
import jakarta.inject.Singleton;

/** What every template may ask about the service, as {@code cdi:site}. */
@Named("site")
@Singleton
public class Site {
    private final String base;

    Site(ServerSettings settings) {
        base = BasePath.of(settings).prefix();
    }

    /** Goes before every path that a page links to. */
    public String base() {
        return base;
    }
}
