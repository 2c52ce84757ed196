package dev.sluice.outbound;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.Optional;

/** A CIDR block of IPv4 or IPv6 addresses. */
final class AddressRange {
    private final String text;
    private final byte[] network;
    private final int prefix;

    private AddressRange(String text, byte[] network, int prefix) {
        this.text = text;
        this.network = network;
        this.prefix = prefix;
    }

    /** Reads {@code 10.0.0.0/8}, {@code fc00::/7} or a single address. */
    static Optional<AddressRange> parse(String text) {
        String[] parts = text.split("/", 2);
        InetAddress address = NetUtil.createInetAddressFromIpAddressString(parts[0]);
        if (address == null || (parts.length == 2 && !parts[1].matches("\\d{1,3}"))) {
            return Optional.empty();
        }
        byte[] network = address.getAddress();
        int bits = network.length * Byte.SIZE;
        int prefix = parts.length == 2 ? Integer.parseInt(parts[1]) : bits;
        return prefix > bits ? Optional.empty() : Optional.of(new AddressRange(text, network, prefix));
    }

    boolean contains(byte[] address) {
        if (address.length != network.length) {
            return false;
        }
        int whole = prefix / Byte.SIZE;
        int mask = (0xFF00 >> (prefix % Byte.SIZE)) & 0xFF;
        return Arrays.equals(address, 0, whole, network, 0, whole)
                && (mask == 0 || ((address[whole] ^ network[whole]) & mask) == 0);
    }

    int prefix() {
        return prefix;
    }

    @Override
    public String toString() {
        return text;
    }
}
