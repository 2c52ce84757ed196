package dev.sluice.store;

import static dev.sluice.job.Samples.START;
import static dev.sluice.job.Samples.at;
import static dev.sluice.job.Samples.id;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.store.StoredSchedule.Firing;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ScheduleTableTest extends StoreContract {
    private static final byte[] WORK = {'{', 0, (byte) 0xff, '}'};

    @Test
    void saveReplacesTheScheduleOfThatNameAndItsWork() {
        var replacement = new StoredSchedule(
                1, "s", "0 9 * * 1", "Europe/Berlin", true, null, new Firing(START, null, id(2), null));
        write(transaction -> transaction.schedules().save(schedule(1, "s", START), new byte[] {'1'}));
        assertThat(find("s")).contains(schedule(1, "s", START));

        save(replacement);

        assertThat(list(Long.MAX_VALUE, 9)).containsExactly(replacement);
        assertThat(work("s")).contains(WORK);
    }

    @Test
    void updateChangesTheFiringsAndKeepsTheWork() {
        StoredSchedule saved = schedule(1, "s", START);
        save(saved);

        for (StoredSchedule next : List.of(
                saved.withNextRun(at(1)).withLast(new Firing(START, id(2), null, null)),
                saved.withNextRun(null).withLast(new Firing(at(1), null, null, AWKWARD)))) {
            write(transaction -> transaction.schedules().update(next));
            assertThat(find("s")).contains(next);
        }
        assertThat(work("s")).contains(WORK);
    }

    @Test
    void schedulesAreListedNewestFirstInPages() {
        save(schedule(5, "b", null), schedule(40, "a", null), schedule(9, "c", null));

        assertThat(list(Long.MAX_VALUE, 2)).extracting(StoredSchedule::name).containsExactly("a", "c");
        assertThat(list(9, 2)).extracting(StoredSchedule::name).containsExactly("b");
    }

    @Test
    void dueNamesThoseWhoseTimeHasComeEarliestFirst() {
        save(
                schedule(1, "now", START),
                schedule(2, "overdue", at(-1)),
                schedule(3, "later", at(1)),
                schedule(4, "paused", null));

        List<String> due = read(tables -> tables.schedules().due(START));

        assertThat(due).containsExactly("overdue", "now");
    }

    @Test
    void deleteRemovesTheScheduleAndItsWork() {
        save(schedule(1, "gone", START), schedule(2, "kept", START));

        write(transaction -> transaction.schedules().delete("gone"));

        assertThat(find("gone")).isEmpty();
        assertThat(work("gone")).isEmpty();
        assertThat(find("kept")).isPresent();
    }

    private static StoredSchedule schedule(long seq, String name, Instant next) {
        return new StoredSchedule(seq, name, "@daily", "UTC", false, next, null);
    }

    private void save(StoredSchedule... schedules) {
        write(transaction ->
                List.of(schedules).forEach(each -> transaction.schedules().save(each, WORK)));
    }

    private Optional<StoredSchedule> find(String name) {
        return read(tables -> tables.schedules().find(name));
    }

    private Optional<byte[]> work(String name) {
        return read(tables -> tables.schedules().work(name));
    }

    private List<StoredSchedule> list(long before, int limit) {
        return read(tables -> tables.schedules().list(before, limit));
    }
}
