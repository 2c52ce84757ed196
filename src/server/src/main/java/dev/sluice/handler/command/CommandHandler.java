package dev.sluice.handler.command;

import dev.sluice.job.JobContext;
import dev.sluice.job.JobFailure;
import dev.sluice.job.JobHandler;
import dev.sluice.job.Lane;
import dev.sluice.job.Refusal;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Runs a program from the operator's list, on the job's own thread. An interrupt ends the program. */
@ApplicationScoped
class CommandHandler implements JobHandler<CommandInput, CommandResult> {
    private static final Duration EXIT_WAIT = Duration.ofSeconds(1);

    private final Programs programs;
    private final Set<ProgramRun> running = ConcurrentHashMap.newKeySet();

    CommandHandler(Programs programs) {
        this.programs = programs;
    }

    @Override
    public String type() {
        return "command";
    }

    @Override
    public Lane lane() {
        return Lane.DEDICATED;
    }

    @Override
    public void check(CommandInput input) {
        commandLine(input);
    }

    @Override
    public Uni<CommandResult> run(CommandInput input, JobContext job) {
        ProgramRun execution = start(input, job);
        running.add(execution);
        job.keepOnAbort(execution::soFar);
        try {
            CommandResult result = execution.await(Objects.requireNonNullElse(input.stdin(), ""));
            if (result.exitCode() != 0) {
                throw JobFailure.retryable(result.summary()).withResult(result);
            }
            return Uni.createFrom().item(result);
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw JobFailure.retryable("the command was stopped");
        } finally {
            running.remove(execution);
        }
    }

    /** The jobs' threads are daemons: without this, the service could exit between their SIGTERM and their SIGKILL. */
    @PreDestroy
    void leaveNoProcessBehind() {
        ProcessTree.awaitUninterruptibly(EXIT_WAIT, running::isEmpty);
        running.forEach(ProgramRun::kill);
    }

    private ProgramRun start(CommandInput input, JobContext job) {
        try {
            return ProgramRun.start(commandLine(input), job);
        } catch (IOException failure) {
            throw JobFailure.of("the command did not start: " + failure.getMessage(), failure);
        }
    }

    private List<String> commandLine(CommandInput input) {
        return programs.commandLine(Refusal.required("input.name", input.name()));
    }
}
