package dev.sluice.outbound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.job.QueueOptions;
import dev.sluice.job.Refusal;
import io.netty.util.NetUtil;
import io.quarkus.runtime.configuration.ConfigurationException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The guard as a pure function: nothing here opens a socket or looks up a name. */
class DestinationGuardTest {
    private static final DestinationGuard DEFAULT = new DestinationGuard(List.of(), List.of());
    private static final DestinationGuard NO_PRIVATE = new DestinationGuard(List.of("private"), List.of());

    @ParameterizedTest
    @ValueSource(
            strings = {
                "169.254.0.0",
                "169.254.169.254",
                "169.254.255.255",
                "fe80::1",
                "febf::1",
                "fd00:ec2::254",
                "fd00:c1::a9fe:a9fe",
                "fd00:a9fe:a9fe::1",
                "fd00:42::42",
                "192.0.0.192",
                "64:ff9b:1::a9fe:a9fe",
                "64:ff9b:1:a9fe:a9:fe00::",
                "64:ff9b:1:7a9:fe:a9fe::",
                "64:ff9b:1:7:a9:fea9:fe00:0",
                "::ffff:0:a9fe:a9fe",
                "100.100.100.200",
                "168.63.129.16",
                "::ffff:169.254.169.254",
                "64:ff9b::a9fe:a9fe",
                "2002:a9fe:a9fe::"
            })
    void linkLocalAndMetadataStayDeniedWhateverWiderRangeIsSet(String address) {
        assertThat(permits(DEFAULT, address)).isFalse();
        assertThat(permits(
                        new DestinationGuard(List.of("10.0.0.0/8"), List.of("private", "0.0.0.0/0", "::/0")), address))
                .isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0.0.0.0",
                "10.0.0.1",
                "100.64.0.0",
                "100.127.255.255",
                "127.0.0.1",
                "127.255.0.9",
                "172.16.0.0",
                "172.31.255.255",
                "192.168.1.1",
                "192.0.0.1",
                "198.18.0.0",
                "198.19.255.255",
                "240.0.0.0",
                "255.255.255.255",
                "64:ff9b:1::a00:1",
                "::",
                "::1",
                "fc00::1",
                "fdff::1",
                "::ffff:10.0.0.1"
            })
    void privateAddressesAreDeniedOnlyOnRequest(String address) {
        assertThat(permits(DEFAULT, address)).isTrue();
        assertThat(permits(NO_PRIVATE, address)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "9.255.255.255",
                "11.0.0.0",
                "100.63.255.255",
                "100.128.0.0",
                "169.253.255.255",
                "169.255.0.0",
                "172.15.255.255",
                "172.32.0.0",
                "2001:db8::1",
                "fec0::1",
                "198.20.0.0",
                "192.0.1.0",
                "64:ff9b:1::cb00:7101",
                "64:ff9b:1:cb00:71:100::",
                "64:ff9b::cb00:7101"
            })
    void neighboursOfTheRangesArePermitted(String address) {
        assertThat(permits(NO_PRIVATE, address)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "private,      10.1.2.0/24,    10.1.2.3,    true",
        "private,      10.1.2.0/24,    10.1.3.3,    false",
        "10.1.2.3,     10.0.0.0/8,     10.1.2.3,    false",
        "10.0.0.0/8,   10.0.0.0/8,     10.1.2.3,    true",
        "0.0.0.0/0,    203.0.113.0/25, 203.0.113.128, false",
        "10.1.2.3/8,   11.0.0.0,       10.9.9.9,    false",
        "::ffff:10.0.0.0/104, 11.0.0.0, 10.9.9.9,   false",
        "private,      169.254.1.1,    169.254.1.1, true",
        "127.0.0.0/8,  10.0.0.0/8,     0.0.0.0,     false",
    })
    void theNarrowestRangeDecidesAndAllowWinsATie(String deny, String allow, String address, boolean permitted) {
        assertThat(permits(new DestinationGuard(List.of(deny), List.of(allow)), address))
                .isEqualTo(permitted);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://10.0.0.1/",
                "https://user:pw@[fc00::1]:8443/x",
                "http://[::ffff:10.0.0.1]/",
                "http://0xa.1/",
                "http://167772161/",
                "http://012.0.0.1./"
            })
    void aDeniedLiteralIsRefusedAtSubmitNamingTheSettings(String url) {
        assertThatThrownBy(() -> NO_PRIVATE
                        .check("input.url", Destination.parse("input.url", url))
                        .against(QueueOptions.NONE))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll("input.url", "sluice.outbound.deny", "sluice.outbound.allow");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "10.0.0.0/33",
                "10.0.0/8",
                "10.0.0.0/",
                "10.0.0.0/-1",
                "::/129",
                "example.com",
                "",
                "10.*",
                "10",
                "10.0.0.1-9"
            })
    void aBadRangeNamesItsSetting(String range) {
        assertThatThrownBy(() -> new DestinationGuard(List.of(), List.of(range)))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("sluice.outbound.allow", "\"" + range + "\"");
    }

    @ParameterizedTest
    @CsvSource({
        // The service's deny and allow, then the queue's.
        "::2,      10.1.2.3, private,    ::2,             10.1.2.3,        false",
        "::2,      ::2,      private,    10.1.0.0/16,     10.1.2.3,        true",
        "private,  ::2,      ::2,        private,         10.1.2.3,        true",
        "private,  ::2,      ::2,        10.1.0.0/16,     10.2.2.3,        false",
        "10.1.2.3, ::2,      ::2,        private,         10.1.2.3,        false",
        "::2,      ::2,      10.0.0.0/8, ::2,             64:ff9b::a00:1,  false",
        "::2,      ::2,      ::2,        169.254.169.254, 169.254.169.254, false",
    })
    void aQueueMayDenyAnythingAndAllowAllButNarrowerAndDefaultDenials(
            String deny, String allow, String queueDeny, String queueAllow, String address, boolean permitted) {
        var queue = new QueueOptions.Outbound(List.of(queueDeny), List.of(queueAllow));

        String objection = new DestinationGuard(List.of(deny), List.of(allow))
                .objection(NetUtil.createInetAddressFromIpAddressString(address), queue);

        assertThat(objection == null).isEqualTo(permitted);
    }

    @Test
    void theObjectionNamesTheAddressAndItsRange() {
        assertThat(NO_PRIVATE.objection(NetUtil.createInetAddressFromIpAddressString("172.17.0.2"), null))
                .contains("172.17.0.2", "172.16.0.0/12");
    }

    private static boolean permits(DestinationGuard guard, String address) {
        return guard.objection(NetUtil.createInetAddressFromIpAddressString(address), null) == null;
    }
}
