package dev.sluice.outbound;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.ws.rs.core.MediaType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import org.jspecify.annotations.Nullable;

/** The start of a response's body, and its text. Confined to one event loop. */
final class KeptBody {
    private final KeepLimit keep;
    private final ByteArrayOutputStream kept = new ByteArrayOutputStream();
    private boolean truncated;

    KeptBody(KeepLimit keep) {
        this.keep = keep;
    }

    void add(byte[] data, int length) {
        int granted = keep.grant(kept.size(), length);
        kept.write(data, 0, granted);
        truncated |= granted < length;
    }

    /** Notes that the rest of the body never came. */
    void breakOff() {
        truncated = true;
    }

    boolean isTruncated() {
        return truncated;
    }

    /** Only what is kept is inflated: a little gzip can stand for gigabytes, which would hold up the event loop. */
    KeptBody decoded(Coding coding) {
        KeptBody plain = new KeptBody(keep);
        byte[] block = new byte[4096];
        try (InputStream in = coding.decode(new ByteArrayInputStream(kept.toByteArray()))) {
            for (int length = in.read(block); length > 0 && !plain.truncated; length = in.read(block)) {
                plain.add(block, length);
            }
        } catch (IOException endOfWhatWasKept) {
            plain.breakOff();
        }
        return plain;
    }

    /** Leaves out a last character of which only some bytes were kept. */
    String text(@Nullable String contentType) {
        Charset charset = charset(contentType);
        if (!truncated) {
            return kept.toString(charset);
        }
        CharsetDecoder decoder = charset.newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE);
        CharBuffer text = CharBuffer.allocate((int) (kept.size() * decoder.maxCharsPerByte()));
        decoder.decode(ByteBuffer.wrap(kept.toByteArray()), text, false);
        return text.flip().toString();
    }

    /** The declared one, else UTF-8. */
    private static Charset charset(@Nullable String contentType) {
        if (contentType == null || !contentType.contains(";")) {
            return UTF_8;
        }
        try {
            return Charset.forName(
                    MediaType.valueOf(contentType).getParameters().getOrDefault("charset", "UTF-8"));
        } catch (IllegalArgumentException unknown) {
            return UTF_8;
        }
    }
}
