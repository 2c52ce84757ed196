package dev.sluice.handler.fetch;

import dev.sluice.outbound.HttpPage;
import dev.sluice.outbound.ResultLimit;
import java.util.List;

/** The result of a {@code fetch} job: the time that it took in all, and its pages in the order of its URLs. */
public record FetchResult(long millis, int ok, int failed, List<HttpPage> pages) {

    static FetchResult of(long millis, List<HttpPage> pages) {
        int ok = (int) pages.stream().filter(page -> page.error() == null).count();
        return new FetchResult(millis, ok, pages.size() - ok, ResultLimit.fit(pages));
    }
}
