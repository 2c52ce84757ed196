package dev.sluice.handler.report;

import static dev.sluice.handler.report.Asked.report;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import java.nio.charset.Charset;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A file gives the clean file's result, or an error that says where and what to mend. */
class FilesAsSavedTest {
    private static final String CLEAN = "shop,note,total\nCafé,a,0.1\nMill,b,7\nCafé,c,0.2\n";
    private static final String RESULT = """
            {"rowsRead":3,"groups":[\
            {"group":{"shop":"Café"},"metrics":{"count":2,"sum:total":0.3}},\
            {"group":{"shop":"Mill"},"metrics":{"count":1,"sum:total":7}}]}""";
    private static final Asked BY_SHOP = report("shop", "count,sum:total");

    static Stream<Arguments> sameData() {
        String semicolons = CLEAN.replace(',', ';');
        return Stream.of(
                argumentSet("clean", CLEAN),
                argumentSet(
                        "byte-order mark, quoted line break, no last newline",
                        "\uFEFF" + CLEAN.replace(",a,", ",\"a\nb\",").strip()),
                argumentSet("CRLF", CLEAN.replace("\n", "\r\n")),
                argumentSet("CR", CLEAN.replace("\n", "\r")),
                argumentSet("semicolons", semicolons),
                argumentSet("tabs", CLEAN.replace(',', '\t')),
                argumentSet("bars", CLEAN.replace(',', '|')),
                argumentSet("decimal commas", semicolons.replace('.', ',')),
                argumentSet("title", "Sales\n\n" + CLEAN),
                argumentSet("title padded to the table", "Sales,,\r\n,,\r\n" + CLEAN),
                argumentSet("title that is a column's name", "Shop\n" + semicolons),
                argumentSet("separator line", "sep=;\n" + semicolons),
                argumentSet("empty rows", CLEAN.replace("Mill", "\n  \n,,\nMill") + ",,\n\n"),
                argumentSet(
                        "header in capitals, with spaces", CLEAN.replace("shop,note,total", " SHOP ,Note,Total\u00A0")),
                argumentSet("line break in a header cell", CLEAN.replace("note", "\"a\nnote\"")),
                argumentSet("all quoted", semicolons.replaceAll("[^;\n]+", "\"$0\"")),
                argumentSet("spaces around cells", CLEAN.replace(",", " , ")),
                argumentSet("space before a quote", CLEAN.replace(",c,", ", \"c, d\",")),
                argumentSet("space after a quote", CLEAN.replace("Mill", "\"Mill\" ")),
                argumentSet("quote inside a cell", CLEAN.replace(",b,", ",5\" nail,")),
                argumentSet("separator ends every row", CLEAN.replace("\n", ",\n")),
                argumentSet("separator ends the header", CLEAN.replace("total", "total,")),
                argumentSet("separator ends the rows of data", CLEAN.replaceAll("(\\d)\n", "$1,\n")),
                argumentSet("accent as its own character", CLEAN.replace("Café,c", "Cafe\u0301,c")),
                argumentSet("other column order", "total,shop\n0.1,Café\n7,Mill\n0.2,Café\n"));
    }

    @ParameterizedTest
    @MethodSource("sameData")
    void givesTheCleanFilesResult(String csv) {
        assertThat(BY_SHOP.of(csv)).isEqualTo(RESULT);
        assertThat(report("shop", "count").of(csv))
                .isEqualTo(report("shop", "count").of(CLEAN));
        assertThat(report("", "count").of(csv)).startsWith("{\"rowsRead\":3,");
    }

    @Test
    void charsetIsTheOneNamedOrTheByteOrderMarks() {
        byte[] windows = CLEAN.getBytes(Charset.forName("windows-1252"));

        assertThat(report("shop", "count,sum:total", Map.of("charset", "windows-1252"))
                        .of(windows))
                .isEqualTo(RESULT);
        assertThat(BY_SHOP.of(("\uFEFF" + CLEAN).getBytes(UTF_16LE))).isEqualTo(RESULT);
        assertThat(BY_SHOP.errorOf(windows)).contains("row 2", "column \"shop\"", "set charset");
        assertThat(report("", "count").errorOf(CLEAN.getBytes(UTF_16LE))).contains("row 1", "set charset");
    }

    @Test
    void fileOfOneColumnHasNoTitle() {
        assertThat(report("", "count").of("link\na\nb;c\nd\n")).startsWith("{\"rowsRead\":3,");
        assertThat(report("", "sum:x", Map.of("decimal", ",")).of("x\n1,5\n2,5\n"))
                .contains("\"sum:x\":4}");
        assertThat(report("", "count").errorOf("x\n1,5\n2,5\n")).contains("row 2", "decimal");
    }

    static Stream<Arguments> badData() {
        return Stream.of(
                argumentSet("empty", "", "the CSV has no header row"),
                argumentSet(
                        "missing column",
                        "Sales\nshop;note;price\na;b;1,5\n",
                        "there is no column \"total\"; row 2 has the columns \"shop\", \"note\", \"price\""),
                argumentSet("column twice", "shop,total,total\na,1,2\n", "row 1 names the column \"total\" twice"),
                argumentSet("not a number", CLEAN + "a,b,n/a\n", "row 5, column \"total\": \"n/a\" is not a number"),
                argumentSet(
                        "unquoted comma", CLEAN + "a,b,1,234\n", "row 5 has 4 cells, but the header in row 1 has 3"),
                argumentSet("unquoted comma before an empty cell", "shop,total,note\na,1,x\nb,1,234,\n", "row 3 has 4"),
                argumentSet("cut off", CLEAN + "Mill,d", "row 5 has 2 cells, but the header in row 1 has 3"),
                argumentSet("unclosed quote", CLEAN + "a,\"b,1\nc,d,2\n", "row 5 has a stray or unclosed quote"),
                argumentSet("totals", CLEAN + "Total,,7.3\n\n", "row 5 holds the totals of the rows above it"),
                argumentSet("huge cell", CLEAN + "a," + "b".repeat(1 << 21) + ",1\n", "row 5 has a stray"),
                argumentSet("huge group", CLEAN + "a".repeat(10_001) + ",b,1\n", "row 5, column \"shop\""),
                argumentSet("huge row", CLEAN + ",".repeat(20_000), "row 5 has more than 16384 cells"));
    }

    @ParameterizedTest
    @MethodSource("badData")
    void badDataIsNamedWhereItStands(String csv, String message) {
        assertThat(BY_SHOP.errorOf(csv)).startsWith(message);
    }

    @Test
    void shopNamedTotalIsData() {
        assertThat(BY_SHOP.of(CLEAN + "Total,fuel,60\n")).contains("\"shop\":\"Total\"");
    }
}
