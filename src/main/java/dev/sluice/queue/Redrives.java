package dev.sluice.queue;

import dev.sluice.engine.command.AdvanceRedrive;
import dev.sluice.engine.command.AdvanceRedrive.Step;
import dev.sluice.job.QueueProfile;
import dev.sluice.job.Refusal;
import dev.sluice.store.StoredQueue;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.logging.Logger;

/** Takes the steps of running redrives. Several replicas may drive the same one. */
@Singleton
public class Redrives {
    private static final Logger LOG = Logger.getLogger(Redrives.class);
    private static final Duration PAUSE = Duration.ofMillis(100);

    private final Set<String> driven = ConcurrentHashMap.newKeySet();
    private final Reader reader;
    private final Commands commands;

    Redrives(Reader reader, Commands commands) {
        this.reader = reader;
        this.commands = commands;
    }

    /** Goes on until the queue's redrive is over, or the store is out of reach. */
    public void drive(String queue, String type) {
        if (driven.add(queue)) {
            commands.run(new AdvanceRedrive(queue, type))
                    .call(step -> step == Step.WAITS
                            ? Uni.createFrom().voidItem().onItem().delayIt().by(PAUSE)
                            : Uni.createFrom().voidItem())
                    .repeat()
                    .whilst(step -> step != Step.OVER)
                    .onItem()
                    .ignoreAsUni()
                    .onFailure(Refusal.class)
                    .recoverWithNull()
                    .eventually(() -> driven.remove(queue))
                    .subscribe()
                    .with(over -> {}, fault -> LOG.errorf(fault, "The redrive of the queue %s has stalled", queue));
        }
    }

    /** Takes up every redrive that is running. */
    public Uni<Void> driveAll(String type) {
        return reader.read(tables -> tables.queues().all().values())
                .invoke(rows -> rows.stream().filter(Redrives::isRunning).forEach(row -> drive(row.name(), type)))
                .replaceWithVoid();
    }

    private static boolean isRunning(StoredQueue row) {
        QueueProfile profile = row.options().profile();
        return profile != null && profile.runningRedrive().isPresent();
    }
}
