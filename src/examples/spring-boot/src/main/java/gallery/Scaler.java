package gallery;

import org.springframework.stereotype.Service;

/** Stands for slow work. */
@Service
class Scaler {
    int scale(int width) throws InterruptedException {
        Thread.sleep(2000);
        return width * 3 / 4;
    }
}
