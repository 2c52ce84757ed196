package programs;

import dev.sluice.client.Client;
import dev.sluice.client.JobEvent;
import dev.sluice.client.LogLine;
import dev.sluice.client.Step;
import java.util.Locale;

/** Prints a job's events, and then its log. Argument: its id. */
public final class Follower {

    private Follower() {}

    public static void main(String[] args) {
        var client = new Client();
        try (var events = client.events(args[0])) {
            events.forEach(event -> System.out.println(show(event).toLowerCase(Locale.ROOT)));
        }
        client.logs(args[0]).forEach(line -> System.out.println("kept " + line.attempt() + " " + line.text()));
    }

    private static String show(JobEvent event) {
        if (event instanceof JobEvent.StateChange change) {
            return "state " + change.state();
        }
        if (event instanceof JobEvent.Progress progress) {
            return "progress " + progress.done() + " " + progress.total();
        }
        if (event instanceof Step step) {
            return "step " + step.name() + " " + step.state();
        }
        var line = (LogLine) event;
        return "log " + line.attempt() + " " + line.text();
    }
}
