package dev.sluice.dashboard;

import dev.sluice.access.Needs;
import dev.sluice.access.Scope;
import dev.sluice.job.Refusal;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.EntityTag;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Request;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import org.jboss.resteasy.reactive.RestPath;

/** Serves the styles and scripts from the class path. Vert.x's own static handler would unpack them to a folder. */
@Path("/assets/{name}")
class AssetsResource {
    private static final Map<String, String> LIBRARIES = Map.of(
            "htmx.js", "/META-INF/resources/webjars/htmx.org/2.0.10/dist/htmx.min.js",
            "idiomorph.js", "/dashboard/vendor/idiomorph-0.8.0.min.js");
    private static final Pattern OWN = Pattern.compile("[a-z]+\\.(css|js|svg)");
    private static final Map<String, String> TYPES =
            Map.of("css", "text/css;charset=UTF-8", "js", "text/javascript;charset=UTF-8", "svg", "image/svg+xml");

    /** Returns no {@code Uni}, so it runs on a worker thread. Any token may be shown a page that refuses it. */
    @GET
    @Needs({Scope.READ, Scope.SUBMIT, Scope.WORK, Scope.OPERATE})
    public Response asset(@RestPath String name, Request request) throws IOException {
        byte[] content = read(name);
        CRC32 checksum = new CRC32();
        checksum.update(content);
        EntityTag version = new EntityTag(Long.toHexString(checksum.getValue()));
        Response.ResponseBuilder answer = request.evaluatePreconditions(version) == null
                ? Answers.secured(Response.Status.OK)
                        .entity(content)
                        .type(TYPES.get(name.substring(name.indexOf('.') + 1)))
                : Answers.secured(Response.Status.NOT_MODIFIED);
        return answer.tag(version).header(HttpHeaders.CACHE_CONTROL, "no-cache").build();
    }

    private static byte[] read(String name) throws IOException {
        String path = LIBRARIES.getOrDefault(name, "/dashboard/" + name);
        try (InputStream asset = OWN.matcher(name).matches() ? AssetsResource.class.getResourceAsStream(path) : null) {
            if (asset == null) {
                throw Refusal.notFound("there is no asset named " + name);
            }
            return asset.readAllBytes();
        }
    }
}
