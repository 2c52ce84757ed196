package dev.sluice.blackbox.harness;

import static dev.sluice.testkit.Host.unchecked;

import dev.sluice.testkit.Host;
import dev.sluice.testkit.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A client in {@code src/clients}. On first use it is packed and installed outside the checkout as its users would,
 * beside the programs that its folder holds for the tests.
 */
public enum Language {
    PYTHON {
        @Override
        void install(Path source, Path app) {
            Programs.python("tomllib", "pip", "setuptools");
            Programs.python("setuptools.command.bdist_wheel");
            shell(source, "python3 -m pip wheel --no-index --no-build-isolation --wheel-dir dist .");
            shell(source, "python3 -m pip install --no-index --find-links dist --target ../app sluice-client");
            shell(source, "test -e ../app/sluice/py.typed && cp tests/*.py ../app");
        }

        @Override
        public List<String> program(String name) {
            return List.of("python3", app().resolve(name + ".py").toString());
        }

        @Override
        public List<String> script(String code) {
            return List.of("python3", write(code, ".py"));
        }
    },
    NODE {
        @Override
        void install(Path source, Path app) {
            Programs.need("npm", "apt-get install npm");
            shell(source, "npm pack --offline && cp test/*.js ../app");
            shell(app, "echo '{\"type\": \"module\"}' >package.json && npm install --offline ../source/*.tgz");
            shell(app, "test -e node_modules/sluice-client/src/index.d.ts");
        }

        @Override
        public List<String> program(String name) {
            return List.of("node", app().resolve(name + ".js").toString());
        }

        @Override
        public List<String> script(String code) {
            return List.of("node", write(code, ".js"));
        }
    },
    JAVA {
        @Override
        void install(Path source, Path app) {
            String maven = Path.of("mvnw").toAbsolutePath().toString();
            Host.run(List.of(
                    maven,
                    "-B",
                    "-f",
                    source.toString(),
                    "-DskipTests",
                    "-DincludeScope=runtime",
                    "package",
                    "dependency:copy-dependencies"));
            shell(source, "cp -R target/*.jar target/dependency/*.jar target/test-classes/programs ../app");
        }

        @Override
        public List<String> program(String name) {
            return java("programs."
                    + switch (name) {
                        case "worker" -> "TestWorker";
                        case "producer" -> "TestProducer";
                        default -> Character.toUpperCase(name.charAt(0)) + name.substring(1);
                    });
        }

        @Override
        public List<String> script(String code) {
            return java(write(code, ".java"));
        }

        private List<String> java(String main) {
            String java =
                    Path.of(System.getProperty("java.home"), "bin", "java").toString();
            String classPath = app() + ":" + app() + "/*";
            return List.of(java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classPath, main);
        }
    };

    // Guarded by itself.
    private static final Map<Language, Path> APPS = new EnumMap<>(Language.class);

    /** The command that runs one of the programs for the tests, such as "worker" or "producer". */
    public abstract List<String> program(String name);

    /** The command that runs this source code. */
    public abstract List<String> script(String code);

    /** The command that runs Python's installed {@code sluice} script, which can import the programs for the tests. */
    public static List<String> sluice(String... arguments) {
        Path app = PYTHON.app();
        return Stream.concat(Stream.of("env", "PYTHONPATH=" + app, app + "/bin/sluice"), Stream.of(arguments))
                .toList();
    }

    abstract void install(Path source, Path app);

    /** The folder in which the client is installed. */
    public Path app() {
        synchronized (APPS) {
            return APPS.computeIfAbsent(this, Language::installAnew);
        }
    }

    String write(String code, String suffix) {
        return unchecked(() -> Files.writeString(Files.createTempFile(app(), "example", suffix), code))
                .toString();
    }

    private Path installAnew() {
        Path folder = Host.newFolder("sluice-client-");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> Host.delete(folder)));
        Path original = Path.of("src", "clients", name().toLowerCase(Locale.ROOT));
        shell(folder, "mkdir source app");
        shell(original, "tar -c --exclude node_modules --exclude target . | tar -x -C '" + folder + "/source'");
        install(folder.resolve("source"), folder.resolve("app"));
        return folder.resolve("app");
    }

    private static void shell(Path folder, String command) {
        Host.run(List.of("sh", "-c", "cd \"$0\" && " + command, folder.toString()));
    }
}
