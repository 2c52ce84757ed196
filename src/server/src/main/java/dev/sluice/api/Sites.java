package dev.sluice.api;

import io.netty.util.NetUtil;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import java.util.Locale;

/** Tells the requests that a foreign web page makes a browser send from those of programs and of the dashboard. */
final class Sites {
    private Sites() {}

    /** A page that has pointed its own name at 127.0.0.1 still sends that name. */
    static boolean isAddressedToLoopback(HttpServerRequest request) {
        HostAndPort authority = request.authority();
        if (authority == null) {
            return request.getHeader(HttpHeaders.HOST) == null;
        }
        String host = authority.host().toLowerCase(Locale.ROOT);
        return host.equals("localhost")
                || host.equals("[::1]")
                || (host.startsWith("127.") && NetUtil.isValidIpV4Address(host))
                || host.endsWith(".localhost");
    }

    /** A link from elsewhere may be followed: it changes nothing, and its page cannot read the answer. */
    static boolean isFromAnotherSite(HttpServerRequest request) {
        String site = request.getHeader("Sec-Fetch-Site");
        if (site != null) {
            boolean link =
                    HttpMethod.GET.equals(request.method()) && "document".equals(request.getHeader("Sec-Fetch-Dest"));
            return !site.equals("same-origin") && !site.equals("none") && !link;
        }
        // Over plain HTTP to another machine, browsers send Origin alone.
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        return origin != null && !origin.endsWith("://" + request.authority());
    }
}
