package dev.sluice.schedule;

import dev.sluice.engine.command.Command;
import dev.sluice.job.NewBatch;
import dev.sluice.store.StoredSchedule;
import java.util.List;

/** The commands of schedules, for the simulation. */
public final class ScheduleCommands {
    private ScheduleCommands() {}

    public static Command<?> everySecond(String name) {
        return new EditSchedules<>(List.of(name), commit -> {
            var schedule = new StoredSchedule(
                    commit.nextSeq(), name, "* * * * * *", "UTC", false, null, null, StoredSchedule.Tally.NONE);
            commit.rows.schedules.put(name, Firings.advanced(schedule, commit.now()));
            return name;
        });
    }

    public static boolean isFiring(Command<?> command) {
        return command instanceof Fire;
    }

    public static Command<?> fire(StoredSchedule seen, NewBatch work, boolean isBatch, boolean byHand) {
        return new Fire(seen, new ScheduledWork(work, isBatch), byHand);
    }
}
