package dev.sluice.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** {@code sluice.postgres.url}: a JDBC URL, or a URI of libpq's as hosting services hand it out. */
public final class PostgresUrl {
    public static final String FORM = "a URL such as postgres://user:password@db:5432/sluice, with any / ? or % in"
            + " the password percent-encoded; or a JDBC URL such as jdbc:postgresql://db:5432/sluice";

    private static final String JDBC = "jdbc:postgresql:";
    private static final String HOST = "(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::\\d{1,5})?";
    private static final Pattern URI = Pattern.compile("postgres(?:ql)?://"
            + "(?:(?<user>[^:/?]*)(?::(?<password>[^/?]*))?@)?"
            + "(?<hosts>" + HOST + "(?:," + HOST + ")*)"
            + "(?:/(?<database>[^/?@]*))?(?:\\?(?<query>.*))?");

    /** The parameters that the driver knows by another name. It ignores those that it does not know. */
    private static final Map<String, String> RENAMED = Map.of(
            "connect_timeout", "connectTimeout", "channel_binding", "channelBinding", "gssencmode", "gssEncMode");

    private PostgresUrl() {}

    /** The URL for the driver; empty if the text has neither form. Of several hosts it asks for the primary. */
    public static Optional<String> toJdbc(String url) {
        String text = url.strip();
        return (text.startsWith(JDBC) ? Optional.of(text) : fromUri(text))
                .map(jdbc -> describe(jdbc).contains(",") && !jdbc.contains("targetServerType=")
                        ? jdbc + (jdbc.contains("?") ? "&" : "?") + "targetServerType=primary"
                        : jdbc);
    }

    /** The hosts and the database of a JDBC URL, without the parts that can hold a password. */
    public static String describe(String jdbc) {
        return jdbc.replaceFirst("\\?.*", "").replaceFirst("^" + JDBC + "(//)?(.*@)?", "");
    }

    private static Optional<String> fromUri(String text) {
        Matcher uri = URI.matcher(text);
        if (!uri.matches()) {
            return Optional.empty();
        }
        try {
            String query = parameters(uri).entrySet().stream()
                    .filter(parameter -> !parameter.getValue().isEmpty())
                    .map(parameter -> parameter.getKey() + "=" + recoded(parameter.getValue()))
                    .collect(Collectors.joining("&"));
            return Optional.of(JDBC + "//" + uri.group("hosts") + "/" + recoded(part(uri, "database"))
                    + (query.isEmpty() ? "" : "?" + query));
        } catch (IllegalArgumentException strayPercent) {
            return Optional.empty();
        }
    }

    private static Map<String, String> parameters(Matcher uri) {
        Map<String, String> parameters = new LinkedHashMap<>();
        parameters.put("user", part(uri, "user"));
        parameters.put("password", part(uri, "password"));
        for (String parameter : part(uri, "query").split("&", -1)) {
            String[] pair = parameter.split("=", 2);
            parameters.put(RENAMED.getOrDefault(pair[0], pair[0]), pair.length == 2 ? pair[1] : "");
        }
        return parameters;
    }

    private static String part(Matcher uri, String name) {
        return requireNonNullElse(uri.group(name), "");
    }

    /** A plus is itself to libpq, and a space to the driver. */
    private static String recoded(String part) {
        return URLEncoder.encode(URLDecoder.decode(part.replace("+", "%2B"), UTF_8), UTF_8);
    }
}
