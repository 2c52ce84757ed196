package dev.sluice.dashboard.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.job.json.Json;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitTest {
    private final ObjectNode settings = Json.MAPPER.createObjectNode();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            CAPACITY | 20,000        | 20000
            CAPACITY | " 1 000 000 " | 1000000
            CAPACITY | 20\u202f000   | 20000
            CAPACITY | 20'000        | 20000
            CAPACITY | 20_000        | 20000
            RATE     | 1,250.5       | 1250.5
            RATE     | .5            | 0.5
            """)
    void numberIsTakenAsPeopleWriteIt(Limit limit, String typed, String meant) {
        limit.set(settings, typed);

        assertThat(settings.get(limit.field()).decimalValue()).isEqualByComparingTo(meant);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CAPACITY     | 20.000        | Capacity must be a whole number
            KEY_CAPACITY | 2,00          | Key capacity must be a whole number
            CAPACITY     | 3,000,000,000 | Capacity must be at most 2,147,483,647
            RATE         | 1,5           | Rate must be a number
            RATE         | 0,500         | Rate must be a number
            RATE         | -             | Rate must be a number
            """)
    void numberThatCouldMeanTwoThingsIsRefused(Limit limit, String typed, String refusal) {
        assertThatThrownBy(() -> limit.set(settings, typed)).hasMessageStartingWith(refusal);
    }
}
