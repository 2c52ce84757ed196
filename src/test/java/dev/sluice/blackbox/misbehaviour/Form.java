package dev.sluice.blackbox.misbehaviour;

import dev.sluice.blackbox.harness.Language;
import java.util.List;

/** A way to run a worker. */
enum Form {
    PYTHON(Language.PYTHON),
    /** Python's {@code sluice worker}, which replaces its child processes by itself, and so need not exit. */
    SUPERVISED(Language.PYTHON),
    NODE(Language.NODE),
    JAVA(Language.JAVA);

    private final Language language;

    Form(Language language) {
        this.language = language;
    }

    List<String> worker(int concurrency) {
        return this == SUPERVISED
                ? Language.sluice("worker", "misbehaving", "--processes", "1", "--concurrency", "" + concurrency)
                : program();
    }

    List<String> program() {
        return language.program("misbehaving");
    }
}
