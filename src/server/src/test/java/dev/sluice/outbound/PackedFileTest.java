package dev.sluice.outbound;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.job.JobFailure;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackedFileTest {
    @TempDir
    Path folder;

    @Test
    void everyMemberOfAGzipFileIsInflatedUpToTheLimit() throws IOException {
        var plain = new ByteArrayOutputStream();
        var packed = new ByteArrayOutputStream();
        Random random = new Random(7);
        for (int member = 0; member < 50; member++) {
            byte[] part = new byte[random.nextInt(20_000)];
            random.nextBytes(part);
            plain.write(part);
            packed.write(gzip(part));
        }

        assertThat(unpack(packed.toByteArray(), plain.size())).isEqualTo(plain.toByteArray());
    }

    @Test
    void theLimitIsOnTheInflatedSize() throws IOException {
        byte[] small = gzip(new byte[1_000_001]);

        assertThatThrownBy(() -> unpack(small, 1_000_000))
                .isInstanceOfSatisfying(
                        JobFailure.class,
                        failure -> assertThat(failure.isPermanent()).isTrue())
                .hasMessageContainingAll("inflated", "1000000");
    }

    @Test
    void aFileThatIsCutShortIsNotTakenForAShortOne() throws IOException {
        byte[] whole = gzip(new byte[100_000]);

        assertThatThrownBy(() -> unpack(Arrays.copyOf(whole, whole.length - 20), 1_000_000))
                .hasMessageContaining("cannot be inflated");
    }

    private byte[] unpack(byte[] packed, long limit) throws IOException {
        Path path = Files.write(folder.resolve("download"), packed);
        try (FileChannel file = FileChannel.open(path, READ, WRITE)) {
            new PackedFile(file, limit).unpack(List.of());
        }
        return Files.readAllBytes(path);
    }

    private static byte[] gzip(byte[] bytes) throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        }
        return packed.toByteArray();
    }
}
