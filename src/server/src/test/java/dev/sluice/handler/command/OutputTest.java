package dev.sluice.handler.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutputTest {

    @Test
    void outputThatFitsHasNoEnd() throws IOException {
        assertThat(output("abc").kept(3)).isEqualTo(new Output.Kept("abc", null));
    }

    @Test
    void endTakesUpWhereTheStartStops() throws IOException {
        assertThat(output("ab😀cd").kept(3)).isEqualTo(new Output.Kept("ab", "😀cd"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "x"})
    void noCutSplitsACharacter(String shift) throws IOException {
        Output.Kept kept =
                output(shift + "😀".repeat(Output.START_CHARS) + shift).kept(Output.START_CHARS);

        assertThat(kept.start().replace("😀", "")).isEqualTo(shift);
        assertThat(kept.end().replace("😀", "")).isEqualTo(shift);
    }

    @Test
    void lastLineMayBeginInTheStart() throws IOException {
        Output stderr = output("\n".repeat(Output.START_CHARS - 4) + "disk full\n");

        assertThat(CommandResult.of(1, output(""), stderr, false).summary()).isEqualTo("exit code 1: disk full");
    }

    private static Output output(String text) throws IOException {
        Output output = new Output();
        output.drain(new ByteArrayInputStream(text.getBytes(UTF_8)));
        return output;
    }
}
