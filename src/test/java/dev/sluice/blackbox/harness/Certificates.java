package dev.sluice.blackbox.harness;

import dev.sluice.testkit.Host;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.PfxOptions;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** An authority of the test's own, and HTTPS targets with certificates that it has or has not signed. */
public final class Certificates {
    private static final String PASSWORD = "changeit";

    private final Path keys;
    private final Path authority;

    public Certificates(Path folder) {
        keys = folder.resolve("keys.p12");
        authority = folder.resolve("authority.pem");
        newKey("authority", "-ext", "bc:c");
        keytool(List.of("-exportcert", "-rfc", "-alias", "authority", "-file", authority.toString()));
    }

    /** The authority's certificate, as a PEM file. */
    public Path authority() {
        return authority;
    }

    /** Takes the names as keytool does, such as {@code dns:localhost,ip:127.0.0.1} */
    public void sign(String alias, String names) {
        newKey(alias, "-signer", "authority", "-ext", "san=" + names);
    }

    public void selfSign(String alias, String names) {
        newKey(alias, "-ext", "san=" + names);
    }

    /** A certificate and its private key. */
    public String pem(String alias) {
        return Host.unchecked(() -> {
            KeyStore store = KeyStore.getInstance(keys.toFile(), PASSWORD.toCharArray());
            return pem("CERTIFICATE", store.getCertificate(alias).getEncoded())
                    + pem(
                            "PRIVATE KEY",
                            store.getKey(alias, PASSWORD.toCharArray()).getEncoded());
        });
    }

    private static String pem(String kind, byte[] bytes) {
        return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                .formatted(kind, Base64.getMimeEncoder().encodeToString(bytes));
    }

    public Target server(String alias, String address) {
        var key =
                new PfxOptions().setPath(keys.toString()).setPassword(PASSWORD).setAlias(alias);
        return new Target(new HttpServerOptions().setHost(address).setSsl(true).setKeyCertOptions(key));
    }

    private void newKey(String alias, String... options) {
        var arguments =
                new ArrayList<>(List.of("-genkeypair", "-keyalg", "EC", "-alias", alias, "-dname", "CN=" + alias));
        arguments.addAll(List.of(options));
        keytool(arguments);
    }

    private void keytool(List<String> arguments) {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
        command.addAll(arguments);
        command.addAll(List.of("-keystore", keys.toString(), "-storepass", PASSWORD));
        Host.run(command);
    }
}
