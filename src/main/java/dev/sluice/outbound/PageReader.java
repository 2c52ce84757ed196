package dev.sluice.outbound;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.job.JobFailure;
import dev.sluice.job.Masks;
import io.vertx.core.Future;
import jakarta.ws.rs.core.MediaType;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Makes a {@link Page} of one response: counts and hashes all of its body, and holds only the start. */
final class PageReader implements ResponseReader<Pages.Outcome> {
    private final String url;
    private final Keep keep;
    private final long started = System.nanoTime();

    // Confined to the call's event loop.
    private final Map<String, String> headers = new LinkedHashMap<>();
    private final ByteArrayOutputStream kept = new ByteArrayOutputStream();
    private final MessageDigest digest = sha256();
    private @Nullable Integer status;
    private long bytes;

    PageReader(String url, Keep keep) {
        this.url = url;
        this.keep = keep;
    }

    @Override
    public Future<Pages.Outcome> read(Response response) {
        status = response.status();
        response.headers().forEach(this::addHeader);
        return response.stream(this::addChunk)
                .map(ended -> outcome(HexFormat.of().formatHex(digest.digest()), Failures.ofStatus(response)));
    }

    /** The page as far as it came. */
    Pages.Outcome brokenBy(JobFailure failure) {
        return outcome(null, failure);
    }

    private void addHeader(String name, String value) {
        String key = name.toLowerCase(Locale.ROOT);
        if (key.equals("set-cookie")) {
            headers.put(key, Masks.MASK);
        } else {
            headers.merge(key, Masks.urls(value), (earlier, later) -> earlier + ", " + later);
        }
    }

    private void addChunk(byte[] data) {
        digest.update(data);
        kept.write(data, 0, keep.grant(kept.size(), data.length));
        bytes += data.length;
    }

    private Pages.Outcome outcome(@Nullable String sha256, @Nullable JobFailure failure) {
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - started);
        boolean truncated = bytes > kept.size() || (status != null && sha256 == null);
        String error = failure == null ? null : failure.getMessage();
        String body = truncated ? wholeCharacters() : kept.toString(charset());
        return new Pages.Outcome(
                new Page(Masks.urls(url), status, headers, bytes, sha256, millis, body, truncated, error), failure);
    }

    /** Leaves out a last character of which only some bytes were kept. */
    private String wholeCharacters() {
        CharsetDecoder decoder = charset()
                .newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE);
        CharBuffer text = CharBuffer.allocate((int) (kept.size() * decoder.maxCharsPerByte()));
        decoder.decode(ByteBuffer.wrap(kept.toByteArray()), text, false);
        return text.flip().toString();
    }

    /** The declared one, else UTF-8. */
    private Charset charset() {
        String type = headers.get("content-type");
        if (type == null || !type.contains(";")) {
            return UTF_8;
        }
        try {
            return Charset.forName(MediaType.valueOf(type).getParameters().getOrDefault("charset", "UTF-8"));
        } catch (IllegalArgumentException unknown) {
            return UTF_8;
        }
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
