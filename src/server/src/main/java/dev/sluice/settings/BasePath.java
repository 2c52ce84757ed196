package dev.sluice.settings;

import io.quarkus.runtime.configuration.ConfigurationException;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The path under which a proxy serves Sluice.
 *
 * @param prefix what goes before each of Sluice's own paths: empty, or such as {@code /sluice}
 */
public record BasePath(String prefix) {
    private static final Pattern SEGMENTS = Pattern.compile("(/[\\w~-][\\w.~-]*)*");

    /** Under one of these, a request's path would not tell whether the proxy has taken the prefix off. */
    private static final Set<String> OWN_ROOTS =
            Set.of("v1", "q", "assets", "batches", "bulk", "jobs", "pulse", "queues", "schedules", "workers");

    public static BasePath of(ServerSettings settings) {
        return parse(settings.basePath());
    }

    /** Reads the value of {@code sluice.base-path}. The slashes at its ends are optional. */
    public static BasePath parse(String written) {
        String prefix = ((written.startsWith("/") ? "" : "/") + written).replaceFirst("/$", "");
        if (!SEGMENTS.matcher(prefix).matches()) {
            throw new ConfigurationException("sluice.base-path must be a path such as /sluice, of letters, digits,"
                    + " dots, hyphens and underscores, not \"" + written + "\"");
        }
        String root = prefix.replaceFirst("^/([^/]*).*", "$1");
        if (OWN_ROOTS.contains(root)) {
            throw new ConfigurationException("sluice.base-path cannot begin with /" + root
                    + ", which is a path of Sluice itself; choose another, such as /sluice");
        }
        return new BasePath(prefix);
    }
}
