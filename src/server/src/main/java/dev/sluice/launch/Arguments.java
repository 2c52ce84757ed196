package dev.sluice.launch;

import java.io.PrintStream;
import java.util.List;

/** The command line. But for {@link Copy}, it only asks questions, which are answered without starting the service. */
public final class Arguments {
    /** A constant, since a native binary has no manifest. A test holds it to the version in pom.xml. */
    static final String VERSION = "1.0.0";

    private static final int MISUSE = 2;

    private static final String HELP = """
            Sluice: accept work now, do it later. A bounded job queue over REST.

            Usage: sluice-runner [-Dsetting=value]... [copy --to URL]
                   java [-Dsetting=value]... -jar quarkus-run.jar [copy --to URL]

              copy --to URL    copy the data folder's jobs to an empty PostgreSQL database, and exit
              -h, --help       show this text
              -V, --version    show the version

            A setting is a -D property, an environment variable (sluice.data-dir is SLUICE_DATA_DIR),
            or a line in config/application.properties under the working folder. The common ones:

              quarkus.http.host        127.0.0.1   any other than loopback needs sluice.token
              quarkus.http.port        8080
              sluice.token                         what callers send as Bearer, or as Basic's password
              sluice.store             sqlite      or memory, or postgres
              sluice.data-dir          data        the only folder that Sluice writes in
              sluice.postgres.url                  postgres://user:password@host/db, or a JDBC URL
              sluice.queue.capacity    10000       most unfinished jobs in a queue
              sluice.drain             25s         how long running jobs have after SIGTERM

            docs/settings.md lists them all.
            """;

    private Arguments() {}

    /** Answers one or more arguments, and gives the exit status. */
    public static int answer(List<String> arguments, PrintStream out, PrintStream err) {
        if (arguments.contains("--help") || arguments.contains("-h")) {
            out.print(HELP);
            return 0;
        }
        for (String argument : arguments) {
            if (!argument.equals("--version") && !argument.equals("-V")) {
                err.println(StartFailure.line(unknown(argument)));
                return MISUSE;
            }
        }
        out.println("Sluice " + VERSION);
        return 0;
    }

    private static String unknown(String argument) {
        if (argument.equals("copy")) {
            return "copy takes --to postgres://user:password@host/db, and nothing else; see --help";
        }
        // What follows an equals sign may be a secret.
        String name = argument.split("=", 2)[0];
        return name.startsWith("-D") || name.startsWith("-X")
                ? name + " must come before -jar"
                : "unknown argument " + name + "; a setting is given as -Dname=value, see --help";
    }
}
