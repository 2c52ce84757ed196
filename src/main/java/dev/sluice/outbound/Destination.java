package dev.sluice.outbound;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.job.Refusal;
import io.netty.util.NetUtil;
import io.vertx.core.net.HostAndPort;
import java.net.IDN;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An http or https URL, taken apart for a call.
 *
 * @param host in lower-case ASCII; an IPv6 address keeps its brackets
 * @param address the host, if it is an IP address and not a name
 * @param target the path and query, as they go on the wire
 * @param userInfo {@code user:password}, still percent-encoded
 */
public record Destination(
        boolean secure,
        String host,
        int port,
        @Nullable InetAddress address,
        String target,
        @Nullable String userInfo) {

    private static final String UNSAFE = "\"<>\\^`{|}";

    /** Reads the URL that a caller gave in {@code field}, or throws a {@link Refusal}. */
    public static Destination parse(String field, @Nullable String url) {
        URI uri = uri(field, Refusal.required(field, url));
        boolean secure = "https".equalsIgnoreCase(uri.getScheme());
        String authority = uri.getRawAuthority();
        if (authority == null || !(secure || "http".equalsIgnoreCase(uri.getScheme()))) {
            throw Refusal.invalid(field + " must start with http:// or https:// and a host");
        }
        // The URI class gives no host for a name with an underscore, which container networks are full of.
        int at = authority.lastIndexOf('@');
        HostAndPort server = server(field, authority.substring(at + 1), secure ? 443 : 80);
        if (secure && uri.getHost() == null && !canBeCertified(server.host())) {
            throw Refusal.invalid(field + " has a host that no certificate can name; use letters, digits, - and .");
        }
        String path = uri.getRawPath().isEmpty() ? "/" : uri.getRawPath();
        return new Destination(
                secure,
                server.host(),
                server.port(),
                NetUtil.createInetAddressFromIpAddressString(server.host()),
                escape(uri.getRawQuery() == null ? path : path + "?" + uri.getRawQuery()),
                at < 0 ? null : authority.substring(0, at));
    }

    /** Where a {@code Location} header, which may be relative, leads from here. */
    Destination follow(String location) {
        String field = "the redirect's Location";
        String reference = escape(new String(location.getBytes(ISO_8859_1), UTF_8));
        URI here = URI.create(scheme() + authority() + target);
        // URI.resolve follows an older RFC, by which a bare query drops the last segment of the path.
        String resolvable = reference.startsWith("?") ? here.getRawPath() + reference : reference;
        return parse(field, here.resolve(uri(field, resolvable)).toString());
    }

    /** {@code host:port}, with the port also where it is the scheme's own. */
    public String authority() {
        return host + ":" + port;
    }

    String scheme() {
        return secure ? "https://" : "http://";
    }

    boolean hasOriginOf(Destination other) {
        return secure == other.secure && port == other.port && host.equals(other.host);
    }

    /** The {@code Authorization} header that the URL's user and password stand for. */
    @Nullable
    String authorization() {
        if (userInfo == null) {
            return null;
        }
        String pair = URLDecoder.decode(userInfo.replace("+", "%2B"), UTF_8) + (userInfo.contains(":") ? "" : ":");
        return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
    }

    /** Leaves out the password. */
    @Override
    public String toString() {
        return scheme() + authority() + target;
    }

    private static URI uri(String field, String url) {
        try {
            return new URI(url);
        } catch (URISyntaxException mistake) {
            throw Refusal.invalid(field + " is not a valid URL at character " + (mistake.getIndex() + 1) + " ("
                    + mistake.getReason() + "); write it as http://host/path, and percent-encode spaces and the like");
        }
    }

    private static HostAndPort server(String field, String text, int defaultPort) {
        try {
            String ascii = text.chars().allMatch(c -> c < 0x80) ? text : toAscii(text);
            HostAndPort server = HostAndPort.parseAuthority(ascii.toLowerCase(Locale.ROOT), defaultPort);
            if (server != null && isHost(server.host()) && server.port() > 0) {
                return server;
            }
        } catch (IllegalArgumentException notAName) {
            // Refused below, like any other bad host.
        }
        throw Refusal.invalid(field + " must have a host name or an IP address, and a port from 1 to 65535 if any");
    }

    /** A URL's syntax permits punctuation in a host that no name has. */
    private static boolean isHost(String host) {
        return host.startsWith("[")
                ? NetUtil.isValidIpV6Address(host)
                : !host.isEmpty() && host.chars().allMatch(c -> Character.isLetterOrDigit(c) || ".-_".indexOf(c) >= 0);
    }

    private static boolean canBeCertified(String host) {
        return URI.create("https://" + host).getHost() != null;
    }

    private static String toAscii(String hostAndPort) {
        int colon = hostAndPort.indexOf(':');
        int end = colon < 0 ? hostAndPort.length() : colon;
        return IDN.toASCII(hostAndPort.substring(0, end)) + hostAndPort.substring(end);
    }

    /** Percent-encodes what may not stand in a request line, and leaves existing escapes alone. */
    private static String escape(String text) {
        StringBuilder escaped = new StringBuilder(text.length());
        for (byte next : text.getBytes(UTF_8)) {
            if (next > ' ' && UNSAFE.indexOf(next) < 0) {
                escaped.append((char) next);
            } else {
                HexFormat.of().withUpperCase().toHexDigits(escaped.append('%'), next);
            }
        }
        return escaped.toString();
    }
}
