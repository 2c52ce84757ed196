package dev.sluice.store;

import static dev.sluice.job.Samples.START;
import static dev.sluice.job.Samples.id;
import static dev.sluice.job.Samples.in;
import static dev.sluice.job.Samples.spec;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.job.Job;
import dev.sluice.job.State;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BatchMembersTest extends StoreContract {
    @Test
    void membersOfABatchArePagedAcrossGapsAndLeaveWithTheirJobs() {
        List<Long> members = LongStream.rangeClosed(1, 1500)
                .filter(seq -> seq % 3 != 0 || seq > 1000)
                .boxed()
                .toList();
        save(LongStream.rangeClosed(1, 1500)
                .mapToObj(seq -> in(State.QUEUED, seq, spec("q", null), members.contains(seq) ? id(9999) : null, START))
                .toArray(Job[]::new));
        write(transaction -> LongStream.of(1, 2, 4, 1001).forEach(seq -> put(transaction.jobs(), seq, null)));

        List<Long> listed = new ArrayList<>();
        for (List<Long> page = members(Long.MAX_VALUE); !page.isEmpty(); page = members(page.get(page.size() - 1))) {
            listed.addAll(page);
        }

        assertThat(listed)
                .isEqualTo(members.stream()
                        .filter(seq -> !Set.of(1L, 2L, 4L, 1001L).contains(seq))
                        .sorted(Comparator.reverseOrder())
                        .toList());
    }

    private List<Long> members(long before) {
        return read(tables -> tables.jobs().newest(JobFilter.membersOf(id(9999), null), before, 333));
    }
}
