package dev.sluice.outbound;

import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import inet.ipaddr.ipv4.IPv4Address;
import inet.ipaddr.ipv6.IPv6Address;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The other addresses that a call to one address may really reach. */
final class Aliases {
    private static final IPAddress LOCAL_NAT64 = new IPAddressString("64:ff9b:1::/48").getAddress();

    private Aliases() {}

    static List<IPAddress> of(IPAddress address) {
        if (address.isZero()) {
            return List.of(new IPAddressString(address.isIPv4() ? "127.0.0.1" : "::1").getAddress());
        }
        return address.isIPv4() ? List.of() : inside(address.toIPv6());
    }

    private static List<IPAddress> inside(IPv6Address address) {
        byte[] bytes = address.getBytes();
        List<IPAddress> inside = new ArrayList<>();
        if (address.is6To4()) {
            inside.add(address.get6To4IPv4Address());
        } else if (address.isWellKnownIPv4Translatable() || address.isIPv4Translatable()) {
            inside.add(address.getEmbeddedIPv4Address());
        } else if (LOCAL_NAT64.contains(address)) {
            // The network chooses a prefix of 48, 56, 64 or 96 bits (RFC 6052), so each reading is judged. One that
            // starts with a zero is only the padding of another.
            Stream.of(
                            ipv4(bytes, 6, 7, 9, 10),
                            ipv4(bytes, 7, 9, 10, 11),
                            ipv4(bytes, 9, 10, 11, 12),
                            ipv4(bytes, 12, 13, 14, 15))
                    .filter(reading -> !reading.getSegment(0).isZero())
                    .forEach(inside::add);
        }
        return inside;
    }

    private static IPv4Address ipv4(byte[] bytes, int a, int b, int c, int d) {
        return new IPv4Address(new byte[] {bytes[a], bytes[b], bytes[c], bytes[d]});
    }
}
