package dev.sluice.blackbox.misbehaviour;

import dev.sluice.blackbox.harness.Form;
import dev.sluice.testkit.Store;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A misbehaviour, and the check of its right result.
 *
 * @param sharesWorker whether it leaves a worker as it found it, so that one can serve all such rows in turn
 * @param lacking the forms whose language has no such thing
 */
record Row(String name, Consumer<Stage> check, boolean sharesWorker, Store store, Set<Form> lacking) {

    static Row sharing(String name, Consumer<Stage> check) {
        return new Row(name, check, true, Store.SQLITE, Set.of());
    }

    static Row apart(String name, Consumer<Stage> check) {
        return new Row(name, check, false, Store.SQLITE, Set.of());
    }

    Row noSuchThingIn(Form... forms) {
        return new Row(name, check, sharesWorker, store, Set.of(forms));
    }

    Row on(Store other) {
        return new Row(name, check, sharesWorker, other, lacking);
    }
}
