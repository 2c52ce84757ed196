package dev.sluice.outbound;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.job.Refusal;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An http or https URL, taken apart for a call by the rules of browsers. {@link URI} refuses much that they send.
 *
 * @param target the path and query, as they go on the wire
 * @param userInfo {@code user:password}, still percent-encoded
 */
public record Destination(
        boolean secure,
        Host host,
        int port,
        String target,
        @Nullable String userInfo) {

    /** A reference's scheme, the slashes after it, and the rest. */
    private static final Pattern REFERENCE = Pattern.compile("(?:([A-Za-z][A-Za-z0-9+.-]*+):)?([/\\\\]*+)(.*)");

    /** Reads the URL that a caller gave in {@code field}, or throws a {@link Refusal}. */
    public static Destination parse(String field, @Nullable String given) {
        String url = Unicode.whole(field, Refusal.required(field, given)).trim();
        boolean secure = url.regionMatches(true, 0, "https://", 0, 8);
        if (!secure && !url.regionMatches(true, 0, "http://", 0, 7)) {
            throw Refusal.invalid(field + " must start with http:// or https:// and a host");
        }
        int start = scheme(secure).length();
        int end = indexOfAny(url, "/\\?#", start);
        String authority = url.substring(start, end);
        if (indexOfAny(authority, " \t\n\u000b\f\r", 0) < authority.length()) {
            throw Refusal.invalid(field + " has a space or a line break before its path; percent-encode or remove it");
        }
        int at = authority.lastIndexOf('@');
        String server = authority.substring(at + 1);
        int colon = indexOfAny(server, ":", server.indexOf(']') + 1);
        return new Destination(
                secure,
                host(field, server.substring(0, colon), secure),
                colon + 1 < server.length() ? port(field, server.substring(colon + 1)) : defaultPort(secure),
                target(url.substring(end, indexOfAny(url, "#", end))),
                at <= 0 ? null : authority.substring(0, at));
    }

    /** Where a {@code Location} header, which may be relative, leads from here. Each of its chars is one byte. */
    Destination follow(String location) {
        return parse("the redirect's Location", resolve(PercentEncoding.encode(location, ISO_8859_1, "")));
    }

    /** {@code host:port}, with the port also where it is the scheme's own. */
    public String authority() {
        return host.name() + ":" + port;
    }

    String origin() {
        return scheme(secure) + authority();
    }

    /** The {@code Authorization} header that the URL's user and password stand for. */
    @Nullable
    String authorization() {
        if (userInfo == null) {
            return null;
        }
        byte[] pair = PercentEncoding.decode(userInfo.contains(":") ? userInfo : userInfo + ":");
        return "Basic " + Base64.getEncoder().encodeToString(pair);
    }

    /** Leaves out the user and password. */
    @Override
    public String toString() {
        return origin() + target;
    }

    private String resolve(String reference) {
        Matcher parts = REFERENCE.matcher(reference);
        if (!parts.matches()) {
            return reference;
        }
        String scheme = parts.group(1) == null ? scheme(secure) : parts.group(1).toLowerCase(Locale.ROOT) + "://";
        int slashes = parts.group(2).length();
        String rest = parts.group(3);
        String path = target.substring(0, indexOfAny(target, "?", 0));
        if (slashes >= 2 || !scheme.equals(scheme(secure))) {
            return scheme + rest;
        } else if (slashes == 1) {
            return origin() + "/" + rest;
        } else if (rest.isEmpty() || rest.startsWith("#")) {
            return toString();
        }
        return origin() + (rest.startsWith("?") ? path : path.substring(0, path.lastIndexOf('/') + 1)) + rest;
    }

    private static String scheme(boolean secure) {
        return secure ? "https://" : "http://";
    }

    private static int defaultPort(boolean secure) {
        return secure ? 443 : 80;
    }

    private static Host host(String field, String text, boolean secure) {
        Host host = Host.parse(text);
        if (host == null) {
            throw Refusal.invalid(field + " must have an IP address or a host name, which has at most "
                    + Host.NAME_CHARS + " characters, and 1 to " + Host.LABEL_CHARS + " between two dots");
        }
        if (secure && URI.create("https://" + host.name()).getHost() == null) {
            throw Refusal.invalid(field + " has a host that no certificate can name; use letters, digits, - and .");
        }
        return host;
    }

    private static int port(String field, String digits) {
        int port = 0;
        for (int i = 0; i < digits.length() && port <= 65_535; i++) {
            int digit = digits.charAt(i) - '0';
            port = digit < 0 || digit > 9 ? Integer.MAX_VALUE : port * 10 + digit;
        }
        if (port < 1 || port > 65_535) {
            throw Refusal.invalid(field + " must have a port from 1 to 65535, if any");
        }
        return port;
    }

    private static String target(String text) {
        int question = indexOfAny(text, "?", 0);
        String path =
                PercentEncoding.encode(text.substring(0, question).replace('\\', '/'), UTF_8, PercentEncoding.IN_PATH);
        return withoutDotSegments(path.isEmpty() ? "/" : path)
                + PercentEncoding.encode(text.substring(question), UTF_8, PercentEncoding.IN_QUERY);
    }

    private static String withoutDotSegments(String path) {
        if (!path.contains("/.") && !path.contains("/%2")) {
            return path;
        }
        Deque<String> kept = new ArrayDeque<>();
        boolean endsInDots = false;
        for (String segment : path.substring(1).split("/", -1)) {
            String dots = segment.replace("%2e", ".").replace("%2E", ".");
            endsInDots = dots.equals(".") || dots.equals("..");
            if (!endsInDots) {
                kept.addLast(segment);
            } else if (dots.equals("..")) {
                kept.pollLast();
            }
        }
        if (endsInDots) {
            kept.addLast("");
        }
        return "/" + String.join("/", kept);
    }

    /** The text's length if it has none of the characters. */
    private static int indexOfAny(String text, String characters, int from) {
        int index = from;
        while (index < text.length() && characters.indexOf(text.charAt(index)) < 0) {
            index++;
        }
        return index;
    }
}
