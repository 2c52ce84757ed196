package dev.sluice.outbound;

import io.vertx.core.Future;
import io.vertx.core.http.HttpClientResponse;

/** Makes something of a response while it streams past. */
interface ResponseReader<T> {

    /** Called on the event loop with a paused response. A failure before its end closes the connection. */
    Future<T> read(HttpClientResponse response);
}
