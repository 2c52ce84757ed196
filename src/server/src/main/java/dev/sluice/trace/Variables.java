package dev.sluice.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quarkus.runtime.configuration.ConfigurationException;
import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.eclipse.microprofile.config.Config;
import org.jboss.logging.Logger;

/** Reads the {@code OTEL_*} variables by the rules of OpenTelemetry's specification. An empty one is unset. */
record Variables(Config config) {
    private static final Logger LOG = Logger.getLogger(Variables.class);

    Optional<String> text(String name) {
        return config.getOptionalValue(name, String.class).map(String::strip).filter(value -> !value.isEmpty());
    }

    /** The name under which an option of the exporter is set: that for traces, or else that for all signals. */
    String ofExporter(String option) {
        String forTraces = "otel.exporter.otlp.traces." + option;
        return text(forTraces).isPresent() ? forTraces : "otel.exporter.otlp." + option;
    }

    /** One of some words, in any letter case. Another is passed over with a warning. */
    Optional<String> choice(String name, String... words) {
        Optional<String> word = text(name).map(value -> value.toLowerCase(Locale.ROOT));
        if (word.isPresent() && !List.of(words).contains(word.get())) {
            LOG.warnf("%s is passed over, since it is none of %s", variable(name), String.join(", ", words));
            return Optional.empty();
        }
        return word;
    }

    /** As in {@code a=1,b=two%20words}. */
    Map<String, String> pairs(String name) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String pair : text(name).orElse("").split(",", -1)) {
            String[] parts = pair.split("=", 2);
            if (parts.length == 2 && !parts[0].isBlank()) {
                pairs.put(parts[0].strip(), decoded(parts[1].strip()));
            } else if (!pair.isBlank()) {
                throw mistake(name, "a list such as a=1,b=2, with any comma in a value written as %2C");
            }
        }
        return pairs;
    }

    /** It does not quote the value, which may be a secret. */
    static ConfigurationException mistake(String name, String form) {
        return new ConfigurationException(variable(name) + " must be " + form);
    }

    /** A plus is itself, as in Base64, and so is a percent sign that begins no escape. */
    private static String decoded(String value) {
        return URLDecoder.decode(value.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
    }

    private static String variable(String name) {
        return name.toUpperCase(Locale.ROOT).replace('.', '_');
    }
}
