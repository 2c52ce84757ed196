package dev.sluice.engine;

import dev.sluice.engine.claim.Dispatcher;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;

/**
 * The engine's state, which its thread alone touches; other threads only ask how the store and the engine are.
 *
 * @param health counts the faults of this process
 * @param service counts the times that the store has turned the engine's own work down
 */
record Parts(
        Timers timers,
        Agenda agenda,
        WaitingRoom waiting,
        Dispatcher dispatcher,
        Polls polls,
        Availability availability,
        Health health,
        Health service) {

    static Parts of(Engine.Bounds bounds, LongSupplier nanos, Executor engine) {
        Timers timers = new Timers(nanos);
        Agenda agenda = new Agenda();
        Dispatcher dispatcher = new Dispatcher();
        return new Parts(
                timers,
                agenda,
                new WaitingRoom(bounds, agenda, timers, engine),
                dispatcher,
                new Polls(dispatcher, timers, engine, bounds.polls()),
                new Availability(timers),
                new Health(),
                new Health());
    }
}
