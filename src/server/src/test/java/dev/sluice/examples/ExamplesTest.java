package dev.sluice.examples;

import static dev.sluice.testkit.Waits.PATIENCE;
import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.equalTo;

import dev.sluice.inprocess.SmallService;
import dev.sluice.job.Task;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.TestProfile;
import io.restassured.response.ValidatableResponse;
import jakarta.inject.Inject;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples of docs/lanes.md are these classes, and they work. */
@QuarkusTest
@TestProfile(SmallService.class)
class ExamplesTest {
    @Inject
    Archiver archiver;

    @Inject
    Primes primes;

    @Test
    void pageShowsEachExampleAsItIsCompiled() throws IOException {
        String page = Files.readString(Path.of("../../docs/lanes.md"));
        List<String> blocks = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL)
                .matcher(page)
                .results()
                .map(block -> block.group(1))
                .toList();

        assertThat(blocks).containsExactly(source("WordCountHandler"), source("Archiver"), source("Primes"));
    }

    @Test
    void handlerBeanIsAJobTypeOfTheApi() {
        countWords("{\"text\": \"accept now,\\n do  later\"}")
                .statusCode(200)
                .body("state", equalTo("succeeded"), "result.words", equalTo(4));
    }

    @Test
    void handlersInputIsCheckedAtSubmit() {
        countWords("{}").statusCode(400).body("detail", equalTo("input.text is required"));
        countWords("{\"text\": 7}").statusCode(400).body("detail", equalTo("input.text must be a string"));
        countWords("{\"txt\": \"\"}")
                .statusCode(400)
                .body("detail", equalTo("unknown field input.txt; the known ones are text"));
    }

    @Test
    void lambdaGivesItsResultToItsCaller(@TempDir Path folder) throws IOException {
        Task<Path> task = archiver.archive(Files.writeString(folder.resolve("log"), "one line"));

        try (var archive =
                new GZIPInputStream(Files.newInputStream(task.join().await().atMost(PATIENCE)))) {
            assertThat(archive).hasContent("one line");
        }
    }

    @Test
    void forEachGivesAResultForEachItem() {
        Task<List<BigInteger>> task = primes.after(
                Stream.of(1000, 1, 13, 90, 7).map(BigInteger::valueOf).toList());

        assertThat(task.join().await().atMost(PATIENCE))
                .map(BigInteger::intValue)
                .containsExactly(1009, 2, 17, 97, 11);
    }

    private static ValidatableResponse countWords(String input) {
        return given().contentType("application/json")
                .body("{\"type\": \"word-count\", \"input\": " + input + "}")
                .post("/v1/jobs?wait=2m")
                .then();
    }

    /** Without its package and imports. */
    private static String source(String name) throws IOException {
        String source = Files.readString(Path.of("src/test/java/dev/sluice/examples", name + ".java"));
        return source.substring(source.indexOf("@ApplicationScoped"));
    }
}
