package dev.sluice.handler.command;

import dev.sluice.job.Refusal;
import dev.sluice.settings.ServerSettings;
import io.quarkus.runtime.Startup;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.inject.Singleton;
import java.io.File;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The operator's list of programs. One that could not run stops the start. */
@Startup
@Singleton
class Programs {
    private final SortedMap<String, List<String>> byName = new TreeMap<>();

    Programs(ServerSettings settings) {
        settings.commands().forEach((name, commandLine) -> {
            check(name, commandLine);
            if (byName.put(dashed(name), commandLine) != null) {
                throw new ConfigurationException("sluice.commands." + dashed(name)
                        + " is set twice: in a command's name, - . and _ are the same");
            }
        });
    }

    /** The program of this name, then its arguments. */
    List<String> commandLine(String name) {
        List<String> commandLine = byName.get(dashed(name));
        if (commandLine == null) {
            throw Refusal.invalid("input.name is not a known command; "
                    + (byName.isEmpty()
                            ? "there are none until the operator sets sluice.commands.NAME"
                            : "the known ones are " + String.join(", ", byName.keySet())));
        }
        return commandLine;
    }

    /** An environment variable has only _ to spell a dash with, and it arrives here as a dot. */
    private static String dashed(String name) {
        return name.replace('.', '-').replace('_', '-');
    }

    private static void check(String name, List<String> commandLine) {
        String setting = "sluice.commands." + name;
        if (commandLine.isEmpty()) {
            throw new ConfigurationException(setting + " must list a program, then its arguments, between commas");
        }
        String program = commandLine.get(0);
        if (places(program).noneMatch(file -> file.isFile() && file.canExecute())) {
            throw new ConfigurationException(setting + ": \"" + program + "\" is not an executable file"
                    + (program.contains("/") ? "" : " on the PATH")
                    + "; list the program, then its arguments, between commas");
        }
    }

    private static Stream<File> places(String program) {
        if (program.contains("/")) {
            return Stream.of(new File(program));
        }
        String path = Objects.requireNonNullElse(System.getenv("PATH"), "/bin:/usr/bin");
        return Stream.of(path.split(File.pathSeparator, -1)).map(folder -> new File(folder, program));
    }
}
