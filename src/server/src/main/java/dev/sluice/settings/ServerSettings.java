package dev.sluice.settings;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The {@code sluice.*} settings of the server alone. {@code docs/settings.md} explains each. */
@ConfigMapping(prefix = "sluice")
public interface ServerSettings {

    Optional<Path> config();

    Optional<String> token();

    Map<String, NamedToken> tokens();

    @WithDefault("false")
    boolean insecure();

    Optional<List<String>> signingSecrets();

    @WithDefault("/")
    String basePath();

    Outbound outbound();

    Map<String, List<String>> commands();

    Sqs sqs();

    /** The secret and the scopes are required, which {@code AccessTokens} says in better words than the mapping. */
    interface NamedToken {
        Optional<String> secret();

        Optional<List<String>> scopes();

        Optional<List<String>> queues();
    }

    interface Outbound {
        Optional<List<String>> deny();

        Optional<List<String>> allow();

        /** PEM files of certificates to trust beside the JDK's. */
        Optional<List<Path>> trustedCertificates();

        Optional<String> proxy();
    }

    interface Sqs {
        Optional<String> account();
    }
}
