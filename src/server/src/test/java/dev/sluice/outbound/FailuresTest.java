package dev.sluice.outbound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.netty.channel.ChannelException;
import io.netty.channel.DefaultChannelPromise;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.net.SocketException;
import java.util.List;
import org.junit.jupiter.api.Test;

class FailuresTest {

    @Test
    void socketThatCannotBeOpenedIsAShortageInTheJarAndInTheBinary() {
        Throwable inTheJar = new ChannelException(new SocketException("Too many open files"));
        Throwable inTheBinary = catchThrowable(() -> new DefaultChannelPromise(null, GlobalEventExecutor.INSTANCE));

        assertThat(List.of(inTheJar, inTheBinary)).allMatch(Failures::isShortage);
        assertThat(Failures.isShortage(new SocketException("Connection reset"))).isFalse();
    }
}
