package dev.sluice.outbound;

import io.quarkus.runtime.configuration.ConfigurationException;
import io.vertx.core.net.TrustOptions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** The authorities that HTTPS calls trust: the JDK's, and the operator's beside them. */
final class TrustedCertificates {
    static final String SETTING = "sluice.outbound.trusted-certificates";

    private TrustedCertificates() {}

    static TrustOptions including(List<Path> pemFiles) {
        try {
            var builtIn = (X509TrustManager) trusting(null).getTrustManagers()[0];
            List<Certificate> certificates = new ArrayList<>(List.of(builtIn.getAcceptedIssuers()));
            pemFiles.forEach(file -> certificates.addAll(read(file)));
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (Certificate certificate : certificates) {
                store.setCertificateEntry("authority-" + store.size(), certificate);
            }
            return TrustOptions.wrap(trusting(store));
        } catch (GeneralSecurityException | IOException failure) {
            throw new ConfigurationException(SETTING + " could not be applied: " + failure.getMessage());
        }
    }

    private static TrustManagerFactory trusting(@Nullable KeyStore store) throws GeneralSecurityException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return factory;
    }

    private static Collection<? extends Certificate> read(Path file) {
        try (InputStream pem = Files.newInputStream(file)) {
            var certificates = CertificateFactory.getInstance("X.509").generateCertificates(pem);
            if (certificates.isEmpty()) {
                throw wrong(file, "holds no PEM certificate");
            }
            return certificates;
        } catch (CertificateException malformed) {
            throw wrong(file, "is not a file of PEM certificates");
        } catch (IOException unreadable) {
            throw wrong(file, "is missing or cannot be read");
        }
    }

    private static ConfigurationException wrong(Path file, String problem) {
        return new ConfigurationException(SETTING + " names " + file + ", which " + problem);
    }
}
