package dev.sluice.blackbox.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A route that keeps its calls waiting until the test opens it, and from then on answers 200. */
public final class Gate implements Consumer<Call> {

    // Both guarded by this.
    private final List<Call> held = new ArrayList<>();
    private boolean open;

    @Override
    public void accept(Call call) {
        synchronized (this) {
            if (!open) {
                held.add(call);
                return;
            }
        }
        call.reply(200, "ok");
    }

    public void open() {
        List<Call> released;
        synchronized (this) {
            open = true;
            released = List.copyOf(held);
            held.clear();
        }
        released.forEach(call -> call.reply(200, "ok"));
    }
}
