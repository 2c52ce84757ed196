package dev.sluice.handler.report;

import static dev.sluice.handler.report.Asked.report;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FiguresTest {

    @Test
    void emptyCellsAreLeftOutAndAMetricOfNoneIsNull() {
        assertThat(report("K", "count,avg:X,min:x,sum:y").of("k,x,y\na,1,\na,,\na,0,\na,1, \n"))
                .isEqualTo("""
                {"rowsRead":4,"groups":[{"group":{"K":"a"},\
                "metrics":{"count":4,"avg:X":0.6666666666666667,"min:x":0,"sum:y":null}}]}""");
    }

    @Test
    void noGroupByGivesOneGroupEvenWithoutRows() {
        assertThat(report("", "count,max:x").of("x,y\n"))
                .isEqualTo("{\"rowsRead\":0,\"groups\":[{\"group\":{},\"metrics\":{\"count\":0,\"max:x\":null}}]}");
    }

    @Test
    void groupsSortByCodePointInTheOrderOfTheRequest() {
        String json = report("b,a", "count").of("a,b\n1,😀\n1,Ａ\n2,a\n10,a\n1,Z\n1,\n");

        assertThat(json)
                .containsSubsequence("\"b\":\"\"", "\"b\":\"Z\"", "\"a\",\"a\":\"10\"", "\"a\",\"a\":\"2\"", "Ａ")
                .matches(".*Ａ.*(😀|\\\\uD83D\\\\uDE00).*");
    }

    @Test
    void keysThatRunTogetherStayApart() {
        assertThat(report("a,b", "count").of("a,b\nx,yz\nxy,z\nAa,\nBB,\n")).doesNotContain("\"count\":2");
    }

    @Test
    void figuresOfManySourcesEqualThoseOfBigDecimalAtAnySize() {
        Random random = new Random(5);
        for (int round = 0; round < 300; round++) {
            int bits = 1 + random.nextInt(70);
            int scales = 1 + random.nextInt(21);
            boolean signed = random.nextBoolean();
            List<BigDecimal> values = Stream.generate(
                            () -> new BigDecimal(new BigInteger(bits, random), random.nextInt(scales)))
                    .map(value -> signed && random.nextBoolean() ? value.negate() : value)
                    .limit(120)
                    .toList();
            BigDecimal sum = values.stream().reduce(BigDecimal.ZERO, BigDecimal::add);

            assertThat(report("", "sum:x,avg:x,min:x,max:x")
                            .of(csv(values.subList(0, 90)), csv(values.subList(90, 120))))
                    .contains("{\"sum:x\":%s,\"avg:x\":%s,\"min:x\":%s,\"max:x\":%s}"
                            .formatted(
                                    plain(sum),
                                    plain(sum.divide(
                                            BigDecimal.valueOf(120), new MathContext(16, RoundingMode.HALF_EVEN))),
                                    plain(Collections.min(values)),
                                    plain(Collections.max(values))));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            +1.50;-.5;2.       |   | 3
            1e3;2.5E-1         |   | 1000.25
            −4                 |   | -4
            (1,204.25);0.5-;9  |   | -1195.75
            1.234              |   | 1.234
            12,5;0,125         |   | 12.625
            1,234.50;1'000     |   | 2234.5
            1.234,50;1 000,5   |   | 2235
            1,234,567;1,00,000 |   | 1334567
            1,234              | . | 1234
            1,234              | , | 1.234
            1.234;0,5          | , | 1234.5
            """)
    void numbersAreReadAsPeopleWriteThem(String cells, String decimal, String sum) {
        assertThat(sumWith(decimal).of(column(cells))).contains("\"sum:x\":" + sum + "}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1,234      |   | row 2, column "x": "1,234" can be read in two ways; set decimal
            1,5;1,234  |   | row 3, column "x": "1,234" can be read in two ways; set decimal
            1,5;1.234  |   | row 3, column "x": "1.234" can be read in two ways; set decimal
            1.234;12,5 |   | row 3, column "x": "12,5" does not fit the decimal mark "."
            12,5       | . | row 2, column "x": "12,5" is not a number when decimal is "."
            12.5       | , | row 2, column "x": "12.5" is not a number when decimal is ","
            1?5        |   | row 2, column "x": "1?5" is not a number
            1.5;.      |   | row 3, column "x": "." is not a number
            -          |   | row 2, column "x": "-" is not a number
            (-4)       |   | row 2, column "x": "(-4)" is not a number
            (4         |   | row 2, column "x": "(4" is not a number
            1 2        |   | row 2, column "x": "1 2" is not a number
            NaN        |   | row 2, column "x": "NaN" is not a number
            1e999      |   | row 2, column "x": "1e999" has an exponent beyond
            """)
    void doubtfulNumbersAreNeverGuessedAt(String cells, String decimal, String message) {
        assertThat(sumWith(decimal).errorOf(column(cells))).startsWith(message);
    }

    @Test
    void betweenSemicolonsAPointMaySetOffThousandsUntilAnotherNumberShowsTheMark() {
        String csv = "x;y\n12;a\n1.500;b\n";

        assertThat(sumWith(null).errorOf(csv)).startsWith("row 3, column \"x\": \"1.500\" can be read in two ways");
        assertThat(sumWith(",").of(csv)).contains("\"sum:x\":1512}");
        assertThat(sumWith(null).of("x;y\n0.5;a\n1.500;b\n")).contains("\"sum:x\":2}");
    }

    @Test
    void groupsAreBoundedAcrossSources() {
        Asked count = report("k", "count");

        assertThat(count.of(keys(0, 50_000))).startsWith("{\"rowsRead\":50000,");
        assertThat(count.errorOf(keys(0, 50_001))).contains("more than 50000 groups");
        assertThat(count.errorOf(keys(0, 30_000), keys(30_000, 60_000))).contains("more than 50000 groups");
        assertThat(report("k", "count,sum:k,avg:k,min:k,max:k").errorOf(keys(0, 50_000)))
                .contains("4 MiB");
    }

    private static Asked sumWith(String decimal) {
        return report("", "sum:x", decimal == null ? Map.of() : Map.of("decimal", decimal));
    }

    private static String column(String cells) {
        return Stream.of(cells.split(";")).collect(joining("\ta\n", "x\ty\n", "\ta\n"));
    }

    private static String keys(int from, int to) {
        return IntStream.range(from, to).mapToObj(Integer::toString).collect(joining("\n", "k\n", "\n"));
    }

    private static String csv(List<BigDecimal> values) {
        return values.stream().map(BigDecimal::toPlainString).collect(joining("\n", "x\n", "\n"));
    }

    private static String plain(BigDecimal value) {
        return value.stripTrailingZeros().toPlainString();
    }
}
