package dev.sluice.dashboard.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SignalFormTest {

    @ParameterizedTest
    @ValueSource(strings = {"null", "true", "1.50", "\"é\"", "[]", "{\"b\": 1, \"a\": 2}"})
    void anyJsonIsSentAsItWasTyped(String json) {
        assertThat(SignalForm.value(" " + json + "\r\n")).hasToString(json);
    }

    @Test
    void emptyFieldIsNull() {
        assertThat(SignalForm.value(" ")).hasToString("null");
    }

    @ParameterizedTest
    @ValueSource(strings = {"yes", "{\"a\":", "1 2", "'a'"})
    void mistakeSpeaksOfTheValueAndShowsTheMend(String typed) {
        assertThatThrownBy(() -> SignalForm.value(typed))
                .hasMessageStartingWith("the value ")
                .hasMessageContaining("text in double quotes");
    }
}
