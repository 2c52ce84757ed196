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
record EngineState(
        Timers timers,
        CommandQueue commands,
        WaitingRoom waiting,
        Dispatcher dispatcher,
        WaitingClaimants claimants,
        Availability availability,
        Health health,
        Health service) {

    static EngineState of(Engine.Bounds bounds, LongSupplier nanos, Executor engine) {
        Timers timers = new Timers(nanos);
        CommandQueue commands = new CommandQueue();
        Dispatcher dispatcher = new Dispatcher();
        return new EngineState(
                timers,
                commands,
                new WaitingRoom(bounds, commands, timers, engine),
                dispatcher,
                new WaitingClaimants(dispatcher, timers, engine),
                new Availability(timers),
                new Health(),
                new Health());
    }
}
