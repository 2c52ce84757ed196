package dev.sluice.outbound;

import dev.sluice.address.AddressRules;
import dev.sluice.address.AddressRules.Rule;
import dev.sluice.job.QueueCheck;
import dev.sluice.job.QueueOptions.Outbound;
import dev.sluice.job.Refusal;
import dev.sluice.settings.ServerSettings;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which addresses a job may call, by the service's rules and its queue's. What a queue denies is denied. What it
 * allows is permitted, unless the service denies a narrower range, or one that is denied by default.
 */
@Startup
@Singleton
public class DestinationGuard {
    private static final String SETTINGS = "sluice.outbound";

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

    private static final int REMEMBERED = 1000;

    private final AddressRules byDefault = new AddressRules(SETTINGS, DENIED_BY_DEFAULT, List.of());
    private final Map<Outbound, AddressRules> ofQueues = new ConcurrentHashMap<>();
    /** Addresses that the service's rules alone have let through. Most calls go to a few. */
    private final Set<InetAddress> permitted = ConcurrentHashMap.newKeySet();

    private final AddressRules service;

    @Inject
    DestinationGuard(ServerSettings settings) {
        this(
                settings.outbound().deny().orElse(List.of()),
                settings.outbound().allow().orElse(List.of()));
    }

    DestinationGuard(List<String> deny, List<String> allow) {
        try {
            service = new AddressRules(
                    SETTINGS,
                    Stream.concat(DENIED_BY_DEFAULT.stream(), deny.stream()).toList(),
                    allow);
        } catch (Refusal mistake) {
            throw new ConfigurationException(mistake.getMessage());
        }
    }

    /** Checks a URL at submit. A name is judged only when it is called, by what it resolves to then. */
    public QueueCheck check(String field, Destination destination) {
        InetAddress address = destination.host().address();
        if (address == null) {
            return QueueCheck.NONE;
        }
        return queue -> {
            String objection = objection(address, queue.outbound());
            if (objection != null) {
                throw Refusal.invalid(field + ": " + objection);
            }
        };
    }

    /** As {@link #check}, for the URLs of a list. A URL that cannot be read is refused at once. */
    public QueueCheck checkAll(String field, List<String> urls) {
        Map<Host, QueueCheck> checks = new LinkedHashMap<>();
        for (int i = 0; i < urls.size(); i++) {
            String item = field + "[" + i + "]";
            Destination destination = Destination.parse(item, urls.get(i));
            if (destination.host().address() != null) {
                checks.putIfAbsent(destination.host(), check(item, destination));
            }
        }
        return queue -> checks.values().forEach(check -> check.against(queue));
    }

    /** Why this address may not be called, or null if it may. */
    @Nullable
    String objection(InetAddress address, @Nullable Outbound queue) {
        if (queue == null && permitted.contains(address)) {
            return null;
        }
        String objection = judge(address, queue);
        if (queue == null && objection == null) {
            if (permitted.size() > REMEMBERED) {
                permitted.clear();
            }
            permitted.add(address);
        }
        return objection;
    }

    private @Nullable String judge(InetAddress address, @Nullable Outbound queue) {
        byte[] bytes = address.getAddress();
        IPAddress called = address instanceof Inet4Address ? new IPv4Address(bytes) : new IPv6Address(bytes);
        Rule denial = denial(called, queue);
        for (IPAddress alias : Aliases.of(called)) {
            denial = denial == null ? denial(alias, queue) : denial;
        }
        return denial == null
                ? null
                : "the address " + NetUtil.toAddressString(address) + " is in " + denial.entry() + ", which "
                        + denial.owner() + ".deny denies; add it to " + denial.owner() + ".allow to permit it";
    }

    private @Nullable Rule denial(IPAddress address, @Nullable Outbound queue) {
        Rule own = queue == null ? null : rulesOf(queue).deciding(address);
        if (own != null && !own.allows()) {
            return own;
        }
        Rule general = service.deciding(address);
        if (general == null || general.allows()) {
            return null;
        }
        boolean lifted = own != null && own.prefix() >= general.prefix() && byDefault.deciding(address) == null;
        return lifted ? null : general;
    }

    private AddressRules rulesOf(Outbound queue) {
        if (ofQueues.size() > REMEMBERED) {
            ofQueues.clear();
        }
        return ofQueues.computeIfAbsent(queue, AddressRules::of);
    }
}
