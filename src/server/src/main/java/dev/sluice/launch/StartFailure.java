package dev.sluice.launch;

import dev.sluice.job.SetupException;
import io.quarkus.runtime.QuarkusBindException;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.smallrye.config.ConfigValidationException;
import java.io.PrintStream;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says why the service could not start: one line where the operator can mend it, a stack trace where it is a bug. */
public final class StartFailure {
    // SmallRye Config reports its problems only as text, under codes that it keeps stable.
    private static final Pattern UNKNOWN = Pattern.compile("SRCFG00050: (\\S+) in ");
    private static final Pattern EMPTY = Pattern.compile("SRCFG0004[01]: The config property (\\S+)");
    private static final Pattern UNEXPANDED = Pattern.compile("SRCFG00011: .* in property (\\S+)");
    private static final Pattern UNREADABLE = Pattern.compile(
            "SRCFG00039: The config property (\\S+) with the config value \"(.*)\" threw", Pattern.DOTALL);

    private StartFailure() {}

    /** Gives the exit status. */
    public static int report(Throwable failure, int status, PrintStream out, PrintStream err) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof Copy.Done) {
                out.println(cause.getMessage());
                return 0;
            }
            Optional<String> mistake = mistake(cause);
            if (mistake.isPresent()) {
                err.println(line(mistake.get()));
                return status;
            }
        }
        failure.printStackTrace(err);
        return status;
    }

    static String line(String mistake) {
        return "Sluice cannot " + (Copy.isAsked() ? "copy: " : "start: ")
                + mistake.strip().replaceAll("\\s*\\R\\s*", " ");
    }

    private static Optional<String> mistake(Throwable cause) {
        if (cause instanceof ConfigValidationException invalid) {
            return Optional.of(reworded(invalid.getProblem(0).getMessage()));
        }
        if (cause instanceof QuarkusBindException refused) {
            return Optional.of(cannotListen(refused));
        }
        String message = String.valueOf(cause.getMessage());
        if (cause instanceof SetupException) {
            return Optional.of(message);
        }
        if (cause instanceof ConfigurationException && !(cause.getCause() instanceof ConfigValidationException)) {
            return Optional.of(reworded(message));
        }
        return message.startsWith("SRCFG") ? Optional.of(reworded(message)) : Optional.empty();
    }

    private static String cannotListen(QuarkusBindException refused) {
        // The system's own reason comes last, after a guess that the port is taken.
        String reason = String.valueOf(refused.getMessage()).replaceFirst(".*: ", "");
        return "cannot listen on port %d of %s (%s); change quarkus.http.port or quarkus.http.host"
                .formatted(refused.getPort(), refused.getHost(), reason);
    }

    private static String reworded(String problem) {
        Matcher found = UNREADABLE.matcher(problem);
        if (found.find()) {
            return KnownSettings.unreadable(found.group(1), found.group(2));
        }
        if (found.usePattern(UNKNOWN).find(0)) {
            return KnownSettings.unknownProperty(found.group(1));
        }
        if (found.usePattern(EMPTY).find(0)) {
            return found.group(1) + " is empty; give it a value or leave it out";
        }
        if (found.usePattern(UNEXPANDED).find(0)) {
            return KnownSettings.unexpanded(found.group(1));
        }
        return problem;
    }
}
