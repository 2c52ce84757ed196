package dev.sluice.outbound;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.charset.Charset;
import java.util.HexFormat;

/** Percent-encoding as browsers do it: escapes that are there already stay, and so does a stray percent sign. */
final class PercentEncoding {
    static final String IN_PATH = " \"<>^`{|}";
    static final String IN_QUERY = " \"<>'";

    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private PercentEncoding() {}

    /** Encodes the {@code unsafe} characters, and all that is not printable ASCII. Drops tabs and line breaks. */
    static String encode(String text, Charset charset, String unsafe) {
        StringBuilder encoded = new StringBuilder(text.length());
        for (byte next : text.getBytes(charset)) {
            if (next >= ' ' && next <= '~' && unsafe.indexOf(next) < 0) {
                encoded.append((char) next);
            } else if (next != '\t' && next != '\r' && next != '\n') {
                HEX.toHexDigits(encoded.append('%'), next);
            }
        }
        return encoded.toString();
    }

    static byte[] decode(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        ByteArrayOutputStream decoded = new ByteArrayOutputStream(bytes.length);
        for (int i = 0; i < bytes.length; i++) {
            if (bytes[i] == '%'
                    && i + 2 < bytes.length
                    && HexFormat.isHexDigit(bytes[i + 1])
                    && HexFormat.isHexDigit(bytes[i + 2])) {
                decoded.write(HexFormat.fromHexDigit(bytes[i + 1]) << 4 | HexFormat.fromHexDigit(bytes[i + 2]));
                i += 2;
            } else {
                decoded.write(bytes[i]);
            }
        }
        return decoded.toByteArray();
    }
}
