package dev.sluice.dashboard.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.job.json.RawJson;
import org.junit.jupiter.api.Test;

class EditFormTest {
    private final EditForm form = form("""
            {"secret": "***", "none": null, "odd": ["\\u00e9 \\ud800\\"", 1.10, 1e400], "to": {"a": 1, "b": 2}}""");

    @Test
    void patchHasOnlyWhatWasChanged() {
        String typed =
                form.input().replace("\"a\": 1", "\"c\": [0.10, \"x  y\"]").replace("\n", "\r\n");

        assertThat(form.patchTo(typed).orElseThrow()).hasToString("{\"to\":{\"c\":[0.10,\"x  y\"],\"a\":null}}");
        assertThat(form.patchTo(form.input().replace("\n", ""))).isEmpty();
    }

    @Test
    void nullIsRefusedSinceAPatchWouldRemoveItsField() {
        assertThatThrownBy(() -> form.patchTo(form.input().replace("\"a\": 1", "\"a\": null")))
                .hasMessageContaining("input.to.a to null");
    }

    @Test
    void largeInputIsShownWhole() {
        String body = "\\n".repeat(500_000);
        EditForm large = form("{\"body\": \"" + body + "\", \"n\": 1}");

        assertThat(large.input()).contains(body);
        assertThat(large.patchTo(large.input().replace(": 1", ": 2")).orElseThrow())
                .hasToString("{\"n\":2}");
    }

    /** As it comes back from a page, in UTF-8. */
    private static EditForm form(String input) {
        EditForm shown = EditForm.of("id", new RawJson(input.getBytes(UTF_8)));
        assertThat(new String(shown.input().getBytes(UTF_8), UTF_8)).isEqualTo(shown.input());
        return shown;
    }
}
