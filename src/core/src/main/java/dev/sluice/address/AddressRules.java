package dev.sluice.address;

import dev.sluice.job.QueueOptions;
import dev.sluice.job.Refusal;
import inet.ipaddr.AddressStringParameters.RangeParameters;
import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import inet.ipaddr.IPAddressStringParameters;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pair of {@code deny} and {@code allow} lists. The narrowest range that holds an address decides; allow wins a tie. */
public final class AddressRules {
    private static final int MOST_ENTRIES = 1000;
    private static final List<String> PRIVATE = List.of(
            "0.0.0.0/8",
            "10.0.0.0/8",
            "100.64.0.0/10",
            "127.0.0.0/8",
            "172.16.0.0/12",
            "192.0.0.0/24",
            "192.168.0.0/16",
            "198.18.0.0/15",
            "240.0.0.0/4",
            "::/127",
            "fc00::/7");

    /** The library's other notations would give a typing mistake a meaning. */
    private static final IPAddressStringParameters CIDR_ONLY = new IPAddressStringParameters.Builder()
            .allowEmpty(false)
            .allowAll(false)
            .allowSingleSegment(false)
            .allowPrefixOnly(false)
            .allowMask(false)
            .allow_inet_aton(false)
            .allowWildcardedSeparator(false)
            .setRangeOptions(RangeParameters.NO_RANGE)
            .toParams();

    /** One entry of a list. Its owner is what holds the lists, such as {@code sluice.outbound}. */
    public record Rule(String owner, String entry, IPAddress range, boolean allows) {
        public int prefix() {
            return range.getPrefixLength();
        }
    }

    /** In the order in which they are asked. */
    private final List<Rule> rules;

    /** Throws a {@link Refusal} for an entry that is no range. */
    public AddressRules(String owner, List<String> deny, List<String> allow) {
        rules = Stream.concat(rules(owner, allow, true), rules(owner, deny, false))
                .sorted(Comparator.comparingInt(Rule::prefix).reversed())
                .toList();
    }

    /** A queue's own. Were it a method of that record, the binary would open the whole library to reflection. */
    public static AddressRules of(QueueOptions.Outbound queue) {
        return new AddressRules("the queue's outbound", entries("deny", queue.deny()), entries("allow", queue.allow()));
    }

    /** Null for an address in no range. */
    public @Nullable Rule deciding(IPAddress address) {
        for (Rule rule : rules) {
            if (rule.range().contains(address)) {
                return rule;
            }
        }
        return null;
    }

    private static List<String> entries(String name, @Nullable List<String> list) {
        if (list != null && list.size() > MOST_ENTRIES) {
            throw Refusal.invalid("outbound." + name + " may have " + MOST_ENTRIES + " entries, not " + list.size());
        }
        return list == null ? List.of() : list;
    }

    private static Stream<Rule> rules(String owner, List<String> entries, boolean allows) {
        String list = owner + (allows ? ".allow" : ".deny");
        return entries.stream()
                .map(entry -> String.valueOf(entry).strip())
                .flatMap(entry -> entry.equalsIgnoreCase("private") ? PRIVATE.stream() : Stream.of(entry))
                .map(entry -> new Rule(owner, entry, range(list, entry), allows));
    }

    private static IPAddress range(String list, String entry) {
        IPAddress address = new IPAddressString(entry, CIDR_ONLY).getAddress();
        if (address == null) {
            throw Refusal.invalid(list + " holds \"" + entry
                    + "\"; each entry must be a CIDR range such as 10.0.0.0/8, an IP address, or private");
        }
        IPAddress range = address.isPrefixed() ? address.toPrefixBlock() : address;
        // The JDK gives a mapped address as IPv4.
        return (range.isIPv6() && range.toIPv6().isIPv4Mapped() ? range.toIPv4() : range).assignPrefixForSingleBlock();
    }
}
