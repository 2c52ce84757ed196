package gallery;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sluice.embedded.TestSluice;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest(properties = "sluice.store=test")
class ImagesTest {
    @Autowired
    ImageApi api;

    @Autowired
    TestSluice sluice;

    @Test
    void imageIsResizedLater() {
        String id = api.resize(7, 200);
        assertEquals(List.of(new Resize(7, 200)), sluice.enqueued(Resize.class));

        sluice.runDue();

        assertEquals(150, sluice.client().get(id).result().path("height").asInt());
    }
}
