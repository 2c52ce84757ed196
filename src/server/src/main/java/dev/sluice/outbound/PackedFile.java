package dev.sluice.outbound;

import dev.sluice.job.JobFailure;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.Objects;

/** Inflates a downloaded file in place: the plain bytes are written after the packed ones, and then moved to the start. */
final class PackedFile {
    private static final short GZIP_MAGIC = 0x1F8B;
    private static final int BLOCK_BYTES = 64 * 1024;

    private final FileChannel file;
    private final long maxBytes;

    PackedFile(FileChannel file, long maxBytes) {
        this.file = file;
        this.maxBytes = maxBytes;
    }

    /** Undoes the response's codings, and then the gzip of a file such as {@code sales.csv.gz}. Gives the new size. */
    long unpack(List<Coding> codings) {
        try {
            for (Coding coding : codings) {
                undo(coding);
            }
            ByteBuffer start = ByteBuffer.allocate(2);
            if (file.read(start, 0) == 2 && start.getShort(0) == GZIP_MAGIC) {
                undo(Coding.GZIP);
            }
            return file.size();
        } catch (IOException failure) {
            throw FileSink.notSaved(failure);
        } catch (UncheckedIOException failure) {
            throw FileSink.notSaved(Objects.requireNonNull(failure.getCause()));
        }
    }

    private void undo(Coding coding) throws IOException {
        long packed = file.size();
        if (packed == 0) {
            return;
        }
        long plain;
        try (InputStream in = coding.decode(new Part(0, packed))) {
            plain = copy(in, packed);
        } catch (IOException damaged) {
            throw JobFailure.permanent("the file is compressed, and cannot be inflated: "
                    + Objects.requireNonNullElse(damaged.getMessage(), "it is cut short"));
        }
        copy(new Part(packed, packed + plain), 0);
        file.truncate(plain);
    }

    private long copy(InputStream in, long to) throws IOException {
        byte[] block = new byte[BLOCK_BYTES];
        long copied = 0;
        for (int length; (length = in.readNBytes(block, 0, BLOCK_BYTES)) > 0; copied += length) {
            if (copied + length > maxBytes) {
                throw JobFailure.permanent("inflated, the file is larger than the limit of " + maxBytes + " bytes");
            }
            write(ByteBuffer.wrap(block, 0, length), to + copied);
        }
        return copied;
    }

    // The disk's faults travel unchecked, so that they are not taken for damage to the data.
    private void write(ByteBuffer block, long at) {
        try {
            while (block.hasRemaining()) {
                file.write(block, at + block.position());
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** The bytes between two positions of the file. */
    private final class Part extends InputStream {
        private final long end;
        private long position;

        Part(long start, long end) {
            this.position = start;
            this.end = end;
        }

        @Override
        public int read() {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] block, int offset, int length) {
            if (position == end) {
                return -1;
            }
            try {
                int count = file.read(ByteBuffer.wrap(block, offset, Math.min(length, available())), position);
                position += count;
                return count;
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }

        /** By this the JDK decides whether another gzip member follows. */
        @Override
        public int available() {
            return (int) Math.min(end - position, Integer.MAX_VALUE);
        }
    }
}
