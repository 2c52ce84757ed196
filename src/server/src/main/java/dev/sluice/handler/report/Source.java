package dev.sluice.handler.report;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.function.LongConsumer;

/** The bytes of one CSV, which can be read more than once. The stream needs no closing. */
@FunctionalInterface
interface Source {

    /** Starts again at the first byte. */
    InputStream open() throws IOException;

    static Source of(byte[] bytes) {
        return () -> new ByteArrayInputStream(bytes);
    }

    static Source of(FileChannel file) {
        return () -> new BufferedInputStream(Channels.newInputStream(file.position(0)), 64 * 1024);
    }

    /** Tells {@code watcher} the position after each block. It may throw to end the reading. */
    default Source watched(LongConsumer watcher) {
        return () -> new FilterInputStream(open()) {
            private long position;

            @Override
            public int read(byte[] block, int offset, int length) throws IOException {
                int count = in.read(block, offset, length);
                position += Math.max(count, 0);
                watcher.accept(position);
                return count;
            }

            @Override
            public void close() {
                // A reader that is done must leave the file open for the next one.
            }
        };
    }
}
