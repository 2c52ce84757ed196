package dev.sluice;

import dev.sluice.launch.Arguments;
import dev.sluice.launch.Copy;
import dev.sluice.launch.StartFailure;
import dev.sluice.launch.TokenVariables;
import dev.sluice.launch.TraceSettings;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers the command line if there is one, and otherwise runs the service until it is told to stop. */
@QuarkusMain
public final class Main {
    private Main() {}

    public static void main(String... args) {
        if (args.length > 0 && !Copy.accept(List.of(args))) {
            System.exit(Arguments.answer(List.of(args), System.out, System.err));
        }
        // Quarkus would answer a stray % or a bare | in a URL with an empty 400. The binary gets this at its build.
        System.setProperty("vertx.disableURIValidation", "true");
        TokenVariables.asProperties(System.getenv()).forEach(System.getProperties()::putIfAbsent);
        TraceSettings.overrideWhatSluiceLacks();
        Quarkus.run(null, Main::exit);
    }

    private static void exit(int status, @Nullable Throwable failure) {
        System.exit(failure == null ? status : StartFailure.report(failure, status, System.out, System.err));
    }
}
