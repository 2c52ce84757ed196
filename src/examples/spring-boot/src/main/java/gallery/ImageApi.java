package gallery;

import dev.sluice.client.Sluice;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class ImageApi {
    private final Sluice sluice;

    ImageApi(Sluice sluice) {
        this.sluice = sluice;
    }

    @PostMapping("/images/{id}/sizes/{width}")
    String resize(@PathVariable long id, @PathVariable int width) {
        return sluice.enqueue(new Resize(id, width));
    }

    @GetMapping(path = "/jobs/{id}", produces = MediaType.APPLICATION_JSON_VALUE)
    String job(@PathVariable String id) {
        return sluice.client().get(id).json().toString();
    }
}
