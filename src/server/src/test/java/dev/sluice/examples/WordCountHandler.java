package dev.sluice.examples;

import dev.sluice.job.JobContext;
import dev.sluice.job.JobHandler;
import dev.sluice.job.Lane;
import dev.sluice.job.Refusal;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.regex.Pattern;

@ApplicationScoped
class WordCountHandler implements JobHandler<WordCountHandler.Input, WordCountHandler.Result> {
    record Input(String text) {}

    record Result(long words) {}

    @Override
    public String type() {
        return "word-count";
    }

    @Override
    public Lane lane() {
        return Lane.COMPUTE;
    }

    @Override
    public void check(Input input) {
        Refusal.required("input.text", input.text());
    }

    @Override
    public Uni<Result> run(Input input, JobContext job) {
        long words = Pattern.compile("\\S+").matcher(input.text()).results().count();
        return Uni.createFrom().item(new Result(words));
    }
}
