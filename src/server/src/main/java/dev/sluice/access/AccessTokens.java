package dev.sluice.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.sluice.job.Names;
import dev.sluice.settings.ServerSettings;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.inject.Singleton;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The tokens of the settings. One that could not work as it was meant stops the start. */
@Singleton
public class AccessTokens {
    /** What {@code sluice.token} goes by. */
    private static final String UNNAMED = "sluice";

    /** Not changed after the constructor. */
    private final Map<String, AccessToken> byName = new TreeMap<>();

    public AccessTokens(ServerSettings settings) {
        settings.token().ifPresent(secret -> add(AccessToken.admin(UNNAMED, sendable("sluice.token", secret))));
        new TreeMap<>(settings.tokens()).forEach((name, token) -> add(read(name, token)));
    }

    /** With none, every caller is {@link AccessToken#ANYONE}. */
    public boolean isEmpty() {
        return byName.isEmpty();
    }

    public Optional<AccessToken> named(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** How long a comparison takes depends on the length of what was sent, and not on how much of it is right. */
    public Optional<AccessToken> withSecret(byte[] sent) {
        return byName.values().stream()
                .filter(token -> MessageDigest.isEqual(sent, token.secret().getBytes(UTF_8)))
                .findFirst();
    }

    private void add(AccessToken token) {
        withSecret(token.secret().getBytes(UTF_8)).ifPresent(other -> {
            throw new ConfigurationException(
                    "the tokens %s and %s have the same secret; give each its own".formatted(other, token));
        });
        if (byName.put(token.name(), token) != null) {
            throw new ConfigurationException(
                    "sluice.tokens." + UNNAMED + " has the name that sluice.token goes by; choose another");
        }
    }

    private static AccessToken read(String name, ServerSettings.NamedToken token) {
        String setting = "sluice.tokens." + name;
        checkName(setting, name);
        String secret = token.secret().orElseThrow(() -> new ConfigurationException(setting + ".secret is required"));
        Set<Scope> scopes = token.scopes().orElseThrow(() -> noScope(setting, "is required")).stream()
                .map(word -> scope(setting, word.strip()))
                .collect(toUnmodifiableSet());
        Set<String> queues =
                token.queues().map(names -> queues(setting + ".queues", names)).orElse(null);
        return new AccessToken(name, sendable(setting + ".secret", secret), scopes, queues);
    }

    private static Scope scope(String setting, String word) {
        return Arrays.stream(Scope.values())
                .filter(scope -> scope.name().equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(() -> noScope(setting, "has the unknown scope \"" + word + "\""));
    }

    private static ConfigurationException noScope(String setting, String mistake) {
        return new ConfigurationException(
                setting + ".scopes " + mistake + "; the scopes are read, submit, work, operate and admin");
    }

    private static Set<String> queues(String setting, List<String> names) {
        names.forEach(name -> checkName(setting, name.strip()));
        return names.stream().map(String::strip).collect(toUnmodifiableSet());
    }

    private static void checkName(String setting, String name) {
        if (!Names.isName(name)) {
            throw new ConfigurationException(setting + " has \"" + name + "\" for a name, which must be 1 to 64"
                    + " letters, digits, dots, hyphens or underscores");
        }
    }

    private static String sendable(String setting, String secret) {
        if (!secret.matches("\\S(.*\\S)?")) {
            throw new ConfigurationException(
                    setting + " has a line break, or a space at one end, which no header can carry; remove it");
        }
        return secret;
    }
}
