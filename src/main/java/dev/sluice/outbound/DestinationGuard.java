package dev.sluice.outbound;

import dev.sluice.job.Refusal;
import dev.sluice.settings.Settings;
import io.netty.util.NetUtil;
import io.quarkus.runtime.Startup;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which addresses a job may call. The narrowest range that holds an address decides, and {@code allow} wins a
 * tie, so allowing a wide range never opens a metadata service inside it.
 */
@Startup
@Singleton
public class DestinationGuard {
    private static final String DENY = "sluice.outbound.deny";
    private static final String ALLOW = "sluice.outbound.allow";

    /** Link-local ranges, then the metadata services outside them: AWS, Google, Alibaba, Azure and Oracle. */
    private static final List<String> DENIED_BY_DEFAULT = List.of(
            "169.254.0.0/16",
            "fe80::/10",
            "fd00:ec2::/32",
            "fd20:ce::254",
            "100.100.100.200",
            "168.63.129.16",
            "192.0.0.192");

    private static final List<String> PRIVATE = List.of(
            "0.0.0.0/8",
            "10.0.0.0/8",
            "100.64.0.0/10",
            "127.0.0.0/8",
            "172.16.0.0/12",
            "192.168.0.0/16",
            "::/127",
            "fc00::/7");

    private static final AddressRange NAT64 = AddressRange.parse("64:ff9b::/96").orElseThrow();
    private static final AddressRange SIX_TO_FOUR =
            AddressRange.parse("2002::/16").orElseThrow();

    private record Rule(AddressRange range, boolean allows) {}

    /** In the order in which they are asked. */
    private final List<Rule> rules;

    @Inject
    DestinationGuard(Settings settings) {
        this(
                settings.outbound().deny().orElse(List.of()),
                settings.outbound().allow().orElse(List.of()));
    }

    DestinationGuard(List<String> deny, List<String> allow) {
        Stream<Rule> allowing = ranges(ALLOW, allow.stream()).map(range -> new Rule(range, true));
        Stream<Rule> denying = ranges(DENY, Stream.concat(DENIED_BY_DEFAULT.stream(), deny.stream()))
                .map(range -> new Rule(range, false));
        rules = Stream.concat(allowing, denying)
                .sorted(Comparator.comparingInt(rule -> -rule.range().prefix()))
                .toList();
    }

    /** Checks a URL at submit. A name is judged only when it is called, by what it resolves to then. */
    public void check(String field, @Nullable String url) {
        InetAddress address = Destination.parse(field, url).address();
        String objection = address == null ? null : objection(address);
        if (objection != null) {
            throw Refusal.invalid(field + ": " + objection);
        }
    }

    /** Why this address may not be called, or null if it may. */
    @Nullable
    String objection(InetAddress address) {
        byte[] bytes = address.getAddress();
        AddressRange denied = denying(bytes);
        if (denied == null) {
            byte[] reached = standsFor(address, bytes);
            denied = reached == null ? null : denying(reached);
        }
        return denied == null
                ? null
                : "the address " + NetUtil.toAddressString(address) + " is in " + denied + ", which " + DENY
                        + " denies; add it to " + ALLOW + " to permit it";
    }

    private @Nullable AddressRange denying(byte[] address) {
        for (Rule rule : rules) {
            if (rule.range().contains(address)) {
                return rule.allows() ? null : rule.range();
            }
        }
        return null;
    }

    /** The other address that a call to this one really reaches. */
    private static byte @Nullable [] standsFor(InetAddress address, byte[] bytes) {
        if (address.isAnyLocalAddress()) {
            return NetUtil.createByteArrayFromIpAddressString(bytes.length == 4 ? "127.0.0.1" : "::1");
        } else if (NAT64.contains(bytes)) {
            return Arrays.copyOfRange(bytes, 12, 16);
        }
        return SIX_TO_FOUR.contains(bytes) ? Arrays.copyOfRange(bytes, 2, 6) : null;
    }

    private static Stream<AddressRange> ranges(String setting, Stream<String> entries) {
        return entries.map(String::strip)
                .flatMap(entry -> entry.equalsIgnoreCase("private") ? PRIVATE.stream() : Stream.of(entry))
                .map(
                        entry -> AddressRange.parse(entry)
                                .orElseThrow(
                                        () -> new ConfigurationException(
                                                setting + " holds \"" + entry
                                                        + "\"; each entry must be a CIDR range such as 10.0.0.0/8, an IP address, or private")));
    }
}
