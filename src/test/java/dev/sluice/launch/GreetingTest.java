package dev.sluice.launch;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GreetingTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://db:5432/jobs",
                "jdbc:postgresql://db:5432/jobs?user=sluice&password=hunter@2",
                "jdbc:postgresql://sluice:hunter2@db:5432/jobs"
            })
    void theDatabaseIsNamedWithoutItsPassword(String url) {
        assertThat(Greeting.database(url)).isEqualTo("db:5432/jobs");
    }
}
