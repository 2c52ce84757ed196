package dev.sluice.store;

import static dev.sluice.job.Samples.START;
import static dev.sluice.job.Samples.in;
import static dev.sluice.job.Samples.json;
import static dev.sluice.job.Samples.spec;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.job.Job;
import dev.sluice.job.JobOptions;
import dev.sluice.job.Payload;
import dev.sluice.job.State;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LookupsTest extends StoreContract {

    @Test
    void labelIsFoundByItsValueAmongTheFirstNames() {
        assertList(tables -> tables.jobs().labelNames("4711", 9)).isEmpty();
        save(
                labelled(1, Map.of("order", "4711", "city", AWKWARD)),
                labelled(2, Map.of("order", "4711", "bill", "4711")),
                labelled(3, Map.of("order", "1", "zone", "47110")));

        assertList(tables -> tables.jobs().labelNames("4711", 9)).containsExactly("bill", "order");
        assertList(tables -> tables.jobs().labelNames("4711", 2)).containsExactly("bill");
        assertList(tables -> tables.jobs().labelNames(AWKWARD, 9)).containsExactly("city");
    }

    @Test
    void inputIsCutByBytes() {
        write(transaction -> {
            put(transaction.payloads(), 1L, new Payload(json("\"éabc\""), null));
            put(transaction.payloads(), 2L, new Payload(json("7"), null));
        });

        assertRows(tables -> tables.inputStarts(List.of(1L, 2L, 3L), 4))
                .containsOnlyKeys(1L, 2L)
                .containsEntry(1L, "\"éa".getBytes(UTF_8))
                .containsEntry(2L, "7".getBytes(UTF_8));
    }

    private static Job labelled(long seq, Map<String, String> labels) {
        return in(State.QUEUED, seq, spec("q", null).with(new JobOptions(0, null, null, labels, null)), null, START);
    }
}
