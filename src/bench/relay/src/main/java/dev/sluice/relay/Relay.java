package dev.sluice.relay;

import com.fasterxml.jackson.databind.JsonNode;
import io.quarkus.rest.client.reactive.Url;
import io.smallrye.common.annotation.NonBlocking;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.net.URI;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.microprofile.rest.client.inject.RegisterRestClient;
import org.eclipse.microprofile.rest.client.inject.RestClient;

/** Sluice's stack with no queue: one request in, one REST-client call out, then the answer. */
@Path("/")
public class Relay {

    @RegisterRestClient(configKey = "target")
    public interface Target {
        @POST
        @Consumes(MediaType.APPLICATION_JSON)
        Uni<Void> post(@Url URI url, @HeaderParam("webhook-id") long id, String body);
    }

    private final AtomicLong ids = new AtomicLong();
    private final Target target;

    Relay(@RestClient Target target) {
        this.target = target;
    }

    @POST
    @Path("v1/jobs")
    public Uni<Response> relay(JsonNode job) {
        long id = ids.incrementAndGet();
        JsonNode input = job.path("input");
        return target.post(
                        URI.create(input.path("url").asText()),
                        id,
                        input.path("body").toString())
                .replaceWith(() ->
                        Response.accepted().header("Location", "/v1/jobs/" + id).build());
    }

    @GET
    @Path("q/health/ready")
    @NonBlocking
    public String ready() {
        return "ready";
    }
}
