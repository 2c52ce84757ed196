package dev.sluice.testkit;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Assumptions;

/** What a test needs beyond a JDK. Without it the test is skipped and says why, or fails if {@code CI=true}. */
public final class Programs {

    private Programs() {}

    /** The program of this name on the PATH. */
    public static Path need(String name, String howToInstall) {
        return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseGet(() -> skip(name + " is not on the PATH (" + howToInstall + ")"));
    }

    /** The python3 on the PATH, if it has all these modules. */
    public static Path python(String... modules) {
        return pythonWith("python3", ".ci/environment.yml", modules);
    }

    /** The newer Python that has Django and FastAPI, if it has all these modules. */
    public static Path webPython(String... modules) {
        return pythonWith("python3.12", ".ci/environment-web.yml", modules);
    }

    private static Path pythonWith(String name, String environment, String... modules) {
        Path python = need(name, "see " + environment);
        String script =
                "import sys, importlib.util as u; print(*(m for m in sys.argv[1].split() if not u.find_spec(m)))";
        String missing = Host.run(List.of(python.toString(), "-c", script, String.join(" ", modules)));
        return missing.isBlank() ? python : skip(name + " lacks " + missing.strip() + " (see " + environment + ")");
    }

    @SuppressWarnings("TypeParameterUnusedInFormals") // It never returns.
    public static <T> T skip(String reason) {
        if ("true".equals(System.getenv("CI"))) {
            throw new AssertionError(reason + ", and CI may skip nothing");
        }
        System.err.println("Skipping a test: " + reason);
        return Assumptions.abort(reason);
    }
}
