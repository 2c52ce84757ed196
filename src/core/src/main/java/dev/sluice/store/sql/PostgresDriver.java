package dev.sluice.store.sql;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.jdbc.SslMode;

/**
 * Checks the server's certificate as libpq does: in every mode, once there is a file of authorities. The driver by
 * itself reads that file only for {@code verify-ca} and {@code verify-full}.
 */
public final class PostgresDriver extends Driver {
    /** The server has no TLS, the handshake failed, or {@code pg_hba.conf} wants the other kind of connection. */
    private static final Set<String> WORTH_THE_OTHER_WAY = Set.of("08004", "08006", "28000");

    @Override
    public @Nullable Connection connect(String url, @Nullable Properties given) throws SQLException {
        Properties all = parseURL(url, given);
        if (all == null) {
            return super.connect(url, given);
        }
        // Of two parameters with one name, the later counts.
        String withMode = url + (url.contains("?") ? "&" : "?") + "sslmode=";
        String authorities = all.getProperty("sslrootcert", System.getProperty("user.home") + "/.postgresql/root.crt");
        if (authorities.equals("system")) {
            // Anyone can get a certificate from these, so it proves nothing without its name.
            return super.connect(withMode + "verify-full&sslfactory=org.postgresql.ssl.DefaultJavaSSLFactory", given);
        }
        if (authorities.isEmpty() || !Files.exists(Path.of(authorities))) {
            return super.connect(url, given);
        }
        return switch (SslMode.of(all)) {
            case ALLOW -> either(withMode + "disable", withMode + "verify-ca", given);
            case PREFER -> either(withMode + "verify-ca", withMode + "disable", given);
            case REQUIRE -> super.connect(withMode + "verify-ca", given);
            case DISABLE, VERIFY_CA, VERIFY_FULL -> super.connect(url, given);
        };
    }

    private @Nullable Connection either(String first, String second, @Nullable Properties given) throws SQLException {
        try {
            return super.connect(first, given);
        } catch (SQLException refused) {
            if (!WORTH_THE_OTHER_WAY.contains(String.valueOf(refused.getSQLState()))) {
                throw refused;
            }
            try {
                return super.connect(second, given);
            } catch (SQLException again) {
                throw new SQLException(
                        refused.getMessage() + "; then " + again.getMessage(), again.getSQLState(), again);
            }
        }
    }
}
