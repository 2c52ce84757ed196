package dev.sluice.outbound;

import dev.sluice.job.JobFailure;
import dev.sluice.job.Masks;
import io.vertx.core.Future;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Makes a {@link HttpPage} of one response: counts and hashes all of its body, and holds only the start. */
final class PageReader implements ResponseReader<Pages.Outcome> {
    private final String url;
    private final long started = System.nanoTime();

    // Confined to the call's event loop.
    private final Map<String, String> headers = new LinkedHashMap<>();
    private final KeptBody kept;
    private final MessageDigest digest = sha256();
    private List<Coding> codings = List.of();
    private @Nullable Integer status;
    private long bytes;

    PageReader(String url, KeepLimit keep) {
        this.url = url;
        this.kept = new KeptBody(keep);
    }

    @Override
    public Future<Pages.Outcome> read(Response response) {
        status = response.status();
        codings = response.codings();
        response.headers().forEach(this::addHeader);
        return response.stream(this::addChunk)
                .map(ended -> outcome(HexFormat.of().formatHex(digest.digest()), Failures.ofStatus(response)));
    }

    /** The page as far as it came. */
    Pages.Outcome brokenBy(JobFailure failure) {
        if (status != null) {
            kept.breakOff();
        }
        return outcome(null, failure);
    }

    private void addHeader(String name, String value) {
        if (name.equals("set-cookie")) {
            headers.put(name, Masks.MASK);
        } else {
            headers.merge(name, Masks.urls(value), (earlier, later) -> earlier + ", " + later);
        }
    }

    private void addChunk(byte[] data) {
        digest.update(data);
        kept.add(data, data.length);
        bytes += data.length;
    }

    private Pages.Outcome outcome(@Nullable String sha256, @Nullable JobFailure failure) {
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - started);
        KeptBody body = kept;
        for (Coding coding : codings) {
            body = bytes == 0 ? body : body.decoded(coding);
        }
        String text = body.text(headers.get("content-type"));
        String error = failure == null ? null : failure.getMessage();
        HttpPage page =
                new HttpPage(Masks.url(url), status, headers, bytes, sha256, millis, text, body.isTruncated(), error);
        return new Pages.Outcome(page, failure);
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
