package dev.sluice.blackbox;

import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Background;
import dev.sluice.blackbox.harness.Language;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.testkit.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the programs of the manual. They come in pairs: a worker, then a producer that prints a result. */
class WorkerExamplesIT {

    @AutoClose
    private static Service service;

    @BeforeAll
    static void startService() {
        service = Service.on(Store.MEMORY).start();
    }

    @ParameterizedTest
    @CsvSource({"PYTHON, python, README.md", "NODE, js, docs/node.md", "JAVA, java, docs/extending.md"})
    void firstWorkerTakesUnderTenLines(Language language, String fence, String page) throws IOException {
        List<String> programs = programs(page, fence);

        assertThat(programs.get(0).lines()).hasSizeLessThan(10);
        assertThat(run(language, programs.get(0), programs.get(1))).containsPattern("^\\W+width\\W+100\\W+$");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "NODE | js | { refunded: 'pay-7' }",
                "PYTHON | python | send_mail, approved by ada",
                "JAVA | java | [1,4,9]"
            })
    void durableFunctionGivesItsResult(Language language, String fence, String printed) throws IOException {
        List<String> programs = programs("docs/durable.md", fence);

        assertThat(run(language, programs.get(0), programs.get(1))).isEqualTo(printed);
    }

    @Test
    void recipeMergesItsPartsOrCleansUp(@TempDir Path parent) throws IOException {
        List<String> programs = programs("docs/recipes.md", "python");
        Path uploads = Files.createDirectory(parent.resolve("uploads"));
        Files.writeString(uploads.resolve("a.txt"), "one two");
        Files.writeString(uploads.resolve("b.txt"), "three");

        assertThat(run(Language.PYTHON, programs.get(0), programs.get(1), uploads))
                .isEqualTo("succeeded 3");

        Files.write(uploads.resolve("c.png"), new byte[] {(byte) 0x89, 'P'});
        assertThat(run(Language.PYTHON, programs.get(0), programs.get(1), uploads))
                .isEqualTo("cancelled None");
        assertThat(parent.resolve("uploads.rejected")).isDirectory();
    }

    private static String run(Language language, String worker, String producer, Path... arguments) {
        var command = new ArrayList<>(language.script(producer));
        Stream.of(arguments).map(Path::toString).forEach(command::add);
        int earlier = service.list("/v1/workers").size();
        try (var working = new Background(language.script(worker), Map.of())) {
            eventually()
                    .untilAsserted(() -> assertThat(service.list("/v1/workers"))
                            .as(working.output())
                            .hasSizeGreaterThan(earlier));
            try (var producing = new Background(command, Map.of())) {
                return producing.result();
            }
        }
    }

    /** A block that does not begin with an import is an excerpt, and no program. */
    private static List<String> programs(String page, String fence) throws IOException {
        return Pattern.compile("(?ms)^```" + fence + "\n((?:import|from) .*?)^```$")
                .matcher(Files.readString(Path.of(page)))
                .results()
                .map(block -> block.group(1).replace("localhost:8080", "127.0.0.1:" + service.port()))
                .toList();
    }
}
