package dev.sluice.blackbox.durable;

import dev.sluice.blackbox.harness.Form;
import dev.sluice.testkit.Store;
import java.util.function.Consumer;

/**
 * A rule of durable functions, and its check.
 *
 * @param sharesWorker whether it runs beside other rows on a worker that is there; if not, it starts its own
 * @param heavy whether it runs on only one store for each form
 * @param supervised whether it also runs under {@code sluice worker}
 */
record Row(String name, Consumer<Stage> check, boolean sharesWorker, boolean heavy, boolean supervised) {

    static Row sharing(String name, Consumer<Stage> check) {
        return new Row(name, check, true, false, false);
    }

    static Row apart(String name, Consumer<Stage> check) {
        return new Row(name, check, false, false, false);
    }

    Row onOneStore() {
        return new Row(name, check, sharesWorker, true, supervised);
    }

    Row alsoSupervised() {
        return new Row(name, check, sharesWorker, heavy, true);
    }

    boolean isFor(Form form, Store store) {
        // The forms have different ones, so that a heavy row still meets every store.
        Store one =
                switch (form) {
                    case PYTHON, SUPERVISED, JAVA -> Store.SQLITE;
                    case COROUTINES -> Store.MEMORY;
                    case NODE -> Store.POSTGRES;
                };
        return form == Form.SUPERVISED ? supervised && store == one : !heavy || store == one;
    }
}
