package dev.sluice.outbound;

import io.quarkus.rest.client.reactive.NotBody;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.core.Response;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.rest.client.inject.RegisterRestClient;

/** The MicroProfile REST client of every outbound call. The {@link Exchange} supplies method, URL, headers and body. */
@RegisterRestClient
public interface AnyServer {

    /** The answer has no body: the exchange has streamed that to its reader. */
    @GET
    CompletionStage<Response> send(@NotBody Exchange exchange);
}
