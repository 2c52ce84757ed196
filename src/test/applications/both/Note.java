package gallery;

import dev.sluice.client.JobType;

@JobType("note")
public record Note(int number, int sleepMillis) {
    /** What its handler found around it. */
    public record Seen(String job, int attempt, String request, boolean transaction, String trace, String mdc) {}

    /** No Java handler takes it. */
    @JobType("train")
    public record Train(int number) {}

    @JobType("saga")
    public record Saga(int number) {}

    static Object of(String type, int number, int sleepMillis) {
        return switch (type) {
            case "train" -> new Train(number);
            case "saga" -> new Saga(number);
            default -> new Note(number, sleepMillis);
        };
    }
}
