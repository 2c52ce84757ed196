package dev.sluice.quarkus.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.fail;

import dev.sluice.client.Handles;
import dev.sluice.client.JobType;
import io.quarkus.test.QuarkusUnitTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TwoHandlersTest {
    @RegisterExtension
    static final QuarkusUnitTest APPLICATION = new QuarkusUnitTest()
            .withEmptyApplication()
            .assertException(failure -> assertThat(failure)
                    .hasMessageContainingAll("\"resize\" has two handlers", "$Images.resize", "$Thumbnails.shrink")
                    .hasStackTraceContaining(HandlesProcessor.class.getName()));

    @JobType("resize")
    record Resize(int width) {}

    static class Images {
        @Handles
        void resize(Resize input) {}
    }

    static class Thumbnails {
        @Handles
        void shrink(Resize input) {}
    }

    @Test
    void buildFailsAndNamesBoth() {
        fail("the application was built");
    }
}
