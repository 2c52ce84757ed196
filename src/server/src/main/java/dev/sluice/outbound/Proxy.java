package dev.sluice.outbound;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.job.Refusal;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.vertx.core.net.ProxyOptions;

/** Reads {@code sluice.outbound.proxy}. */
final class Proxy {
    private static final String SETTING = "sluice.outbound.proxy";

    private Proxy() {}

    /** No message repeats the URL, which may hold a password. */
    static ProxyOptions options(String url) {
        Destination proxy = parse(url);
        if (proxy.secure() || !proxy.target().equals("/")) {
            throw new ConfigurationException(
                    SETTING + " must be http://host:port or http://user:password@host:port, with no path");
        }
        ProxyOptions options = new ProxyOptions().setHost(proxy.host().name()).setPort(proxy.port());
        if (proxy.userInfo() != null) {
            String[] pair = proxy.userInfo().split(":", 2);
            options.setUsername(decode(pair[0])).setPassword(pair.length == 2 ? decode(pair[1]) : "");
        }
        return options;
    }

    private static Destination parse(String url) {
        try {
            return Destination.parse(SETTING, url.contains("://") ? url : "http://" + url);
        } catch (Refusal mistake) {
            throw new ConfigurationException(mistake.getMessage().replace(" or https://", ""));
        }
    }

    private static String decode(String text) {
        return new String(PercentEncoding.decode(text), UTF_8);
    }
}
