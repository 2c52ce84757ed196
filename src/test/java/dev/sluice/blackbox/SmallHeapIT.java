package dev.sluice.blackbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Reply;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Store;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Requests whose jobs cost far more than their bytes, under a heap of 128 MB. */
class SmallHeapIT {
    @AutoClose
    private static final Service service = Service.on(Store.SQLITE).heap("128m").start();

    @Test
    void eachOfTwentyLargeBatchesAtOnceIsStoredOrToldToComeBack() {
        String queue = service.newQueue(Map.of("capacity", 1_000_000, "paused", true));
        service.put("/v1/types/small", Map.of()).expect(200);
        String batch = batchOf("{\"type\": \"small\", \"queue\": \"" + queue + "\", \"input\": 1}", 10_000);

        List<Reply> replies =
                Stream.generate(() -> service.sendAsync("POST", "/v1/batches", batch)).limit(20).toList().stream()
                        .map(CompletableFuture::join)
                        .toList();

        List<Reply> refused =
                replies.stream().filter(reply -> reply.status() != 202).toList();
        refused.forEach(reply -> reply.problem(503));
        assertThat(refused).hasSizeLessThan(20);
        assertThat(service.count(queue, "queued")).isEqualTo(10_000 * (20 - refused.size()));
        service.post("/v1/batches", batch).expect(202);
        assertThat(service.log()).doesNotContain("OutOfMemoryError");
    }

    @Test
    void batchOfMillionsOfEmptyJobsIsRefusedBeforeItFillsTheHeap() {
        service.post("/v1/batches", batchOf("{}", 5_000_000)).problem(413);

        assertThat(service.log()).doesNotContain("OutOfMemoryError");
    }

    private static String batchOf(String job, int count) {
        return "{\"jobs\": [" + (job + ",").repeat(count - 1) + job + "]}";
    }
}
