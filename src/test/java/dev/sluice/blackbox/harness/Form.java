package dev.sluice.blackbox.harness;

import java.util.List;
import java.util.stream.Stream;

/** A way to run a worker. */
public enum Form {
    PYTHON(Language.PYTHON),
    /** Python, with a program that has a coroutine to use in place of its plain function. */
    COROUTINES(Language.PYTHON),
    /** Python's {@code sluice worker}, which replaces its child processes by itself, and so need not exit. */
    SUPERVISED(Language.PYTHON),
    NODE(Language.NODE),
    JAVA(Language.JAVA);

    private final Language language;

    Form(Language language) {
        this.language = language;
    }

    /** The command that runs the worker of one of the programs for the tests. */
    public List<String> worker(String name, int concurrency) {
        return switch (this) {
            case SUPERVISED -> Language.sluice("worker", name, "--processes", "1", "--concurrency", "" + concurrency);
            case COROUTINES ->
                Stream.concat(Stream.of("env", "ASYNC=1"), program(name).stream())
                        .toList();
            default -> program(name);
        };
    }

    public List<String> program(String name) {
        return language.program(name);
    }
}
