package dev.sluice.outbound;

import io.vertx.core.Future;

/** Makes something of a response while it streams past. */
interface ResponseReader<T> {

    /** Called on the event loop, before the first chunk. A failure before the body's end closes the connection. */
    Future<T> read(Response response);
}
