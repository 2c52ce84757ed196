package dev.sluice.store.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScanFloorsTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

    private final ScanFloors floors = new ScanFloors();

    @Test
    void scansAreWholeUnlessATransactionIsLong() {
        floors.see(false, NOW);
        floors.of("wake").found(NOW.minusSeconds(5));

        assertThat(floors.of("wake").floor()).isEqualTo(Long.MIN_VALUE);
        assertThat(floors.of("wake").ceiling()).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void floorIsTheFirstLiveEntryButLeavesASecondForCommitsUnderWay() {
        floors.see(true, NOW);
        List<ScanFloors.Scan> scans = floors.of("wait", List.of("old", "new", "empty"));
        scans.get(0).found(NOW.minusSeconds(5));
        scans.get(1).found(NOW);
        scans.get(2).found(null);

        assertThat(floors.of("wait", List.of("old", "new", "empty", "unseen")))
                .extracting(ScanFloors.Scan::floor)
                .containsExactly(
                        NOW.toEpochMilli() - 5000,
                        NOW.toEpochMilli() - 1000,
                        NOW.toEpochMilli() - 1000,
                        Long.MIN_VALUE);
    }

    @Test
    void entryThatIsWrittenBelowAFloorLowersIt() {
        floors.see(true, NOW);
        floors.of("wake").found(null);

        floors.lower("wake", "", Instant.EPOCH);
        floors.lower("wake", "", NOW);

        assertThat(floors.of("wake").floor()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"true, 59, true", "true, 61, false", "true, -1, false", "false, 1, false"})
    void floorsGoAfterAMinuteOrASetbackOrWithTheTransaction(boolean stillOpen, int secondsLater, boolean kept) {
        floors.see(true, NOW);
        floors.of("wake").found(Instant.EPOCH);

        floors.see(stillOpen, NOW.plusSeconds(secondsLater));

        assertThat(floors.of("wake").floor()).isEqualTo(kept ? 0 : Long.MIN_VALUE);
    }
}
