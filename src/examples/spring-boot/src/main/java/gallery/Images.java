package gallery;

import dev.sluice.client.Handles;
import org.springframework.stereotype.Service;

@Service
class Images {
    record Size(int width, int height) {}

    private final Scaler scaler;

    Images(Scaler scaler) {
        this.scaler = scaler;
    }

    @Handles
    Size resize(Resize input) throws InterruptedException {
        return new Size(input.width(), scaler.scale(input.width()));
    }
}
