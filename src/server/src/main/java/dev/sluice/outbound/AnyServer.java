package dev.sluice.outbound;

import io.quarkus.rest.client.reactive.NotBody;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HEAD;
import jakarta.ws.rs.OPTIONS;
import jakarta.ws.rs.PATCH;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.core.Response;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.rest.client.inject.RegisterRestClient;

/**
 * The MicroProfile REST client of every outbound call. The {@link Exchange} supplies the URL, headers and body, and
 * streams the response to its reader, so the answers here have only a status.
 */
@RegisterRestClient
public interface AnyServer {

    @POST
    CompletionStage<Response> post(@NotBody Exchange exchange);

    @GET
    CompletionStage<Response> get(@NotBody Exchange exchange);

    @PUT
    CompletionStage<Response> put(@NotBody Exchange exchange);

    @PATCH
    CompletionStage<Response> patch(@NotBody Exchange exchange);

    @DELETE
    CompletionStage<Response> delete(@NotBody Exchange exchange);

    @HEAD
    CompletionStage<Response> head(@NotBody Exchange exchange);

    @OPTIONS
    CompletionStage<Response> options(@NotBody Exchange exchange);
}
