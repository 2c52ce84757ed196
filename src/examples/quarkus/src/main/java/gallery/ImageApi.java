package gallery;

import dev.sluice.client.Sluice;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;

@Path("/")
public class ImageApi {
    private final Sluice sluice;

    ImageApi(Sluice sluice) {
        this.sluice = sluice;
    }

    @POST
    @Path("images/{id}/sizes/{width}")
    public String resize(long id, int width) {
        return sluice.enqueue(new Resize(id, width));
    }

    @GET
    @Path("jobs/{id}")
    @Produces(MediaType.APPLICATION_JSON)
    public String job(String id) {
        return sluice.client().get(id).json().toString();
    }
}
