package dev.sluice.outbound;

import dev.sluice.job.JobContext;
import dev.sluice.job.JobFailure;
import dev.sluice.job.QueueCheck;
import dev.sluice.job.Refusal;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.nio.channels.FileChannel;
import java.util.List;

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

    /** For a handler's check at submit: throws a {@link Refusal} that names the URL of {@code field} that is no URL. */
    public QueueCheck check(String field, List<String> urls) {
        return guard.checkAll(field, urls);
    }

    /**
     * GETs the URL into an empty file, following redirects. A body that is compressed, or is a gzip file, is left
     * inflated. Gives the file's size. Fails with a {@link JobFailure}, whose message does not repeat the URL; it is
     * permanent for more than {@code maxBytes}, as sent or inflated. The channel stays the caller's to close.
     */
    public Uni<Long> toFile(String url, FileChannel file, long maxBytes, JobContext job) {
        return Uni.createFrom()
                .deferred(() -> redirects.follow(
                        Request.of(Method.GET, Destination.parse("the URL", url), null, null, job),
                        response -> new FileSink(vertx, response, file, maxBytes)
                                .fill()
                                .map(sent -> response.codings())))
                .chain(codings -> job.compute(() -> new PackedFile(file, maxBytes).unpack(codings)));
    }
}
