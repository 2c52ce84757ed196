package dev.sluice.launch;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * SmallRye Config passes over a variable such as {@code SLUICE_TOKENS_IMAGE_WORKER_SECRET}, since it cannot tell where
 * the token's name ends. That could leave the service open, so each is handed to it as a property.
 */
public final class TokenVariables {
    private static final Pattern OF_SEVERAL_WORDS =
            Pattern.compile("sluice_tokens_([a-z0-9]+_\\w+)_(secret|scopes|queues)(?:_(\\d+)_)?");

    private TokenVariables() {}

    public static Map<String, String> asProperties(Map<String, String> environment) {
        Map<String, String> properties = new HashMap<>();
        environment.forEach((variable, value) -> {
            Matcher parts = OF_SEVERAL_WORDS.matcher(variable.toLowerCase(Locale.ROOT));
            if (parts.matches()) {
                String index = parts.group(3) == null ? "" : "[" + parts.group(3) + "]";
                properties.put(
                        "sluice.tokens." + parts.group(1).replace('_', '-') + "." + parts.group(2) + index, value);
            }
        });
        return properties;
    }
}
