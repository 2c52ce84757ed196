package gallery;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

@SpringBootApplication
public class Gallery {
    public static void main(String[] arguments) {
        SpringApplication.run(Gallery.class, arguments);
    }
}
