package dev.sluice.outbound;

import dev.sluice.job.JobContext;
import dev.sluice.job.JobFailure;
import dev.sluice.job.Refusal;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/** Downloads into files, through the destination guard, holding no thread while it waits for the network. */
@Singleton
public class Downloads {
    private final Vertx vertx;
    private final DestinationGuard guard;
    private final Redirects redirects;

    Downloads(Vertx vertx, DestinationGuard guard, Redirects redirects) {
        this.vertx = vertx;
        this.guard = guard;
        this.redirects = redirects;
    }

    /** For a handler's check at submit: throws a {@link Refusal} that names {@code field} if the URL cannot be called. */
    public void check(String field, @Nullable String url) {
        guard.check(field, url);
    }

    /**
     * GETs the URL, following redirects, and writes the body at the channel's position. Gives the number of bytes, on an
     * event loop. Fails with a {@link JobFailure}, whose message does not repeat the URL; it is permanent for a body of
     * more than {@code maxBytes}. The channel stays the caller's to close.
     */
    public Uni<Long> toFile(String url, FileChannel file, long maxBytes, JobContext job) {
        return Uni.createFrom().deferred(() -> {
            Request request = Request.of("GET", Destination.parse("the URL", url), null, null, job);
            return redirects.follow(request, response -> new FileSink(vertx, response, file, maxBytes).fill());
        });
    }
}
