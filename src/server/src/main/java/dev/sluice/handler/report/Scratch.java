package dev.sluice.handler.report;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.nio.file.attribute.PosixFilePermissions.asFileAttribute;
import static java.nio.file.attribute.PosixFilePermissions.fromString;

import dev.sluice.job.JobFailure;
import io.smallrye.mutiny.Uni;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jboss.logging.Logger;

/** Lends out temporary files. On Unix each loses its name as it is opened, so that not even a crash leaves one behind. */
record Scratch(Path folder) {
    private static final Logger LOG = Logger.getLogger(Scratch.class);

    /** The file is gone once the {@code Uni} has succeeded, failed or been cancelled. */
    <T> Uni<T> withFile(Function<FileChannel, Uni<T>> use) {
        return Uni.createFrom().deferred(() -> {
            FileChannel file = open();
            return Uni.createFrom().<T>deferred(() -> use.apply(file)).eventually(() -> close(file));
        });
    }

    private FileChannel open() {
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder, asFileAttribute(fromString("rwx------")));
            }
            return FileChannel.open(
                    folder.resolve("scratch-" + UUID.randomUUID()),
                    Set.of(CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE),
                    asFileAttribute(fromString("rw-------")));
        } catch (IOException unwritable) {
            String advice = JobFailure.isShortage(unwritable) ? "" : "; sluice.data-dir must be a writable folder";
            throw JobFailure.of("no scratch file can be made" + advice + ": " + unwritable.getMessage(), unwritable);
        }
    }

    private static void close(FileChannel file) {
        try {
            file.close();
        } catch (IOException failure) {
            LOG.warnf("A scratch file did not close: %s", failure.getMessage());
        }
    }
}
