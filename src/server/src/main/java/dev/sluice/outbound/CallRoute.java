package dev.sluice.outbound;

import io.netty.util.NetUtil;
import java.net.InetAddress;

/**
 * How a call gets to its destination.
 *
 * @param origin what the REST client is told to connect to
 * @param target what stands in the request line
 * @param unpinned whether the client resolves the name again, so that the address it connects to must be judged too
 */
record CallRoute(String origin, String target, boolean unpinned) {

    /** Plain HTTP connects to the very address that the guard saw. TLS must connect by name to check the certificate. */
    static CallRoute direct(Destination destination, InetAddress address) {
        boolean named = destination.host().address() == null;
        String origin = named && !destination.secure()
                ? "http://" + NetUtil.toSocketAddressString(NetUtil.toAddressString(address), destination.port())
                : destination.origin();
        return new CallRoute(origin, destination.target(), named && destination.secure());
    }

    /** TLS gets a tunnel to its destination. Plain HTTP names the destination in each request, so one pool serves all. */
    static CallRoute proxied(Destination destination) {
        if (destination.secure()) {
            return new CallRoute(destination.origin(), destination.target(), false);
        }
        String origin =
                destination.port() == 80 ? "http://" + destination.host().name() : destination.origin();
        return new CallRoute("http://proxied.invalid", origin + destination.target(), false);
    }
}
