package dev.sluice.engine;

import java.io.BufferedOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.SocketFactory;

/** Sockets for PostgreSQL's driver, which makes the factory by its name. They count each read that follows a write. */
public final class CountingSockets extends SocketFactory {
    /** By thread, so that the pool's own look at a connection is not counted. */
    static final ThreadLocal<AtomicInteger> ROUND_TRIPS = ThreadLocal.withInitial(AtomicInteger::new);

    private static final class CountingSocket extends Socket {
        private final AtomicBoolean asked = new AtomicBoolean();

        @Override
        public OutputStream getOutputStream() throws IOException {
            return new BufferedOutputStream(super.getOutputStream()) {
                @Override
                public synchronized void flush() throws IOException {
                    asked.set(true);
                    super.flush();
                }
            };
        }

        @Override
        public InputStream getInputStream() throws IOException {
            return new FilterInputStream(super.getInputStream()) {
                @Override
                public int read(byte[] into, int offset, int length) throws IOException {
                    if (asked.getAndSet(false)) {
                        ROUND_TRIPS.get().incrementAndGet();
                    }
                    return in.read(into, offset, length);
                }
            };
        }
    }

    @Override
    public Socket createSocket() {
        return new CountingSocket();
    }

    @Override
    public Socket createSocket(String host, int port) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
        throw new UnsupportedOperationException();
    }
}
