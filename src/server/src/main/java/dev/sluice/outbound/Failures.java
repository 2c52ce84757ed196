package dev.sluice.outbound;

import static io.vertx.core.http.HttpHeaders.RETRY_AFTER;

import dev.sluice.job.JobFailure;
import dev.sluice.job.Masks;
import io.netty.channel.ConnectTimeoutException;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.ssl.NotSslRecordException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.security.cert.CertPathBuilderException;
import java.time.Instant;
import java.util.Objects;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Says why a call failed, in an operator's words, and whether trying again can help. */
final class Failures {
    /** A complaint about a malformed response quotes it. */
    private static final int DETAIL_CHARS = 200;

    private Failures() {}

    /** Null for a status of 2xx. */
    static @Nullable JobFailure ofStatus(Response response) {
        int status = response.status();
        if (status / 100 == 2) {
            return null;
        }
        String message = "the server answered " + HttpResponseStatus.valueOf(status);
        if (isPassing(status)) {
            return JobFailure.retryable(message)
                    .withRetryAfter(RetryAfter.parse(response.header(RETRY_AFTER), Instant.now()));
        }
        return JobFailure.permanent(status / 100 == 3 ? message + ", which is not followed" : message);
    }

    /** The status is that of the response that had begun, or 0. */
    static JobFailure ofCall(Destination destination, int status, Throwable failure) {
        Throwable root = root(failure);
        if (root instanceof JobFailure known) {
            return known;
        } else if (root instanceof UnreadableResponse) {
            // Unless it says otherwise the server has taken the call, and would take each repeat.
            String message = "the response of " + destination.authority() + " cannot be read: " + detail(root);
            return isPassing(status) ? JobFailure.retryable(message) : JobFailure.permanent(message);
        }
        return JobFailure.retryable(describe(destination, root, isOfTls(failure)));
    }

    /** For a call that got no connection to the proxy. */
    static JobFailure ofProxy(Destination destination, Throwable failure) {
        Throwable root = root(failure);
        boolean ofTheProxy = root instanceof ConnectException || root instanceof UnknownHostException;
        return ofTheProxy
                ? JobFailure.retryable(
                        "could not connect to " + destination.authority() + " through the proxy: " + detail(root))
                : ofCall(destination, 0, failure);
    }

    /** In the binary, Quarkus prints why a socket could not be opened, and then fails on the channel that it lacks. */
    static boolean isShortage(Throwable failure) {
        Throwable root = root(failure);
        return JobFailure.isShortage(root)
                || (root instanceof NullPointerException && "channel".equals(root.getMessage()));
    }

    static boolean isUnknownHost(Throwable failure) {
        return root(failure) instanceof UnknownHostException;
    }

    private static boolean isPassing(int status) {
        return status == 408 || status == 425 || status == 429 || status / 100 == 5;
    }

    private static Throwable root(Throwable failure) {
        return failure.getCause() == null ? failure : root(failure.getCause());
    }

    private static boolean isOfTls(@Nullable Throwable failure) {
        return failure != null && (failure instanceof SSLException || isOfTls(failure.getCause()));
    }

    private static String describe(Destination destination, Throwable root, boolean tls) {
        String server = destination.authority();
        if (root instanceof UnknownHostException) {
            return "no address was found for " + destination.host().name();
        } else if (root instanceof ConnectTimeoutException) {
            return "could not connect to " + server + ": timed out";
        } else if (root instanceof ConnectException) {
            return "could not connect to " + server + ": " + detail(root);
        } else if (root instanceof CertPathBuilderException) {
            return "the certificate of " + server + " is not trusted; add its authority to "
                    + TrustedCertificates.SETTING;
        } else if (root instanceof NotSslRecordException) {
            return server + " does not speak TLS; try http://";
        }
        return (tls ? "TLS with " : "the call to ") + server + " failed: " + detail(root);
    }

    private static String detail(Throwable root) {
        String message = Masks.urls(Objects.requireNonNullElse(root.getMessage(), "the connection was closed"));
        return message.substring(0, Math.min(message.length(), DETAIL_CHARS));
    }
}
