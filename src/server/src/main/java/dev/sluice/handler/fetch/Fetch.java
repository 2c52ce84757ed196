package dev.sluice.handler.fetch;

import dev.sluice.job.JobContext;
import dev.sluice.job.JobFailure;
import dev.sluice.job.Times;
import dev.sluice.outbound.Destination;
import dev.sluice.outbound.HttpPage;
import dev.sluice.outbound.KeepLimit;
import dev.sluice.outbound.Method;
import dev.sluice.outbound.Pages;
import dev.sluice.outbound.Request;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** One attempt of a {@code fetch}. At any moment it can say what it has, so a URL that hangs hides no other. */
final class Fetch {
    private final FetchInput input;
    private final JobContext job;
    private final Pages pages;
    private final KeepLimit keep;
    private final long started = System.nanoTime();
    private final AtomicInteger done = new AtomicInteger();
    /** For each URL that has been asked for, what its page is if the attempt ends now. */
    private final AtomicReferenceArray<Supplier<HttpPage>> soFar;

    Fetch(FetchInput input, JobContext job, Pages pages) {
        this.input = input;
        this.job = job;
        this.pages = pages;
        this.keep = new KeepLimit(input.keep(), input.urls().size());
        this.soFar = new AtomicReferenceArray<>(input.urls().size());
    }

    Uni<FetchResult> run() {
        job.keepOnAbort(this::result);
        job.progress(0, soFar.length());
        List<Integer> indexes = IntStream.range(0, soFar.length()).boxed().toList();
        return job.forEach(indexes, input.atOnce(), this::get).map(all -> result());
    }

    private FetchResult result() {
        return FetchResult.of(
                millisSince(started),
                IntStream.range(0, soFar.length()).mapToObj(this::page).toList());
    }

    private HttpPage page(int index) {
        Supplier<HttpPage> page = soFar.get(index);
        return page == null
                ? HttpPage.missing(input.urls().get(index), 0, "the attempt ended before this URL's turn")
                : page.get();
    }

    private Uni<Pages.Outcome> get(int index) {
        String url = input.urls().get(index);
        long asked = System.nanoTime();
        soFar.set(index, () -> HttpPage.missing(url, millisSince(asked), "the attempt ended before the page had come"));
        Request request = Request.of(Method.GET, Destination.parse("input.urls", url), input.headers(), null, job);
        return inTime(url, pages.follow(url, request, keep)).invoke(outcome -> take(index, outcome));
    }

    private Uni<Pages.Outcome> inTime(String url, Uni<Pages.Outcome> call) {
        Duration limit = input.pageTime();
        if (limit == null) {
            return call;
        }
        return call.ifNoItem().after(limit).recoverWithItem(() -> {
            String error = "timed out after " + Times.text(limit);
            return new Pages.Outcome(HttpPage.missing(url, limit.toMillis(), error), JobFailure.retryable(error));
        });
    }

    private void take(int index, Pages.Outcome outcome) {
        soFar.set(index, outcome::page);
        JobFailure failure = outcome.failure();
        if (failure != null && (input.stopsAtFailure() || JobFailure.isShortage(failure))) {
            throw failure.at(outcome.page().url()).withResult(result());
        }
        job.progress(done.incrementAndGet(), soFar.length());
    }

    private static long millisSince(long nanos) {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - nanos);
    }
}
