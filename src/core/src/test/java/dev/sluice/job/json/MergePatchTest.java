package dev.sluice.job.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MergePatchTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {"w":1,"h":2}           | {"h":3,"d":4}          | {"w":1,"h":3,"d":4}
        {"w":1,"h":null}        | {"w":null,"x":null}    | {"h":null}
        {"to":{"a":1,"b":2}}    | {"to":{"b":null}}      | {"to":{"a":1}}
        {"list":[1,2]}          | {"list":[{"a":null}]}  | {"list":[{"a":null}]}
        7                       | {"to":{"a":null}}      | {"to":{}}
        {"w":1}                 | "text"                 | "text"
        {"n":1e9999,"m":0.10}   | {}                     | {"n":1e9999,"m":0.10}
        """)
    void followsTheStandardAndKeepsNumbersAsWritten(String target, String patch, String merged) {
        assertThat(MergePatch.apply(new RawJson(target.getBytes(UTF_8)), new RawJson(patch.getBytes(UTF_8))))
                .hasToString(merged);
    }
}
