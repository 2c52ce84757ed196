package programs;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.type.TypeReference;
import dev.sluice.client.Client;
import dev.sluice.client.Job;
import dev.sluice.client.NewJob;
import dev.sluice.client.Postponed;
import dev.sluice.client.Retry;
import dev.sluice.client.Signal;
import dev.sluice.client.Step;
import dev.sluice.client.StepFailed;
import dev.sluice.client.TestRun;
import dev.sluice.client.Worker;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The durable functions of JavaClientIT. With the argument "test" it puts them to TestRun, and else it is a worker. */
public final class JavaDurable {

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
    @JsonSubTypes(@JsonSubTypes.Type(Parcel.class))
    interface Item {}

    record Parcel(LocalDate due) implements Item {}

    record Approval(String by) {}

    private static final Duration MOMENT = Duration.ofMillis(50);
    private static final ExecutorService POOL = Executors.newCachedThreadPool();
    private static final Set<String> POSTPONED = ConcurrentHashMap.newKeySet();

    private JavaDurable() {}

    public static void main(String[] args) {
        var worker = new Worker()
                .middleware(JavaDurable::reportFailure)
                .job("does", String.class, JavaDurable::act)
                .job("order", String.class, JavaDurable::order)
                .job("mail", String.class, job -> "mailed " + job.input());
        if (args.length == 0) {
            worker.queues(System.getenv("QUEUE")).run();
        } else {
            test(worker);
            POOL.shutdown();
        }
    }

    private static void test(Worker worker) {
        NewJob order = NewJob.of("order", "book");
        var ada = new Approval("ada");
        var approved = new TestRun(worker, order).signal("approved", ada);
        show("approved", approved);
        approved.steps().forEach(step -> System.out.println(step.kind() + " " + step.state() + " " + step.attempts()));
        System.out.println("children: " + approved.children());
        show("given", new TestRun(worker, order).signal("approved", ada).childSucceeds("tell", "posted"));
        show("bounced", new TestRun(worker, order).signal("approved", ada).childFails("tell", "no such address"));
        show("ignored", new TestRun(worker, order));
        for (String act :
                List.of("wait for ever", "nest", "fail in a future", "postpone in a future", "lose a branch")) {
            show(act, new TestRun(worker, NewJob.of("does", act)));
        }
    }

    private static void show(String label, TestRun run) {
        try {
            System.out.println(label + ": " + run.result(String.class));
        } catch (Exception | AssertionError thrown) {
            System.out.println(label + " threw " + thrown);
        }
    }

    private static Object reportFailure(Job<?> job, Callable<Object> next) throws Exception {
        try {
            return next.call();
        } catch (Exception failure) {
            System.out.println("the middleware saw " + failure);
            throw failure;
        }
    }

    private static Object order(Job<String> job) {
        String payment = job.step("charge", String.class, () -> "paid for " + job.input());
        job.sleep("trial", Duration.ofDays(3));
        Signal<Approval> approval = job.wait("approved", Approval.class, Duration.ofDays(7));
        if (approval == null) {
            return payment + ", unapproved";
        }
        try {
            job.step("print", JavaDurable::jam, Retry.attempts(4).backoff(Duration.ofHours(1)));
        } catch (StepFailed expected) {
            // The order does without its label.
        }
        String mail = job.start("tell", NewJob.of("mail", approval.value().by()));
        return payment + ", " + job.join(List.of(mail), String.class).get(0);
    }

    private static Object act(Job<String> job) {
        return switch (job.input()) {
            case "keep types" -> keepTypes(job);
            case "read itself" -> readItself(job);
            case "combine futures" -> branch(job, "left").thenCombine(branch(job, "right"), String::concat);
            case "lose a branch" -> loseABranch(job);
            case "fail in a future" ->
                CompletableFuture.runAsync(() -> job.step("print", JavaDurable::jam, Retry.attempts(1)), POOL)
                        .join();
            case "postpone in a future" ->
                CompletableFuture.supplyAsync(() -> job.step("ask", String.class, () -> postponeOnce(job)), POOL)
                        .join();
            case "nest" -> job.step("outer", String.class, () -> job.step("inner", String.class, () -> "done"));
            default -> job.wait("approved", Approval.class);
        };
    }

    private static Object keepTypes(Job<String> job) {
        List<Item> items = job.step(
                "pack", new TypeReference<List<Item>>() {}, () -> List.of(new Parcel(LocalDate.of(2035, 1, 2))));
        job.sleep("rest", MOMENT);
        return items.toString();
    }

    private static Object readItself(Job<String> job) {
        var client = new Client();
        job.step("wake", () -> client.signal(job.id(), "approved", new Approval("ada")));
        Signal<Approval> approval = job.wait("approved", Approval.class);
        String child = job.start("tell", NewJob.of("mail", "ada").queue(job.queue()));
        boolean isParent = client.get(child).parent().orElseThrow().equals(job.id());
        return approval.value() + " "
                + client.steps(job.id()).stream().map(Step::kind).toList() + " " + isParent;
    }

    private static CompletableFuture<String> branch(Job<String> job, String side) {
        return CompletableFuture.runAsync(() -> job.sleep("rest " + side, MOMENT), POOL)
                .thenApplyAsync(rested -> job.step(side, String.class, () -> side), POOL);
    }

    /** Gives a future that a suspension leaves incomplete. */
    @SuppressWarnings("FutureReturnValueIgnored") // That is the mistake.
    private static Object loseABranch(Job<String> job) {
        var done = new CompletableFuture<String>();
        branch(job, "done").thenAccept(done::complete);
        return done;
    }

    private static String postponeOnce(Job<String> job) {
        if (POSTPONED.add(job.id())) {
            throw new Postponed(Duration.ZERO);
        }
        return "done";
    }

    private static void jam() throws IOException {
        throw new IOException("paper jam");
    }
}
