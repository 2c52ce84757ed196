package dev.sluice.embedded;

import static dev.sluice.embedded.Fixtures.open;
import static dev.sluice.embedded.Fixtures.withSettings;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sluice.client.Handles;
import dev.sluice.client.JobType;
import dev.sluice.client.NewJob;
import dev.sluice.client.Sluice;
import dev.sluice.embedded.Fixtures.Hold;
import dev.sluice.embedded.Fixtures.Images;
import dev.sluice.embedded.Fixtures.Resize;
import dev.sluice.job.SetupException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class MistakesTest {
    @JobType("draw")
    record Draw(List<Runnable> shapes) {}

    @JobType("report")
    record Report() {}

    static class Second {
        @Handles
        void again(Resize input) {}
    }

    static class Unreadable {
        @Handles
        void draw(Draw input) {}
    }

    static class Unmarked {
        @Handles
        void text(String input) {}
    }

    static class Twofold {
        @Handles
        void both(Hold first, Resize second) {}
    }

    static class Static {
        @Handles
        static void hold(Hold input) {}
    }

    static class BuiltIn {
        @Handles
        void report(Report input) {}
    }

    static class Idle {}

    static Stream<Arguments> wrongHandlerNamesItsClass() {
        return Stream.of(
                arguments(new Second(), "has two handlers: " + Images.class.getName()),
                arguments(new Unreadable(), "MistakesTest$Draw, cannot be read from JSON: java.lang.Runnable"),
                arguments(new Unmarked(), "java.lang.String, which lacks @JobType"),
                arguments(new Twofold(), "must take one input"),
                arguments(new Static(), "must not be private or static"),
                arguments(new BuiltIn(), "cannot take the job type \"report\""),
                arguments(new Idle(), "has no method that is marked @Handles"));
    }

    @ParameterizedTest
    @MethodSource
    void wrongHandlerNamesItsClass(Object handler, String message) {
        assertThatThrownBy(() -> open(withSettings("store=memory"), new Images(), handler))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll(handler.getClass().getName(), message);
    }

    static Stream<Arguments> wrongJobIsRefused() {
        return Stream.of(
                arguments("text", "java.lang.String"),
                arguments(new Hold(), "No @Handles method takes a " + Hold.class.getName()),
                arguments(NewJob.of(new Resize(7, 200)).queue("mail"), "sluice.queues.NAME.capacity"),
                arguments(
                        NewJob.of(new Resize(7, 200)).callback("http://localhost/"), "callback needs Sluice's server"),
                arguments(NewJob.of("fetch", Map.of()), "a fetch job needs Sluice's server"));
    }

    @ParameterizedTest
    @MethodSource
    void wrongJobIsRefused(Object job, String message) {
        try (Sluice sluice = Embedded.inMemory().handle(new Images()).start()) {
            assertThatThrownBy(() -> sluice.enqueue(job)).hasMessageContaining(message);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            concurency=4                | sluice.concurency is not a setting
            concurrency=0               | sluice.concurrency must be a whole number from 1 to 10000, not "0"
            drain=soon                  | sluice.drain must be
            queue.when-full=drop        | sluice.queue.when-full must be wait or reject, not "drop"
            memory.max-bytes=lots       | sluice.memory.max-bytes must be a size
            token=secret                | sluice.token is a setting that only Sluice's server has
            outbound.allow=example.org  | sluice.outbound.allow is a setting that only Sluice's server has
            postgres.url=postgres://db  | An application keeps its jobs in its own data source
            url=http://localhost:1      | sluice.url and sluice.store both say where the jobs are
            store=postgres              | the application has no PostgreSQL data source
            store=redis                 | sluice.store must be sqlite, postgres, memory or test
            queues.mail.order=random    | sluice.queues.mail: order
            schedules.night.type=resize | sluice.schedules.night: cron
            """)
    void wrongSettingStopsTheStart(String setting, String message) {
        assertThatThrownBy(() -> open(withSettings("store=memory", setting), new Images()))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining(message);
    }

    @Test
    void handlerAfterTheStartIsRefused() {
        try (Sluice sluice = Embedded.inMemory().handle(new Images()).start()) {
            assertThatThrownBy(() -> sluice.handle(new Fixtures.Gate())).hasMessageContaining("before the start");
        }
    }
}
