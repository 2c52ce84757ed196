package dev.sluice.outbound;

import dev.sluice.job.Refusal;
import dev.sluice.outbound.AddressRules.Rule;
import dev.sluice.settings.Settings;
import inet.ipaddr.IPAddress;
import inet.ipaddr.ipv4.IPv4Address;
import inet.ipaddr.ipv6.IPv6Address;
import io.netty.util.NetUtil;
import io.quarkus.runtime.Startup;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which addresses a job may call. Allowing a wide range never opens a metadata service inside it. */
@Startup
@Singleton
public class DestinationGuard {
    /** Link-local ranges, then the metadata services of clouds that lie outside them. */
    private static final List<String> DENIED_BY_DEFAULT = List.of(
            "169.254.0.0/16",
            "fe80::/10",
            "fd00:ec2::/32",
            "fd20:ce::254",
            "fd00:c1::a9fe:a9fe",
            "fd00:a9fe:a9fe::1",
            "fd00:42::42",
            "100.100.100.200",
            "168.63.129.16",
            "192.0.0.192");

    private final AddressRules service;

    @Inject
    DestinationGuard(Settings settings) {
        this(
                settings.outbound().deny().orElse(List.of()),
                settings.outbound().allow().orElse(List.of()));
    }

    DestinationGuard(List<String> deny, List<String> allow) {
        try {
            service = new AddressRules(
                    "sluice.outbound",
                    Stream.concat(DENIED_BY_DEFAULT.stream(), deny.stream()).toList(),
                    allow);
        } catch (Refusal mistake) {
            throw new ConfigurationException(mistake.getMessage());
        }
    }

    /** Checks a URL at submit. A name is judged only when it is called, by what it resolves to then. */
    public void check(String field, Destination destination) {
        InetAddress address = destination.host().address();
        String objection = address == null ? null : objection(address);
        if (objection != null) {
            throw Refusal.invalid(field + ": " + objection);
        }
    }

    /** Why this address may not be called, or null if it may. */
    @Nullable
    String objection(InetAddress address) {
        byte[] bytes = address.getAddress();
        IPAddress called = address instanceof Inet4Address ? new IPv4Address(bytes) : new IPv6Address(bytes);
        Rule denial = denial(called);
        for (IPAddress alias : Aliases.of(called)) {
            denial = denial == null ? denial(alias) : denial;
        }
        return denial == null
                ? null
                : "the address " + NetUtil.toAddressString(address) + " is in " + denial.entry() + ", which "
                        + denial.owner() + ".deny denies; add it to " + denial.owner() + ".allow to permit it";
    }

    private @Nullable Rule denial(IPAddress address) {
        Rule rule = service.deciding(address);
        return rule == null || rule.allows() ? null : rule;
    }
}
