package dev.sluice.handler.http;

import dev.sluice.job.JobContext;
import dev.sluice.job.JobHandler;
import dev.sluice.job.Lane;
import dev.sluice.job.Limits;
import dev.sluice.job.QueueCheck;
import dev.sluice.outbound.DestinationGuard;
import dev.sluice.outbound.HttpPage;
import dev.sluice.outbound.KeepLimit;
import dev.sluice.outbound.Pages;
import dev.sluice.outbound.ResultLimit;
import dev.sluice.outbound.Signer;
import dev.sluice.service.request.CallbackJobs;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Delivers one request. A status of 2xx is a delivery, and nothing else is. */
@ApplicationScoped
class HttpHandler implements JobHandler<Delivery, HttpPage> {
    private static final Integer ACCEPTED = 202;

    private final DestinationGuard guard;
    private final Signer signer;
    private final Pages pages;

    HttpHandler(DestinationGuard guard, Signer signer, Pages pages) {
        this.guard = guard;
        this.signer = signer;
        this.pages = pages;
    }

    @Override
    public String type() {
        return "http";
    }

    @Override
    public Lane lane() {
        return Lane.WAITING;
    }

    @Override
    public Duration timeout() {
        return CallbackJobs.POLICY.timeoutOrUsual();
    }

    @Override
    public int attempts() {
        return CallbackJobs.POLICY.retry().attempts();
    }

    /** The longest host names leave no room for their port, and lose their start. */
    @Override
    public String key(Delivery delivery) {
        String authority = delivery.destination().authority();
        return authority.substring(Math.max(0, authority.length() - Limits.KEY_CHARS));
    }

    @Override
    public QueueCheck checkInQueue(Delivery delivery) {
        return guard.check("input.url", delivery.destination());
    }

    @Override
    public int resultBytes(Delivery delivery) {
        return KeepLimit.mostBytes(delivery.keep(), 1);
    }

    @Override
    public Uni<HttpPage> run(Delivery delivery, JobContext job) {
        return pages.call(delivery.url(), delivery.request(job, signer), new KeepLimit(delivery.keep(), 1))
                .map(outcome -> delivered(outcome, delivery.completeWithin(), job));
    }

    private static HttpPage delivered(Pages.Outcome outcome, @Nullable Duration completeWithin, JobContext job) {
        HttpPage page = ResultLimit.fit(outcome.page());
        if (outcome.failure() != null) {
            throw outcome.failure().withResult(page);
        }
        if (completeWithin != null && ACCEPTED.equals(page.status())) {
            job.completeLater(completeWithin);
        }
        return page;
    }
}
