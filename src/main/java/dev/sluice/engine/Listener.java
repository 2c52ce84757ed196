package dev.sluice.engine;

import dev.sluice.engine.state.Aftermath;
import java.time.Instant;

/** Hears what the engine did, on its thread and before the callers are answered. It must be quick. */
public interface Listener {

    default void committed(Aftermath aftermath, Instant now) {}

    /** A command got no room in this queue. */
    default void refused(String queue) {}
}
