package dev.sluice.examples;

import dev.sluice.job.Lane;
import dev.sluice.job.Task;
import dev.sluice.queue.WorkQueue;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.context.ApplicationScoped;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;

@ApplicationScoped
class Archiver {
    private final WorkQueue queue;

    Archiver(WorkQueue queue) {
        this.queue = queue;
    }

    Task<Path> archive(Path file) {
        return queue.enqueue(Lane.DEDICATED, job -> Uni.createFrom().item(gzip(file)));
    }

    private static Path gzip(Path file) {
        Path archive = Path.of(file + ".gz");
        try (var out = new GZIPOutputStream(Files.newOutputStream(archive))) {
            Files.copy(file, out);
            return archive;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
