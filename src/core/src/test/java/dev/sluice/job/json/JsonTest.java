package dev.sluice.job.json;

import static dev.sluice.job.Samples.json;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.job.QueueOptions;
import dev.sluice.job.Refusal;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
    record Order(String name, Integer count, Boolean rush, QueueOptions.Order order, List<Line> lines, RawJson raw) {}

    record Line(BigDecimal price) {}

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"z\": 9007199254740993,  \"a\": [1.10, 1e400, -0]}",
                "1.10",
                "\"\\u0000 \\u00e9 é 😀\"",
                "true",
                "[]"
            })
    void rawValueKeepsItsDigitsEscapesAndOrder(String value) {
        for (String start : List.of("", "\uFEFF")) {
            RawJson raw = read(start + "{\"name\": \"é\", \"raw\": " + value + " , \"count\": 1}")
                    .raw();

            assertThat(raw).hasToString(value);
            assertThat(Json.write(List.of(raw))).hasToString("[" + value + "]");
        }
    }

    @Test
    void decimalsAreReadAndWrittenExactly() {
        Line line = read("{\"lines\": [{\"price\": 0.10000000000000000000010}]}")
                .lines()
                .get(0);

        assertThat(Json.write(line)).hasToString("{\"price\":0.10000000000000000000010}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"nmae": 1}                   | unknown field nmae; the known ones are count, lines, name, order, raw, rush
            {"lines": [{}, {"cost": 1}]}  | unknown field lines[1].cost; the known ones are price
            {"name": 7}                   | name must be a string
            {"count": "7"}                | count must be a whole number
            {"count": 1.5}                | count must be a whole number
            {"count": 99999999999}        | count is out of range
            {"rush": "yes"}               | rush must be true or false
            {"order": "fast"}             | order must be one of ["none","key","strict"]
            {"lines": {}}                 | lines must be an array
            {"lines": [7]}                | lines[0] must be a JSON object
            {"lines": [{"price": true}]}  | lines[0].price must be a number
            []                            | the body must be a JSON object
            ''                            | the body must be a JSON object
            null                          | a JSON object is required
            {} {}                         | the body goes on after its JSON value at line 1
            {"name": "a", "name": "b"}    | Duplicate field 'name'
            {"name": "a"                  | the body is not valid JSON at line 1
            {"count": NaN}                | the body is not valid JSON at line 1
            {/* why */}                   | the body is not valid JSON at line 1
            {"raw": [1,]}                 | the body is not valid JSON at line 1
            """)
    void mistakeIsToldInTheCallersTerms(String body, String message) {
        assertThatThrownBy(() -> read(body))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message)
                .message()
                .doesNotContain("java.", "jackson", "dev.sluice", "Order", "Feature", "`");
    }

    @Test
    void mistakeInsideARequestIsNamedByItsWholePath() {
        assertThatThrownBy(() -> Json.read(json("{\"count\": []}").bytes(), Order.class, "input"))
                .hasMessage("input.count must be a whole number");
    }

    @Test
    void nestingIsLimitedEvenInARawValue() {
        IntFunction<String> nested = depth -> "{\"raw\":" + "[".repeat(depth - 1) + "]".repeat(depth - 1) + "}";

        assertThat(read(nested.apply(64)).raw().bytes()).hasSize(126);
        assertThatThrownBy(() -> read(nested.apply(65))).hasMessageContaining("nested 64 deep");
    }

    @Test
    void otherEncodingsAreRefused() {
        byte[] latin1 = "{\"name\": \"café\"}".getBytes(StandardCharsets.ISO_8859_1);
        byte[] utf16 = "{\"raw\": 1}".getBytes(UTF_16BE);

        assertThatThrownBy(() -> Json.read(latin1, Order.class))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("UTF-8");
        assertThatThrownBy(() -> Json.read(utf16, Order.class))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("UTF-8");
    }

    private static Order read(String body) {
        return Json.read(body.getBytes(UTF_8), Order.class);
    }
}
