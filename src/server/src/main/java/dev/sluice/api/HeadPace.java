package dev.sluice.api;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.RecvByteBufAllocator;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/**
 * Bounds how much of requests' heads is read before the event loop has run its tasks. A head is parsed before it can be
 * refused, and freed only by a task, while one turn of the loop reads from up to a thousand connections.
 */
final class HeadPace {
    private static final long MOST_BYTES = 256 * 1024;

    private final AtomicLong unfreed = new AtomicLong();

    void read(Channel channel, int bytes) {
        long before = unfreed.getAndAdd(bytes);
        if (before <= MOST_BYTES && before + bytes > MOST_BYTES) {
            channel.eventLoop().execute(() -> unfreed.set(0));
        }
    }

    /** Has a read take nothing while too much is unfreed, if {@code putOff} agrees. The next turn tries it again. */
    @SuppressWarnings("deprecation") // Netty has no other delegate, and its NIO channels ask for no more.
    void apply(Channel channel, BooleanSupplier putOff) {
        RecvByteBufAllocator usual = channel.config().getRecvByteBufAllocator();
        channel.config().setRecvByteBufAllocator(() -> new RecvByteBufAllocator.DelegatingHandle(usual.newHandle()) {
            @Override
            public ByteBuf allocate(ByteBufAllocator buffers) {
                return unfreed.get() > MOST_BYTES && putOff.getAsBoolean()
                        ? Unpooled.EMPTY_BUFFER
                        : super.allocate(buffers);
            }
        });
    }
}
