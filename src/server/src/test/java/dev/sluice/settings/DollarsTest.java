package dev.sluice.settings;

import static org.assertj.core.api.Assertions.assertThat;

import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfig;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DollarsTest {
    private static final String AWKWARD = "a$$b\\${c}${d}\\$";

    @ParameterizedTest
    @ValueSource(strings = {"pa$$word", "$$$", "a$", "$a$}", "a\\$b", "a\\\\$$b\\", "a${", "a${}b", "a${!b}", "a${b"})
    void valueIsReadAsGiven(String secret) {
        assertThat(token(Map.of("SLUICE_TOKEN", secret), Map.of())).isEqualTo(secret);
        assertThat(token(Map.of(), Map.of("sluice.token", secret))).isEqualTo(secret);
    }

    @ParameterizedTest
    @CsvSource({
        "$${WORD}$, $one$",
        "\\${WORD}, ${WORD}",
        "\\\\${WORD}, \\${WORD}",
        "${NONE:two}, two",
        "${SECRET}, " + AWKWARD
    })
    void referenceStandsForItsVariableUnlessItIsEscaped(String written, String read) {
        assertThat(token(Map.of("WORD", "one", "SECRET", AWKWARD), Map.of("sluice.token", written)))
                .isEqualTo(read);
    }

    @Test
    void onlyTheFileKnowsDefaults() {
        assertThat(token(Map.of("SLUICE_TOKEN", "a${b:c}d"), Map.of())).isEqualTo("a${b:c}d");
    }

    @Test
    void argumentsKeepTheirBackslashes() {
        SmallRyeConfig config = config(Map.of(), Map.of("sluice.commands.find", "grep,\\d\\$,a\\,b,\\${c}"));

        assertThat(config.getValues("sluice.commands.find", String.class))
                .containsExactly("grep", "\\d\\$", "a,b", "${c}");
    }

    /** As the pool's password is read: through a reference of the program's own. */
    private static String token(Map<String, String> variables, Map<String, String> file) {
        SmallRyeConfig config = config(variables, file);
        assertThat(config.getValue("own", String.class)).isEqualTo(config.getValue("sluice.token", String.class));
        return config.getValue("own", String.class);
    }

    private static SmallRyeConfig config(Map<String, String> variables, Map<String, String> file) {
        return new SmallRyeConfigBuilder()
                .addDefaultInterceptors()
                .withInterceptors(new Dollars())
                .withDefaultValue("own", "${sluice.token:}")
                .withSources(new EnvConfigSource(variables, 300), new PropertiesConfigSource(file, "file", 260))
                .build();
    }
}
