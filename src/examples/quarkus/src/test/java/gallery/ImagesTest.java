package gallery;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sluice.embedded.TestSluice;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.util.List;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ImagesTest {
    @Inject
    ImageApi api;

    @Inject
    TestSluice sluice;

    @Test
    void imageIsResizedLater() {
        String id = api.resize(7, 200);
        assertEquals(List.of(new Resize(7, 200)), sluice.enqueued(Resize.class));

        sluice.runDue();

        assertEquals(150, sluice.client().get(id).result().path("height").asInt());
    }
}
