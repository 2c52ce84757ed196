package dev.sluice.store.sql;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.sluice.job.SetupException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The folder of a SQLite store: private to its owner, and locked against a second process for as long as it is open. */
final class DataFolder implements AutoCloseable {
    private static final String DATABASE = "sluice.db";

    /** The folders that this process has locked. It would lose such a lock by merely opening and closing its file. */
    private static final Set<Path> OPEN = ConcurrentHashMap.newKeySet();

    private final Path path;
    private final FileChannel lock;

    private DataFolder(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    static synchronized DataFolder lock(Path path) {
        try {
            Files.createDirectories(path);
            if (isEmpty(path)) {
                restrict(path, "rwx------");
            }
            if (OPEN.contains(path.toRealPath())) {
                throw openAlready(path);
            }
            FileChannel lock = FileChannel.open(path.resolve("sluice.lock"), CREATE, WRITE);
            if (lock.tryLock() == null) {
                lock.close();
                throw new SetupException("the data folder " + path
                        + " is in use by another Sluice process; stop that one, or set another sluice.data-dir");
            }
            // SQLite gives its log the permissions of the database.
            FileChannel.open(path.resolve(DATABASE), CREATE, WRITE).close();
            restrict(path.resolve(DATABASE), "rw-------");
            restrict(path.resolve("sluice.lock"), "rw-------");
            OPEN.add(path.toRealPath());
            return new DataFolder(path.toRealPath(), lock);
        } catch (OverlappingFileLockException inAnotherClassLoader) {
            throw openAlready(path);
        } catch (IOException failure) {
            throw unusable(path, failure);
        }
    }

    static boolean holdsDatabase(Path path) {
        return path.resolve(DATABASE).toFile().length() > 0;
    }

    static Path databaseIn(Path path) {
        return path.resolve(DATABASE);
    }

    Path database() {
        return databaseIn(path);
    }

    Path log() {
        return path.resolve(DATABASE + "-wal");
    }

    /** A subfolder without the files that a killed process left in it. */
    Path emptied(String name) {
        try {
            Path folder = Files.createDirectories(path.resolve(name));
            try (DirectoryStream<Path> leftovers = Files.newDirectoryStream(folder)) {
                for (Path leftover : leftovers) {
                    Files.delete(leftover);
                }
            }
            return folder;
        } catch (IOException failure) {
            throw unusable(path, failure);
        }
    }

    @Override
    public void close() {
        try {
            lock.close();
            OPEN.remove(path);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static boolean isEmpty(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.findAny().isEmpty();
        }
    }

    private static void restrict(Path path, String permissions) throws IOException {
        try {
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(permissions));
        } catch (FileSystemException | UnsupportedOperationException notOurs) {
            // A mounted volume belongs to someone else, and Windows has no such permissions.
        }
    }

    private static SetupException openAlready(Path path) {
        return new SetupException(
                "the data folder " + path + " is open already in this process; close that Sluice, or set"
                        + " another sluice.data-dir. Tests can use sluice.store=test");
    }

    private static SetupException unusable(Path path, IOException failure) {
        String reason = failure instanceof AccessDeniedException
                ? "permission denied"
                : failure instanceof FileAlreadyExistsException ? "it is not a folder" : failure.getMessage();
        return new SetupException("cannot use the data folder " + path + " (sluice.data-dir): " + reason);
    }
}
