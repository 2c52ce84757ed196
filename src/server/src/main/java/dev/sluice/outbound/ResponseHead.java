package dev.sluice.outbound;

import static io.vertx.core.http.HttpHeaders.CONNECTION;
import static io.vertx.core.http.HttpHeaders.CONTENT_LENGTH;
import static io.vertx.core.http.HttpHeaders.KEEP_ALIVE;
import static io.vertx.core.http.HttpHeaders.TRANSFER_ENCODING;

import io.vertx.core.MultiMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The status and headers of the response to one request, and what they say of its body and its connection. The
 * connection's event loop fills it line by line, and is done with it before anyone else reads it.
 */
final class ResponseHead {
    static final long CHUNKED = -1;
    static final long UNTIL_CLOSE = -2;

    /** What many servers allow without saying so. */
    private static final int USUAL_IDLE_SECONDS = 5;
    /** A second, because the pool looks for idle connections that often, and one for the way to the server. */
    private static final int MARGIN_SECONDS = 2;

    /** As curl's limit. */
    private static final int MOST_BYTES = 300 * 1024;
    /** Past this, only the {@link #NEEDED} headers are held: a thousand calls may be in flight. */
    private static final int HELD_BYTES = 48 * 1024;

    private static final Set<String> NEEDED = Set.of(
            "connection",
            "content-encoding",
            "content-length",
            "content-type",
            "keep-alive",
            "location",
            "retry-after",
            "transfer-encoding");

    private static final Pattern STATUS_LINE = Pattern.compile("(?is)HTTP/(\\d(?:\\.\\d)?)\\s++([1-9]\\d\\d)(?!\\d).*");
    private static final Pattern LENGTH = Pattern.compile("\\+?0*(\\d{1,18})(?!\\d)");
    private static final Pattern IDLE_TIME = Pattern.compile("(?i)timeout\\s*=\\s*\"?(\\d{1,9})");

    private final Method method;
    private final MultiMap headers = MultiMap.caseInsensitiveMultiMap();
    private boolean persistentByDefault;
    private int status;
    private int bytes;
    /** A header is known to be whole only at the next line, which may continue it. */
    private @Nullable String pending;

    ResponseHead(Method method) {
        this.method = method;
    }

    /** 0 until the status line has come. */
    int status() {
        return status;
    }

    MultiMap headers() {
        return headers;
    }

    /** Takes the next line, and says whether it ended the head. Interim responses, such as a 102, are passed over. */
    boolean add(String line) {
        bytes += line.length() + 1;
        if (bytes > MOST_BYTES) {
            throw new UnreadableResponse("its headers are larger than " + MOST_BYTES / 1024 + " KiB");
        }
        if (status == 0) {
            addStatus(line);
        } else if (line.isEmpty()) {
            return end();
        } else if (pending != null && (line.charAt(0) == ' ' || line.charAt(0) == '\t')) {
            pending = pending + " " + line.strip();
        } else {
            addPending();
            pending = line;
        }
        return false;
    }

    /** A number of bytes, {@link #CHUNKED} or {@link #UNTIL_CLOSE}. */
    long bodyLength() {
        return method == Method.HEAD || forbidsBody() ? 0 : declaredLength();
    }

    /** How long the connection may wait for another request, or 0 if it cannot be trusted with one. */
    int idleSeconds() {
        List<String> options = tokens(CONNECTION);
        if (options.contains("close") || !(persistentByDefault || options.contains("keep-alive")) || isAmbiguous()) {
            return 0;
        }
        String hint = headers.get(KEEP_ALIVE);
        Matcher time = hint == null ? null : IDLE_TIME.matcher(hint);
        int allowed = time != null && time.find() ? Integer.parseInt(time.group(1)) : USUAL_IDLE_SECONDS;
        return Math.max(0, allowed - MARGIN_SECONDS);
    }

    /** The items of a header that is a list, in lower case. */
    List<String> tokens(CharSequence name) {
        if (!headers.contains(name)) {
            return List.of();
        }
        List<String> tokens = new ArrayList<>();
        for (String value : headers.getAll(name)) {
            for (String token : value.split(",", -1)) {
                tokens.add(token.strip().toLowerCase(Locale.ROOT));
            }
        }
        return tokens;
    }

    private void addStatus(String line) {
        Matcher parts = STATUS_LINE.matcher(line);
        if (parts.matches()) {
            persistentByDefault = parts.group(1).equals("1.1");
            status = Integer.parseInt(parts.group(2));
        } else if (!line.isEmpty()) {
            throw UnreadableResponse.quoting("it starts with no HTTP status line", line);
        }
    }

    private void addPending() {
        String line = pending;
        pending = null;
        if (line == null) {
            return;
        }
        int colon = line.indexOf(':');
        if (colon < 0) {
            throw new UnreadableResponse("one of its header lines has no colon");
        }
        String name = line.substring(0, colon).strip().toLowerCase(Locale.ROOT);
        if (bytes <= HELD_BYTES || NEEDED.contains(name)) {
            headers.add(name, line.substring(colon + 1).strip());
        }
    }

    private boolean end() {
        addPending();
        if (status == 101) {
            throw new UnreadableResponse("it is a 101, which switches to another protocol");
        } else if (status >= 200) {
            return true;
        }
        status = 0;
        bytes = 0;
        headers.clear();
        return false;
    }

    private boolean forbidsBody() {
        return status == 204 || status == 304;
    }

    private long declaredLength() {
        if (tokens(TRANSFER_ENCODING).contains("chunked")) {
            return CHUNKED;
        }
        List<String> lengths = headers.getAll(CONTENT_LENGTH);
        if (lengths.isEmpty()) {
            return UNTIL_CLOSE;
        }
        String last = lengths.get(lengths.size() - 1);
        Matcher length = LENGTH.matcher(last);
        if (!length.lookingAt()) {
            throw UnreadableResponse.quoting("its Content-Length is no number of bytes", last);
        }
        return Long.parseLong(length.group(1));
    }

    /** Whether the server may think that the body ends elsewhere. Its rest would be taken for the next response. */
    private boolean isAmbiguous() {
        String agreed = forbidsBody() ? "0" : null;
        for (String length : tokens(CONTENT_LENGTH)) {
            if (agreed != null && !agreed.equals(length)) {
                return true;
            }
            agreed = length;
        }
        return agreed != null && headers.contains(TRANSFER_ENCODING);
    }
}
