package dev.sluice.outbound;

import dev.sluice.job.JobFailure;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** Calls whose responses become {@link HttpPage}s. A call that fails gives a page too. */
@Singleton
public class Pages {

    /** A page and, if it has an error, what that means for the attempt. */
    public record Outcome(HttpPage page, @Nullable JobFailure failure) {}

    private final HttpCaller caller;
    private final Redirects redirects;

    Pages(HttpCaller caller, Redirects redirects) {
        this.caller = caller;
        this.redirects = redirects;
    }

    /** Makes one call, to be subscribed to at once; a redirect is an error. {@code url} is what the page will show. */
    public Uni<Outcome> call(String url, Request request, KeepLimit keep) {
        PageReader reader = new PageReader(url, keep);
        return caller.call(request, reader).onFailure(JobFailure.class).recoverWithItem(reader::brokenBy);
    }

    /** As {@link #call}, but follows redirects. */
    public Uni<Outcome> follow(String url, Request request, KeepLimit keep) {
        PageReader reader = new PageReader(url, keep);
        return redirects.follow(request, reader).onFailure(JobFailure.class).recoverWithItem(reader::brokenBy);
    }
}
