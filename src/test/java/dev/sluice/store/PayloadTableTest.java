package dev.sluice.store;

import static dev.sluice.job.Samples.in;
import static dev.sluice.job.Samples.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.job.Limits;
import dev.sluice.job.Payload;
import dev.sluice.job.RawJson;
import dev.sluice.job.State;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PayloadTableTest extends StoreContract {
    private static final RawJson EXACT =
            json("{\"z\": 9007199254740993, \"a\": [1.10, 1e400, \"\\u0000" + EMOJI + "\"]}");

    @BeforeEach
    void insertJobs() {
        insert(in(State.RUNNING, 1), in(State.RUNNING, 2), in(State.RUNNING, 3));
    }

    @Test
    void bytesComeBackAsTheyWent() {
        byte[] everyByte = new byte[Limits.MIB];
        for (int i = 0; i < everyByte.length; i++) {
            everyByte[i] = (byte) i;
        }
        write(transaction -> {
            transaction.payloads().insert(Map.of(1L, new Payload(EXACT, everyByte)));
            transaction.payloads().saveResults(Map.of(1L, Optional.of(EXACT)));
        });

        Payload payload = find(1L).get(1L);
        assertThat(payload.input()).isEqualTo(EXACT);
        assertThat(payload.upload()).isEqualTo(everyByte);
        assertThat(input(1)).contains(EXACT);
        assertThat(result(1)).contains(EXACT);
    }

    @Test
    void emptyUploadIsNotTakenForNone() {
        write(transaction -> transaction
                .payloads()
                .insert(Map.of(1L, new Payload(EXACT, new byte[0]), 2L, new Payload(EXACT, null))));

        Map<Long, Payload> found = find(1L, 2L, 9L);
        assertThat(found).containsOnlyKeys(1L, 2L);
        assertThat(found.get(1L).upload()).isEmpty();
        assertThat(found.get(2L).upload()).isNull();
    }

    @Test
    void laterResultReplacesOrRemovesTheEarlier() {
        insertPayloadsWithResults();

        write(transaction ->
                transaction.payloads().saveResults(Map.of(1L, Optional.of(json("2")), 2L, Optional.empty())));

        assertThat(result(1)).contains(json("2"));
        assertThat(result(2)).isEmpty();
        assertThat(input(2)).contains(EXACT);
    }

    @Test
    void deleteRemovesThePayloadAndTheResult() {
        insertPayloadsWithResults();

        write(transaction -> {
            transaction.jobs().delete(List.of(in(State.RUNNING, 1)));
            transaction.payloads().delete(List.of(1L, 9L));
        });

        assertThat(find(1L, 2L)).containsOnlyKeys(2L);
        assertThat(input(1)).isEmpty();
        assertThat(result(1)).isEmpty();
        assertThat(result(2)).contains(json("1"));
    }

    private void insertPayloadsWithResults() {
        write(transaction -> {
            transaction.payloads().insert(Map.of(1L, new Payload(EXACT, null), 2L, new Payload(EXACT, null)));
            transaction.payloads().saveResults(Map.of(1L, Optional.of(json("1")), 2L, Optional.of(json("1"))));
        });
    }

    private Map<Long, Payload> find(Long... jobs) {
        return read(tables -> tables.payloads().find(List.of(jobs)));
    }

    private Optional<RawJson> input(long job) {
        return read(tables -> tables.payloads().input(job));
    }

    private Optional<RawJson> result(long job) {
        return read(tables -> tables.payloads().result(job));
    }
}
