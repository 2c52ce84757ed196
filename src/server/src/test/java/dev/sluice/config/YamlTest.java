package dev.sluice.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In these files, {@code ¶} ends a line. */
class YamlTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            z: 1.10¶a: 9007199254740993¶e: 1e400     | {"z":1.10,"a":9007199254740993,"e":1e400}
            a: no¶b: true¶c:¶d: ''¶e: ~¶f: '7'       | {"a":"no","b":true,"c":null,"d":"","e":null,"f":"7"}
            at: 12:30¶on: 2027-01-01¶ttl: 30s        | {"at":"12:30","on":"2027-01-01","ttl":"30s"}
            \uFEFF---¶a: [é, {b: 1}] # why           | {"a":["é",{"b":1}]}
            {"a": {"b": [1]}}                        | {"a":{"b":[1]}}
            a: &x {n: 1}¶b: *x                       | {"a":{"n":1},"b":{"n":1}}
            a: &x 5¶b: *x                            | {"a":5,"b":5}
            a: &x {n: 1, m: 2}¶b:¶  <<: *x¶  n: 3    | {"a":{"n":1,"m":2},"b":{"n":3,"m":2}}
            a: &x {n: 1, m: 2}¶b:¶  n: 3¶  <<: *x    | {"a":{"n":1,"m":2},"b":{"n":3,"m":2}}
            `# nothing yet`                          | null
            """)
    void fileStandsForItsJson(String yaml, String json) throws IOException {
        assertThat(Yaml.read(yaml.replace("¶", "\n")).toJson()).isEqualTo(json);
        assertThat(Yaml.read(yaml.replace("¶", "\r\n")).toJson()).isEqualTo(json);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a: 1¶b: 2¶a: 3                | line 3: a is given twice; it is also in line 1
            a:¶  cron: */5 * * * *        | line 2: a value that begins with *
            a:¶  cron: * * * * *          | line 2: a value that begins with *
            a:¶  b: *nowhere              | line 2:
            a:¶\tb: 1                     | line 2: this is not valid YAML
            a: 1¶b: "open¶c: 2¶d: 3       | line 2: this is not valid YAML
            a:¶  b: 1¶ c: 2               | line 3: this is not valid YAML
            a: 1¶zip: 01234               | line 2: 01234 can be read in two ways
            a: 1¶b: !env HOME             | line 2: the tag !env means nothing here
            a: 1¶---¶b: 2                 | line 3: a second document begins
            """)
    void mistakeIsNamedWithItsLine(String yaml, String message) {
        assertThatThrownBy(() -> Yaml.read(yaml.replace("¶", "\n")))
                .isInstanceOf(Mistake.class)
                .hasMessageStartingWith(message);
    }

    @Test
    void refusalLeadsToTheLineOfItsField() throws IOException {
        Node schedule = Yaml.read("""
                cron: "@daily"
                batch:
                  jobs:
                    - input:
                        url: a
                    - type: http
                      input:
                        url: b
                zone: UTC
                """);

        assertThat(schedule.lineOf("zone must be a time zone, as for cron")).isEqualTo(9);
        assertThat(schedule.lineOf("jobs[1]: input.url must begin with http")).isEqualTo(8);
        assertThat(schedule.lineOf("batch: jobs[0]: type is required")).isEqualTo(4);
    }
}
