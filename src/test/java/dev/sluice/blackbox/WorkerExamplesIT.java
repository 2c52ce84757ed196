package dev.sluice.blackbox;

import static dev.sluice.blackbox.harness.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.blackbox.harness.Background;
import dev.sluice.blackbox.harness.Language;
import dev.sluice.blackbox.harness.Service;
import dev.sluice.blackbox.harness.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the programs of the page on workers. They come in pairs: a worker, then a producer that prints a result. */
class WorkerExamplesIT {

    @AutoClose
    private static Service service;

    @BeforeAll
    static void startService() {
        service = Service.on(Store.MEMORY).start();
    }

    @ParameterizedTest
    @CsvSource({"PYTHON, python", "NODE, js", "JAVA, java"})
    void firstWorkerTakesUnderTenLines(Language language, String fence) throws IOException {
        List<String> programs = programs(fence);

        assertThat(programs.get(0).lines()).hasSizeLessThan(10);
        assertThat(run(language, programs.get(0), programs.get(1))).containsPattern("^\\W+width\\W+100\\W+$");
    }

    @Test
    void workflowPublishesWhatWasEncoded() throws IOException {
        List<String> programs = programs("python");

        assertThat(run(Language.PYTHON, programs.get(2), programs.get(3))).isEqualTo("{'published': ['talk.mp4']}");
    }

    private static String run(Language language, String worker, String producer) {
        int earlier = service.list("/v1/workers").size();
        try (var working = new Background(language.script(worker), Map.of())) {
            eventually()
                    .untilAsserted(() -> assertThat(service.list("/v1/workers"))
                            .as(working.output())
                            .hasSizeGreaterThan(earlier));
            try (var producing = new Background(language.script(producer), Map.of())) {
                return producing.result();
            }
        }
    }

    private static List<String> programs(String fence) throws IOException {
        return Pattern.compile("(?ms)^```" + fence + "\n(.*?)^```$")
                .matcher(Files.readString(Path.of("docs/workers.md")))
                .results()
                .map(block -> block.group(1).replace("localhost:8080", "127.0.0.1:" + service.port()))
                .toList();
    }
}
