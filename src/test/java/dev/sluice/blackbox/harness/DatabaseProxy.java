package dev.sluice.blackbox.harness;

import dev.sluice.testkit.Postgres;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetServerOptions;
import io.vertx.core.net.NetSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The network between a service and the {@link Postgres} cluster, which a test can break. */
public final class DatabaseProxy implements AutoCloseable {

    private enum State {
        WORKING,
        RESETTING,
        SILENT,
        SLOW
    }

    private final int clusterPort = Postgres.port();
    private final NetClient client = Target.VERTX.createNetClient();
    private final Set<NetSocket> callers = ConcurrentHashMap.newKeySet();
    private final Set<NetSocket> silenced = ConcurrentHashMap.newKeySet();
    private final NetServer server;
    private volatile State state = State.WORKING;

    public DatabaseProxy() {
        // Without lingering, a close is a TCP reset.
        server = Target.VERTX
                .createNetServer(new NetServerOptions().setSoLinger(0))
                .connectHandler(this::accept);
        Target.join(server.listen(0, "127.0.0.1"));
    }

    /** The same database, reached through this proxy. */
    public String url(String jdbcUrl) {
        return jdbcUrl.replace(":" + clusterPort + "/", ":" + server.actualPort() + "/");
    }

    /** Resets every connection, open or new. */
    public void reset() {
        state = State.RESETTING;
        callers.forEach(NetSocket::close);
    }

    /** Drops every byte. A connection that has lost one stays silent for good, as behind a firewall that forgot it. */
    public void silence() {
        state = State.SILENT;
    }

    /** Lets each connection carry about 8 MB a second. */
    public void slowDown() {
        state = State.SLOW;
    }

    public void restore() {
        state = State.WORKING;
    }

    private void accept(NetSocket caller) {
        callers.add(caller);
        if (state == State.RESETTING) {
            caller.close();
            return;
        }
        caller.pause();
        client.connect(clusterPort, "127.0.0.1")
                .onFailure(refused -> caller.close())
                .onSuccess(database -> {
                    forward(caller, database, caller);
                    forward(database, caller, caller);
                    caller.resume();
                });
    }

    private void forward(NetSocket from, NetSocket to, NetSocket caller) {
        from.exceptionHandler(broken -> from.close());
        from.closeHandler(closed -> {
            if (passes(caller)) {
                to.close();
            }
        });
        from.handler(bytes -> {
            if (passes(caller)) {
                to.write(bytes);
            }
            if (state == State.SLOW) {
                from.pause();
                Target.VERTX.setTimer(1 + bytes.length() / 8192, later -> from.resume());
            }
        });
    }

    private boolean passes(NetSocket caller) {
        if (state == State.SILENT) {
            silenced.add(caller);
        }
        return !silenced.contains(caller);
    }

    @Override
    public void close() {
        Target.join(server.close());
        Target.join(client.close());
    }
}
