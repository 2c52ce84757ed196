package dev.sluice.outbound;

import dev.sluice.job.JobFailure;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Writes one response's body to a file. The response is paused during each write, so a slow disk slows the sender. */
final class FileSink {
    private static final int WRITE_BYTES = 512 * 1024;
    private static final int WRITE_CHUNKS = 256;

    private final Vertx vertx;
    private final Response response;
    private final FileChannel file;
    private final long maxBytes;
    private final Promise<Void> written = Promise.promise();

    // Confined to the call's event loop.
    private final List<ByteBuffer> pending = new ArrayList<>();
    private long flushedBytes;
    private long bytes;

    FileSink(Vertx vertx, Response response, FileChannel file, long maxBytes) {
        this.vertx = vertx;
        this.response = response;
        this.file = file;
        this.maxBytes = maxBytes;
    }

    Future<Void> fill() {
        checkHead();
        response.stream(this::add)
                .compose(ended -> flush())
                .onComplete(flushed -> written.tryComplete(), written::tryFail);
        return written.future();
    }

    private void checkHead() {
        JobFailure failure = Failures.ofStatus(response);
        if (failure != null) {
            throw failure;
        }
        if (response.length() > maxBytes) {
            throw tooLarge();
        }
    }

    private void add(byte[] chunk) {
        bytes += chunk.length;
        if (bytes > maxBytes) {
            written.tryFail(tooLarge());
            return;
        }
        pending.add(ByteBuffer.wrap(chunk));
        if (bytes - flushedBytes >= WRITE_BYTES || pending.size() >= WRITE_CHUNKS) {
            response.pauseUntil(flush().onFailure(written::tryFail));
        }
    }

    private Future<Integer> flush() {
        List<ByteBuffer> full = List.copyOf(pending);
        pending.clear();
        flushedBytes = bytes;
        return vertx.executeBlocking(() -> write(full), false);
    }

    private int write(List<ByteBuffer> chunks) {
        try {
            for (ByteBuffer chunk : chunks) {
                while (chunk.hasRemaining()) {
                    file.write(chunk);
                }
            }
            return chunks.size();
        } catch (IOException failure) {
            throw notSaved(failure);
        }
    }

    static JobFailure notSaved(IOException failure) {
        return JobFailure.retryable("the download could not be saved: "
                + Objects.requireNonNullElse(failure.getMessage(), "its file is closed"));
    }

    private JobFailure tooLarge() {
        return JobFailure.permanent("the file is larger than the limit of " + maxBytes + " bytes");
    }
}
