package dev.sluice.store.sql;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.sluice.job.SetupException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/**
 * The file by which a data folder remembers that its jobs were copied to PostgreSQL. It is on the disk before the copy
 * commits, under another name until the commit is known, so no crash leaves two stores that would both run the jobs.
 */
public record CopyMark(Path folder) {
    private static final String IN_DOUBT = "copy-interrupted";
    private static final String COPIED = "copied-to-postgres";

    public boolean isCopied() {
        return Files.exists(folder.resolve(COPIED));
    }

    void committing() {
        try {
            FileChannel.open(folder.resolve(IN_DOUBT), CREATE, WRITE).close();
        } catch (IOException failure) {
            throw new SetupException("cannot mark " + folder + " as copied, so nothing was kept: " + failure);
        }
        try (FileChannel entries = FileChannel.open(folder, READ)) {
            entries.force(true);
        } catch (IOException notOnWindows) {
            // It cannot open a folder.
        }
    }

    void committed() {
        try {
            Files.move(folder.resolve(IN_DOUBT), folder.resolve(COPIED), StandardCopyOption.REPLACE_EXISTING);
        } catch (IOException failure) {
            throw new SetupException("the copy is whole, so set sluice.store=postgres, although " + failure);
        }
    }

    void refuseToRun() {
        if (isCopied()) {
            throw new SetupException("the jobs in " + folder + " were copied to PostgreSQL, and would run twice;"
                    + " set sluice.postgres.url, and sluice.store to postgres if at all. To run this folder all the"
                    + " same, delete " + folder.resolve(COPIED));
        }
        if (Files.exists(folder.resolve(IN_DOUBT))) {
            throw new SetupException("a copy of " + folder + " was interrupted as it committed, so its jobs"
                    + " could run twice. Run copy again; if it finds the target not empty, the copy is whole: set"
                    + " sluice.store=postgres. To run this folder all the same, delete " + folder.resolve(IN_DOUBT));
        }
    }
}
