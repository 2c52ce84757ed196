package dev.sluice.handler.fetch;

import dev.sluice.job.JobContext;
import dev.sluice.job.JobHandler;
import dev.sluice.job.Lane;
import dev.sluice.job.Limits;
import dev.sluice.job.QueueCheck;
import dev.sluice.job.Refusal;
import dev.sluice.outbound.DestinationGuard;
import dev.sluice.outbound.KeepLimit;
import dev.sluice.outbound.Pages;
import dev.sluice.outbound.RequestHeaders;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;

/** GETs a list of URLs, several at once. A page that fails carries its error, and the rest go on. */
@ApplicationScoped
class FetchHandler implements JobHandler<FetchInput, FetchResult> {
    private final DestinationGuard guard;
    private final Pages pages;

    FetchHandler(DestinationGuard guard, Pages pages) {
        this.guard = guard;
        this.pages = pages;
    }

    @Override
    public String type() {
        return "fetch";
    }

    @Override
    public Lane lane() {
        return Lane.WAITING;
    }

    @Override
    public void check(FetchInput input) {
        List<String> urls = Refusal.required("input.urls", input.urls());
        if (urls.isEmpty()) {
            throw Refusal.invalid("input.urls must hold at least one URL");
        }
        if (urls.size() > Limits.URLS) {
            throw Refusal.tooLarge("input.urls holds " + urls.size() + " URLs, and a job may have " + Limits.URLS
                    + "; split them over a batch of jobs");
        }
        Refusal.within("input.parallelism", input.atOnce(), 1, Limits.URLS);
        RequestHeaders.check("input.headers", input.headers());
        KeepLimit.check("input.keep", input.keep());
        input.pageTime();
    }

    @Override
    public QueueCheck checkInQueue(FetchInput input) {
        return guard.checkAll("input.urls", input.urls());
    }

    @Override
    public int resultBytes(FetchInput input) {
        return KeepLimit.mostBytes(input.keep(), input.urls().size());
    }

    @Override
    public Uni<FetchResult> run(FetchInput input, JobContext job) {
        return new Fetch(input, job, pages).run();
    }
}
