package dev.sluice.handler.report;

import static dev.sluice.handler.report.Asked.report;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What databases and spreadsheets write around and within their rows. In a short file, {@code /} ends a row. */
class ExportsTest {
    private static final Asked SUMS = report("k", "count,sum:v");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "k,v/a,1/k,v/a,2",
                "k,v/k,v/a,1//K , V/a,2/k,v",
                "\uFEFFk,v/a,1/\uFEFFk,v/a,2",
                "\uFEFF\"k\",\"v\"/\"a\",1/\uFEFF\"k\",\"v\"/\"a\",2",
                ",k,v/0,a,1/,k,v/0,a,2",
                "2024,k,v/7,a,1/2024,k,v/8,a,2",
                "k,v/a,1,/k,v/a,2,",
                "k|v/a|1/a|2/(2 rows)",
                " k | v /---+---/ a | 1/ a | 2/(2 rows)",
                "k,v/--,----/a,1//(1 row affected)/k,v/--,----/a,2"
            })
    void repeatedHeadersAndWhatAClientPrintsAreNoData(String file) {
        for (Asked asked : new Asked[] {SUMS, report("k", "count"), report("", "count")}) {
            assertThat(asked.of(lines(file))).isEqualTo(asked.of("k,v\na,1\na,2\n"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            k,v/a,1/b,2/Total,3/exported Monday,            | row 4 holds the totals of the rows above
            k,v/a,1/b,2/Total,3/k,v/a,4/b,4/Total,8         | row 4 holds the totals of the rows above
            k,v/a,1/k,v/a,4/b,4/TOTAL (2 rows):,8/c,1       | row 6 holds the totals of the rows above
            k,v/a,1/a,2/a Total,3/b,4/b Total,4/Grand Total,7 | row 4 holds the totals of the rows above
            k,v/2024,1/2024,2/2024 Total,3                  | row 4 holds the totals of the rows above
            k,v/2024,1/2024,2/Total 2024,3                  | row 4 holds the totals of the rows above
            k;v/a;1,5/b;2/Gesamtergebnis;3,5                | row 4 holds the totals of the rows above
            k,v/a,1/b,2/Итого,3                             | row 4 holds the totals of the rows above
            n,k,v/x,a,1/y,b,2/,Sum,3/z,c,9                  | row 4 holds the totals of the rows above
            k,v/a,3.33/b,3.33/c,3.33/Total,10.00            | row 5 holds the totals of the rows above
            k,v/a,1/b,2/c,4/,7                              | row 5 holds the totals of the rows above
            k,v/Total,3/a,1/b,2                             | row 2 holds the totals of the rows below
            k,v/a,1/b,2/Source: the till,/see also,         | row 4 is a note
            k,v/a,1/Exported on Monday,/k,v/a,2             | row 3 is a note
            May,/k,v/a,1/June,/k,v/a,2                      | row 4 is the title of another export
            k,v/a,1/v,k/2,a                                 | row 3 is a second header
            k,v,x/a,1,x/k,v,y/a,2,y                         | row 3 is a second header
            """)
    void rowThatWouldBeCountedAndIsNoDataIsNamed(String file, String message) {
        assertThat(SUMS.errorOf(lines(file))).startsWith(message);
        assertThat(report("k", "count").errorOf(lines(file))).startsWith(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            k,v,n/-,EUR,/a,1,1/b,2,2              | 2
            k,v,n/,widgets,/a,1,1/b,,2            | 2
            k,v,n/name,[kN],/a,1.5,1/b,-2,2       | 2
            k,v,n/name,CHF,/a,$1,1/b,NA,2         | 2
            k;v;n/;kg;/a;1,5;1/a;2;2/k;v;n        | 2
            k,v,x,n/site,knots,lux,/a,1,2,1       | 2
            k,v,n/-,EUR,/-,net,/a,1,1             | 2
            k,v,n/a,1,1/k,v,n/-,°C,/b,2,2         | 4
            k,v,n/,-,/a,1,1                       | 2
            k,v,n/Ann,absent,/Bob,3,1             | 0
            k,v,n/-,NULL,/a,1,1                   | 0
            k,v,n/-,kg,/a,1,1/b,XL,2              | 0
            """)
    void rowOfUnitsIsNamedWhicheverColumnsAreRead(String file, int row) {
        for (Asked asked : new Asked[] {report("", "count"), report("k", "count"), report("k", "sum:n")}) {
            if (row == 0) {
                assertThat(asked.of(lines(file))).startsWith("{\"rowsRead\"");
            } else {
                assertThat(asked.errorOf(lines(file)))
                        .startsWith("row " + row + ", column \"v\"")
                        .contains("row of units");
            }
        }
        assertThat(report("", "count", Map.of("footers", "keep")).of(lines(file)))
                .startsWith("{\"rowsRead\"");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "k,v/Shell,60/Total,60/Total,20/Total,35",
                "k,v/a,1/b,2/,3/c,",
                "k,v/k,1/v,2/Total Wine,9/Summit,12",
                "k,v/-,/a,1/Source code,/b,2",
                "k,n,v/a,1,50/b,1,40/Total,2,60/c,1,1"
            })
    void dataThatOnlyLooksSoIsCounted(String file) {
        assertThat(SUMS.of(lines(file))).startsWith("{\"rowsRead\":4,");
    }

    @Test
    void footersCanBeKept() {
        Asked keeping = report("k", "count", Map.of("footers", "keep"));

        assertThat(keeping.of(lines("k,v/f,1/m,2/Total,3/Note: all,"))).startsWith("{\"rowsRead\":4,");
        assertThat(keeping.of(lines("k/a/k/a"))).startsWith("{\"rowsRead\":3,");
        assertThat(report("k", "count").errorOf(lines("k/a/k/a"))).startsWith("row 3 repeats the header");
    }

    static Stream<Arguments> syntaxes() {
        return Stream.of(
                argumentSet(
                        "PostgreSQL's COPY",
                        "k\tv\na\\tb\\nc\t1\nC:\\\\new\t\\N\n\"q\"\t2\n\\N\t3\n\\\\N\t4\n",
                        "k,v\n\"a\tb\nc\",1\nC:\\new,\n\"\"\"q\"\"\",2\n,3\n\\N,4\n"),
                argumentSet("mysql --batch", "k\tv\na\\\\b\tNULL\n5\" nail\t2\n", "k,v\na\\b,\n5\" nail,2\n"),
                argumentSet(
                        "MySQL's INTO OUTFILE",
                        "\"k\",\"v\"\n\"5\\\" nail\",1\n\"a\\\\\",\\N\n\"b\\\nc\",2\n\"\\\",\\\"\",3\n",
                        "k,v\n\"5\"\" nail\",1\na\\,\n\"b\nc\",2\n\"\"\",\"\"\",3\n"),
                argumentSet("escaped separator", "k,v\na\\,b,1\n", "k,v\n\"a,b\",1\n"),
                argumentSet(
                        "Spark", "k,v\n\"say \\\"hi\\\"\",1\nC:\\new,2\n", "k,v\n\"say \"\"hi\"\"\",1\nC:\\new,2\n"),
                argumentSet(
                        "a spreadsheet's tabs",
                        "k\tv\nC:\\new\\table\t1\n\"a\n\"\"b\"\"\"\t2\n\"c\td\"\t3\n",
                        "k,v\nC:\\new\\table,1\n\"a\n\"\"b\"\"\",2\nc\td,3\n"),
                argumentSet("backslash before a closing quote", "k,v\n\"dir\\\",1\n\"b\",2\n", "k,v\ndir\\,1\nb,2\n"),
                argumentSet(
                        "tabs, and quotes as text",
                        "k\tv\n\"Weird Al\" Y\t1\n\"open\t2\n",
                        "k,v\n\"\"\"Weird Al\"\" Y\",1\n\"\"\"open\",2\n"),
                argumentSet(
                        "tabs, and two stray quotes that pair up",
                        "k\tv\n\"a\t1\nb\t2\n12\"\t3\n",
                        "k,v\n\"\"\"a\",1\nb,2\n12\",3\n"));
    }

    @ParameterizedTest
    @MethodSource("syntaxes")
    void cellsAreReadAsTheirWriterMeantThem(String export, String standard) {
        assertThat(SUMS.of(export))
                .isEqualTo(report("k", "count,sum:v", Map.of("escape", "none")).of(standard));
    }

    @Test
    void escapeAtTheEndOfAnyBlockIsRead() {
        String export = "k\tv\n" + "a\\\\\t1\n".repeat(30_000) + "ab\\\\\t1\n".repeat(30_000);

        assertThat(SUMS.of(export))
                .isEqualTo(SUMS.of(export.replace("\\\\", "\\").replace('\t', ',')));
    }

    @Test
    void backslashThatReadsBothWaysNeedsTheOption() {
        String file = "k\tv\nb\t1\nCORP\\nancy\t1\n";

        assertThat(SUMS.errorOf(file)).startsWith("row 3 has a backslash").contains("set escape");
        assertThat(report("k", "count", Map.of("escape", "none")).of(file)).contains("CORP\\\\nancy");
        assertThat(report("k", "count", Map.of("escape", "backslash")).of(file)).contains("CORP\\nancy");
        assertThat(report("", "sum:v").of(file)).contains("\"sum:v\":2");
    }

    @Test
    void errorIsAboutTheDataAndNotAboutTheSyntax() {
        assertThat(SUMS.errorOf("k,v\n\"a\\\"b\",1\nc,x\n")).startsWith("row 3, column \"v\"");
        assertThat(SUMS.errorOf("\"k\"\t\"v\"\n\"a\"\t1\n\"b\t2\n")).startsWith("row 3 has a stray or unclosed quote");
    }

    private static String lines(String file) {
        return file.replace('/', '\n');
    }
}
