package gallery;

import jakarta.enterprise.context.ApplicationScoped;

/** Stands for slow work. */
@ApplicationScoped
class Scaler {
    int scale(int width) throws InterruptedException {
        Thread.sleep(2000);
        return width * 3 / 4;
    }
}
