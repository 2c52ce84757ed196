package dev.sluice.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.access.AccessToken;
import dev.sluice.access.AccessTokens;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * AWS's Signature Version 4, as the {@code Authorization} header carries it.
 *
 * @param scope the date, the region, the service and a terminator
 */
record Signature(String accessKey, List<String> scope, List<String> headers, String value) {
    private static final String ALGORITHM = "AWS4-HMAC-SHA256";
    private static final Pattern HEADER = Pattern.compile(ALGORITHM
            + " +Credential=([^/]*)/(\\d{8}/[^/,]+/[^/,]+/aws4_request), *SignedHeaders=([^, ]+), *Signature=(\\w+)");
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final Duration SKEW = Duration.ofMinutes(15);

    static Optional<Signature> of(HttpServerRequest request) {
        Matcher parts = HEADER.matcher(requireNonNullElse(request.getHeader(HttpHeaders.AUTHORIZATION), ""));
        return parts.matches()
                ? Optional.of(new Signature(
                        parts.group(1),
                        List.of(parts.group(2).split("/", -1)),
                        List.of(parts.group(3).split(";", -1)),
                        parts.group(4)))
                : Optional.empty();
    }

    /** The token that signed a request. The caller signed its path with the prefix, which has been taken off since. */
    static AccessToken signer(HttpServerRequest request, byte[] body, String prefix, AccessTokens tokens) {
        if (request.getHeader(HttpHeaders.AUTHORIZATION) == null) {
            throw Code.MISSING_AUTHENTICATION_TOKEN.error(
                    "Sign the request, with a token's name as the access key and the token as the secret.");
        }
        Signature signature = of(request)
                .filter(parsed -> parsed.headers.containsAll(List.of("host", "x-amz-target")))
                .orElseThrow(() -> Code.INCOMPLETE_SIGNATURE.error(
                        "Authorization must hold a Signature Version 4 that covers Host and X-Amz-Target."));
        AccessToken token = tokens.named(signature.accessKey)
                .orElseThrow(() -> Code.INVALID_CLIENT_TOKEN_ID.error(
                        "The access key must be the name of a token, or sluice for sluice.token."));
        String time = signature.freshTime(request);
        String path = prefix + request.path();
        String payload = Digests.sha256(body);
        if (!signature.covers(request, path, time, payload, token)
                && !(path.equals(prefix + "/") && signature.covers(request, prefix, time, payload, token))) {
            throw Code.SIGNATURE_DOES_NOT_MATCH.error("The request signature we calculated does not match the signature"
                    + " you provided. Check the secret, and that no proxy changes Host.");
        }
        return token;
    }

    String region() {
        return scope.get(1);
    }

    private String freshTime(HttpServerRequest request) {
        String time = requireNonNullElse(request.getHeader("X-Amz-Date"), "");
        Instant signed;
        try {
            signed = TIME.parse(time, Instant::from);
        } catch (DateTimeParseException malformed) {
            throw Code.INCOMPLETE_SIGNATURE.error("X-Amz-Date must be a time such as 20300101T120000Z.");
        }
        Instant now = Instant.now();
        if (Duration.between(signed, now).abs().compareTo(SKEW) > 0) {
            throw Code.SIGNATURE_DOES_NOT_MATCH.error(
                    "Signature expired: " + time + " is more than 15 minutes from " + TIME.format(now) + ".");
        }
        if (!time.startsWith(scope.get(0)) || !scope.get(2).equals("sqs")) {
            throw Code.SIGNATURE_DOES_NOT_MATCH.error(
                    "The credential must be scoped to the day of X-Amz-Date and to the service sqs.");
        }
        return time;
    }

    private boolean covers(HttpServerRequest request, String path, String time, String payload, AccessToken token) {
        StringBuilder lines = new StringBuilder();
        headers.forEach(name ->
                lines.append(name).append(':').append(header(request, name)).append('\n'));
        String canonical = String.join(
                "\n",
                request.method().name(),
                path,
                requireNonNullElse(request.query(), ""),
                lines,
                String.join(";", headers),
                payload);
        byte[] key = ("AWS4" + token.secret()).getBytes(UTF_8);
        for (String part : scope) {
            key = Digests.hmac(key, part);
        }
        String signed =
                String.join("\n", ALGORITHM, time, String.join("/", scope), Digests.sha256(canonical.getBytes(UTF_8)));
        String expected = HexFormat.of().formatHex(Digests.hmac(key, signed));
        return MessageDigest.isEqual(expected.getBytes(UTF_8), value.getBytes(UTF_8));
    }

    private static String header(HttpServerRequest request, String name) {
        List<String> values = request.headers().getAll(name);
        // HTTP/2 has an authority in place of Host.
        return values.isEmpty() && name.equals("host")
                ? String.valueOf(request.authority())
                : values.stream()
                        .map(text -> text.strip().replaceAll(" +", " "))
                        .collect(Collectors.joining(","));
    }
}
