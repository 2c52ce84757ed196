package dev.sluice.outbound;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.ibm.icu.text.IDNA;
import com.ibm.icu.util.ICUInputTooLongException;
import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A URL's host, as a browser reads it.
 *
 * @param name in lower-case ASCII; an IPv6 address keeps its brackets
 * @param address null unless the host is an IP address
 */
public record Host(String name, @Nullable InetAddress address) {
    static final int NAME_CHARS = 253;
    static final int LABEL_CHARS = 63;

    /** Null for what can be no host. */
    static @Nullable Host parse(String text) {
        if (text.startsWith("[")) {
            InetAddress address = text.contains("%") ? null : NetUtil.createInetAddressFromIpAddressString(text);
            return address == null ? null : new Host(text.toLowerCase(Locale.ROOT), address);
        }
        String name = isPlain(text)
                ? text.toLowerCase(Locale.ROOT)
                : International.toAscii(new String(PercentEncoding.decode(text), UTF_8));
        String labels = withoutRoot(name);
        if (!isPlain(labels) || !fitsDns(labels)) {
            return null;
        }
        return endsInNumber(labels) ? ipv4(labels) : new Host(name, null);
    }

    /** Whether it is a name of one label, such as {@code localhost}. */
    boolean isDotless() {
        return address == null && !withoutRoot(name).contains(".");
    }

    private static String withoutRoot(String name) {
        return name.endsWith(".") ? name.substring(0, name.length() - 1) : name;
    }

    /** Container networks are full of names with an underscore. */
    private static boolean isPlain(String name) {
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (c >= 0x80 || !(Character.isLetterOrDigit(c) || c == '.' || c == '-' || c == '_')) {
                return false;
            }
        }
        return true;
    }

    private static boolean fitsDns(String labels) {
        for (int start = 0, end; start <= labels.length(); start = end + 1) {
            int dot = labels.indexOf('.', start);
            end = dot < 0 ? labels.length() : dot;
            if (end == start || end - start > LABEL_CHARS) {
                return false;
            }
        }
        return labels.length() <= NAME_CHARS;
    }

    private static boolean endsInNumber(String labels) {
        int last = labels.lastIndexOf('.') + 1;
        int radix = labels.startsWith("0x", last) ? 16 : 10;
        for (int i = radix == 16 ? last + 2 : last; i < labels.length(); i++) {
            if (Character.digit(labels.charAt(i), radix) < 0) {
                return false;
            }
        }
        return true;
    }

    /** {@code 127.1}, {@code 0x7f000001} and {@code 0177.0.0.1} all mean 127.0.0.1, and the guard must know. */
    private static @Nullable Host ipv4(String text) {
        InetAddress usual = NetUtil.createInetAddressFromIpAddressString(text);
        if (usual != null && usual.getHostAddress().equals(text)) {
            return new Host(text, usual);
        }
        IPAddress address = new IPAddressString(text).getAddress();
        return address == null || !address.isIPv4() || address.isMultiple()
                ? null
                : new Host(address.toCanonicalString(), address.toInetAddress());
    }

    /** A class of its own, so that its tables are loaded only for a name that needs them. */
    private static final class International {
        private static final IDNA RULES =
                IDNA.getUTS46Instance(IDNA.NONTRANSITIONAL_TO_ASCII | IDNA.CHECK_BIDI | IDNA.CHECK_CONTEXTJ);
        private static final Set<IDNA.Error> TOLERATED =
                EnumSet.of(IDNA.Error.LEADING_HYPHEN, IDNA.Error.TRAILING_HYPHEN, IDNA.Error.HYPHEN_3_4);

        /** Empty for a name that breaks the rules. */
        static String toAscii(String name) {
            IDNA.Info info = new IDNA.Info();
            try {
                StringBuilder ascii = RULES.nameToASCII(name, new StringBuilder(), info);
                return TOLERATED.containsAll(info.getErrors()) ? ascii.toString() : "";
            } catch (ICUInputTooLongException tooLong) {
                return "";
            }
        }
    }
}
