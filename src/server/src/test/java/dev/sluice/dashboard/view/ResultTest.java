package dev.sluice.dashboard.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.job.json.RawJson;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class ResultTest {

    @Test
    void pageStartsWhenThePlaceThatIsFreeFirstIs() {
        String pages = "{\"pages\": [{\"millis\": 100}, {\"millis\": 20}, {\"millis\": 30}, {\"millis\": 50}]}";

        Waterfall waterfall =
                Result.of("fetch", json("{\"parallelism\": 2}"), json(pages)).waterfall();

        assertThat(waterfall.rows())
                .map(row -> row.bar().parts().get(0).x())
                .containsExactly("0.0%", "0.0%", "20.0%", "50.0%");
        assertThat(waterfall.inARow()).isEqualTo("200 ms");
    }

    @Test
    void longFetchIsCutButAddedUpWhole() {
        String pages = "{\"pages\": " + Collections.nCopies(1000, "{\"millis\": 60}") + "}";

        Waterfall waterfall = Result.of("fetch", json("{}"), json(pages)).waterfall();

        assertThat(waterfall.rows()).hasSize(200);
        assertThat(waterfall.leftOut()).isEqualTo("Showing the first 200 of 1,000 pages.");
        assertThat(waterfall.inARow()).isEqualTo("1 min");
    }

    @Test
    void failedPageOfALongFetchComesFirstAtItsOwnTime() {
        List<String> pages = new ArrayList<>(Collections.nCopies(999, "{\"millis\": 1}"));
        pages.add("{\"millis\": 1, \"error\": \"gone\"}");

        Waterfall waterfall = Result.of("fetch", json("{}"), json("{\"pages\": " + pages + "}"))
                .waterfall();

        assertThat(waterfall.rows().get(0).error()).isEqualTo("gone");
        assertThat(waterfall.rows().get(0).bar().parts().get(0).x()).isEqualTo("99.0%");
        assertThat(waterfall.leftOut()).isEqualTo("Showing 200 of 1,000 pages.");
    }

    @Test
    void reportsBarsGrowFromZeroEitherWayAndItsFiguresStayExact() {
        ReportTable table = Result.of("report", json("{}"), json("""
                        {"groups": [{"metrics": {"sum:x": -25}}, {"metrics": {"sum:x": 75.000000000000000001}},
                                    {"metrics": {"sum:x": null}}]}""")).report();

        assertThat(table.rows())
                .flatMap(ReportTable.Row::cells)
                .containsExactly(
                        new ReportTable.Cell("-25", new Bar(List.of(new Bar.Part("value", "0.0%", "25.0%")))),
                        new ReportTable.Cell(
                                "75.000000000000000001", new Bar(List.of(new Bar.Part("value", "25.0%", "75.0%")))),
                        new ReportTable.Cell("–", new Bar(List.of())));
    }

    @Test
    void waterfallSetsApartWhereLongUrlsDiffer() {
        String start = "https://example.com/" + "long/".repeat(60) + "page";
        String pages = "{\"pages\": [{\"url\": \"%s?n=10\"}, {\"url\": \"%s?n=11\"}]}".formatted(start, start);

        assertThat(Result.of("fetch", json("{}"), json(pages)).waterfall().rows())
                .map(Waterfall.Row::own)
                .containsExactly("?n=10", "?n=11");
    }

    @Test
    void commandShowsBothEndsOfItsOutputAsATerminalWould() {
        Result result = Result.of("command", json("{}"), json("""
                {"exitCode": -1, "truncated": true, "stdout": "\\u001b[1;32mfirst\\u001b[0m\\r\\n%s",
                 "stdoutEnd": "%s\\n10%%\\r99%%\\n\\u001b]0;title\\u0007last"}""".formatted("a".repeat(30_000), "z".repeat(30_000))));

        assertThat(result.summary()).startsWith("Stopped before its end");
        assertThat(result.outputs())
                .singleElement()
                .satisfies(output -> assertThat(output.excerpt().text())
                        .startsWith("first\naaa")
                        .endsWith("zzz\n99%\nlast"));
    }

    @Test
    void resultOfAnUnknownTypeIsShownWithItsDigitsAndOrder() {
        Result result = Result.of("thumbnail", json("{}"), json("{\"z\":1.10,\"a\":1e400}"));

        assertThat(result.json().text().lines()).containsExactly("{", "  \"z\": 1.10,", "  \"a\": 1e400", "}");
    }

    @Test
    void longStringDoesNotHideTheFieldsAfterIt() {
        Excerpt excerpt = Excerpt.ofJson(json("{\"csv\": \"" + "x".repeat(50_000) + "\", \"groupBy\": 7}"));

        assertThat(excerpt.cut()).isTrue();
        assertThat(excerpt.text()).contains("x…\",", "\"groupBy\": 7");
    }

    @Test
    void longTextIsCutBetweenCharacters() {
        Excerpt excerpt = Excerpt.of("a" + "🌊".repeat(20_000));

        assertThat(excerpt.cut()).isTrue();
        assertThat(excerpt.text()).hasSizeLessThan(20_002).endsWith("🌊…");
    }

    private static RawJson json(String text) {
        return new RawJson(text.getBytes(UTF_8));
    }
}
