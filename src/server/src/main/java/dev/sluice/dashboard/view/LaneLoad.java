package dev.sluice.dashboard.view;

import dev.sluice.job.Lane;
import io.quarkus.qute.TemplateData;

/** How busy one of this replica's lanes is. */
@TemplateData
public record LaneLoad(String name, String purpose, String busy, String size, Bar bar) {

    public static LaneLoad of(Lane lane, int busy, int size) {
        String purpose =
                switch (lane) {
                    case WAITING -> "jobs that wait on the network";
                    case COMPUTE -> "threads for work on the CPU";
                    case DEDICATED -> "threads for work that blocks";
                };
        return new LaneLoad(
                lane.label(), purpose, Words.count(busy), Words.count(size), Bar.of("running", 0, busy, size));
    }
}
