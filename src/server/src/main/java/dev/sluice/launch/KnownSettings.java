package dev.sluice.launch;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sluice.settings.ServerSettings;
import dev.sluice.settings.SluiceSettings;
import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMappingInterface.Property;
import io.smallrye.config.ConfigMappings;
import io.smallrye.config.ConfigMappings.ConfigClass;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The names that {@link SluiceSettings} and {@link ServerSettings} declare, and the words for a name or a value that does not fit them. */
final class KnownSettings {
    private static final String WHOLE_NUMBER = "a whole number";

    /** The clients read it, so it is often set where Sluice starts too. */
    private static final String CLIENTS_URL = "SLUICE_URL";

    /** What each setting takes. Static, so that a native build reflects on them while it still can. */
    private static final Map<String, String> FORMS = forms();

    private static final Pattern VARIABLES = Pattern.compile(FORMS.keySet().stream()
            .map(name -> variable(name).replaceFirst("_\\*_$", "_[0-9]+_").replace("_*", "_.+"))
            .collect(joining("|")));

    /** What Kubernetes gives each pod for a Service named sluice, or sluice-anything, in its namespace. */
    private static final Pattern SERVICE_LINK = Pattern.compile(
            "SLUICE(_\\w+)?_(SERVICE_(HOST|PORT\\w*)=|PORT=(tcp|udp|sctp)://|PORT_\\d+_(TCP|UDP|SCTP)\\w*=).*");

    private KnownSettings() {}

    /** A map's key and a list's index are written as {@code *}. */
    static Set<String> names() {
        return Set.copyOf(FORMS.keySet());
    }

    /** Whether an environment variable seems meant for Sluice but names no setting. */
    static boolean isStray(String variable, String value) {
        String name = variable(variable);
        return name.startsWith("SLUICE_")
                && !name.equals(CLIENTS_URL)
                && !VARIABLES.matcher(name).matches()
                && !SERVICE_LINK.matcher(name + "=" + value).matches();
    }

    static String unknownProperty(String name) {
        return unknown(name, nearest(name));
    }

    static String unknownVariable(String name) {
        return unknown(name, nearest(name).map(KnownSettings::variable));
    }

    static String unreadable(String name, String value) {
        return FORMS.containsKey(name)
                ? "%s must be %s, not \"%s\"".formatted(name, FORMS.get(name), value)
                : "%s cannot be \"%s\"".formatted(name, value);
    }

    static String unexpanded(String name) {
        return name + " holds a ${...} that names nothing; write \\${ where it is meant as text";
    }

    private static String unknown(String name, Optional<String> nearest) {
        return name + " is not a setting; "
                + nearest.map(known -> "did you mean " + known + "?").orElse("see --help and docs/settings.md");
    }

    private static Optional<String> nearest(String name) {
        return FORMS.keySet().stream()
                .filter(known -> !known.contains("[") && likeness(name, known) >= 0.4)
                .max(comparingDouble(known -> likeness(name, known)))
                .map(known -> known.replace("*", "NAME"));
    }

    /** The share of neighbouring letters that two names have in common, from 0 to 1. */
    private static double likeness(String one, String other) {
        Set<String> these = letterPairs(one);
        Set<String> those = letterPairs(other);
        return 2.0 * these.stream().filter(those::contains).count() / (these.size() + those.size());
    }

    private static Set<String> letterPairs(String name) {
        String letters = variable(name).replaceFirst("^(SLUICE|QUARKUS)", "") + "_";
        return IntStream.range(1, letters.length())
                .mapToObj(end -> letters.substring(end - 1, end + 1))
                .collect(toSet());
    }

    private static String variable(String name) {
        return name.replaceAll("[^\\w*]", "_").toUpperCase(Locale.ROOT);
    }

    private static Map<String, String> forms() {
        Map<String, String> forms = new TreeMap<>();
        for (Class<?> settings : List.of(SluiceSettings.class, ServerSettings.class)) {
            ConfigMappings.getProperties(ConfigClass.configClass(settings))
                    .forEach((name, property) -> forms.put(name, form(type(property))));
        }
        forms.put("quarkus.http.host", "a name or an address");
        forms.put("quarkus.http.port", WHOLE_NUMBER);
        return forms;
    }

    private static Class<?> type(Property property) {
        if (property.isPrimitive()) {
            return property.asPrimitive().getBoxType();
        }
        return property.isLeaf() ? property.asLeaf().getValueRawType() : String.class;
    }

    private static String form(Class<?> type) {
        if (type.isEnum()) {
            return Arrays.stream(type.getEnumConstants())
                    .map(constant -> constant.toString().toLowerCase(Locale.ROOT))
                    .collect(joining(", ", "one of ", ""));
        }
        Map<Class<?>, String> forms = Map.of(
                Duration.class, "a duration such as 250ms, 30s, 5m, 2h or 7d",
                MemorySize.class, "a size such as 512K, 32M or 1G",
                Boolean.class, "true or false",
                Integer.class, WHOLE_NUMBER,
                OptionalInt.class, WHOLE_NUMBER,
                OptionalDouble.class, "a number");
        return forms.getOrDefault(type, "text");
    }
}
