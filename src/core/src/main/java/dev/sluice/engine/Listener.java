package dev.sluice.engine;

import dev.sluice.engine.state.Effects;
import dev.sluice.store.News;
import java.time.Instant;
import java.util.Set;

/** Hears what the engine did, on its thread and before the callers are answered. It must be quick. */
public interface Listener {

    default void committed(Effects effects, Instant now) {}

    /** A command got no room in this queue. */
    default void refused(String queue) {}

    /** Before each look for work: the types of which a job might start. The set is good for this call only. */
    default void startable(Set<String> types) {}

    /** What another replica has done. This alone comes on another thread. */
    default void heard(News news) {}
}
