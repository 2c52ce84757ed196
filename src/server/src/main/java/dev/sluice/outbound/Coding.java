package dev.sluice.outbound;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.brotli.dec.BrotliInputStream;

/** A way in which a server compresses a body. Sluice asks for none, but some servers do not wait to be asked. */
enum Coding {
    GZIP,
    DEFLATE,
    BROTLI,
    /** Known to be compression, and not readable here. */
    OTHER;

    /** As curl's limit. */
    private static final int MOST = 5;

    private static final int BUFFER_BYTES = 8192;

    /** The codings that two headers name, the last first. Other words, such as a misplaced charset, change nothing. */
    static List<Coding> of(List<String> content, List<String> transfer) {
        if (content.isEmpty() && transfer.isEmpty()) {
            return List.of();
        }
        List<Coding> codings = new ArrayList<>();
        Stream.concat(content.stream(), transfer.stream()).forEach(name -> {
            switch (name) {
                case "gzip", "x-gzip" -> codings.add(0, GZIP);
                case "deflate" -> codings.add(0, DEFLATE);
                case "br" -> codings.add(0, BROTLI);
                case "zstd", "compress", "x-compress" -> codings.add(0, OTHER);
                default -> {}
            }
        });
        return codings.size() > MOST ? List.of(OTHER) : codings;
    }

    InputStream decode(InputStream in) throws IOException {
        return switch (this) {
            case GZIP -> new GZIPInputStream(in, BUFFER_BYTES);
            case DEFLATE -> inflating(new BufferedInputStream(in));
            case BROTLI -> new BrotliInputStream(in);
            case OTHER -> throw new IOException("only gzip, deflate and br can be read");
        };
    }

    /** HTTP's deflate has zlib's header, which some servers leave out. */
    private static InputStream inflating(BufferedInputStream in) throws IOException {
        in.mark(2);
        int header = in.read() << 8 | in.read();
        in.reset();
        boolean zlib = (header & 0x8F00) == 0x0800 && header % 31 == 0;
        return new InflaterInputStream(in, new Inflater(!zlib), BUFFER_BYTES) {
            @Override
            public void close() {
                inf.end();
            }
        };
    }
}
