package dev.sluice.outbound;

import static dev.sluice.job.Limits.MIB;
import static dev.sluice.job.Limits.RESULT_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.job.json.Json;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResultLimitTest {

    @ParameterizedTest
    @ValueSource(strings = {"a", "\"", "\n", "\0", "é", "語", "😀", "a😀\\"})
    void aBodyIsCutToJustFitAsJsonAndBetweenCharacters(String unit) {
        String body = unit.repeat(RESULT_BYTES / unit.length());
        HttpPage page = ResultLimit.fit(page(body, Map.of()));

        assertThat(Json.write(page).bytes().length).isBetween(RESULT_BYTES - 1024, RESULT_BYTES);
        assertThat(page.truncated()).isTrue();
        assertThat(body.startsWith(page.body())).isTrue();
        assertThat(Character.isHighSurrogate(page.body().charAt(page.body().length() - 1)))
                .isFalse();
    }

    @Test
    void onlyTheLongestBodiesGiveWay() {
        HttpPage small = page("s".repeat(MIB), Map.of());
        HttpPage large = page("l".repeat(2 * MIB), Map.of());
        List<HttpPage> pages = ResultLimit.fit(List.of(large, small, large));

        assertThat(pages).extracting(HttpPage::truncated).containsExactly(true, false, true);
        assertThat(Json.write(pages).bytes().length).isBetween(RESULT_BYTES - 1024, RESULT_BYTES);
    }

    @Test
    void headersGoWhenTheyAloneWouldPassTheLimit() {
        List<HttpPage> pages = ResultLimit.fit(Collections.nCopies(1000, page("ok", Map.of("link", "x".repeat(8000)))));

        assertThat(pages).hasSize(1000).containsOnly(page("ok", Map.of()));
    }

    @Test
    void pagesHoldAllThatTheResultHasRoomForButNoMoreThanTwiceThat() {
        KeepLimit keep = new KeepLimit(Integer.MAX_VALUE, 1000);
        long held = keep.grant(0, 3 * MIB);
        assertThat(held).isEqualTo(3 * MIB);

        for (int page = 1; page < 1000; page++) {
            int granted = keep.grant(0, MIB);
            assertThat(granted).isGreaterThanOrEqualTo(RESULT_BYTES / 1000);
            held += granted;
        }
        assertThat(held).isLessThanOrEqualTo(2L * RESULT_BYTES);
    }

    private static HttpPage page(String body, Map<String, String> headers) {
        return new HttpPage("http://example.com/", 200, headers, 1, "0".repeat(64), 1, body, false, null);
    }
}
