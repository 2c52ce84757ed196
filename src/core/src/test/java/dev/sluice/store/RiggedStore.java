package dev.sluice.store;

import dev.sluice.job.Job;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Any real store on a test's clock. It fails on cue, and can behave as one that replicas share. */
public final class RiggedStore implements JobStore, Replicas {
    /** A fault that the test has asked for. */
    public static final class Cue extends RuntimeException {
        private static final long serialVersionUID = 1;

        public Cue() {
            super("on cue", null, false, false);
        }
    }

    /** Sees each call that a write makes to a table, and may throw, or change its arguments. */
    public interface Tap {
        void call(String method, Object[] arguments);
    }

    /** What commits have announced, for the test to deliver or lose. */
    public final List<News> news = new ArrayList<>();

    /** The replicas whose lease holds. */
    public final Set<String> alive = new HashSet<>();

    private final JobStore real;
    private final InstantSource clock;
    private final boolean shared;
    private Consumer<Locks> afterCommit = locks -> {};
    private Tap tap = (method, arguments) -> {};
    private RuntimeException fault;
    private int callsToFault;
    private boolean losesAnswer;

    public RiggedStore(JobStore real, InstantSource clock, boolean shared) {
        this.real = real;
        this.clock = clock;
        this.shared = shared;
    }

    public static StoreUnavailableException outage() {
        return new StoreUnavailableException(new Cue());
    }

    public void afterCommit(Consumer<Locks> observer) {
        afterCommit = observer;
    }

    public void tap(Tap observer) {
        tap = observer;
    }

    /** Fails the next write after so many calls to its tables, or at its commit if it makes fewer. */
    public void failAfter(int calls, RuntimeException failure) {
        callsToFault = calls;
        fault = failure;
    }

    /** The next commit goes through, and its writer is told of an outage. */
    public void loseAnswer() {
        losesAnswer = true;
    }

    public void mend() {
        fault = null;
        losesAnswer = false;
    }

    @Override
    public <T> T write(Locks asked, Function<Transaction, T> work) {
        Locks locks = shared ? asked : Locks.ALL;
        List<News> announced = new ArrayList<>();
        T answer = real.write(locks, transaction -> {
            T decided = work.apply(rigged(transaction, locks, announced));
            failIfDue(Integer.MAX_VALUE);
            return decided;
        });
        news.addAll(announced);
        afterCommit.accept(locks);
        if (losesAnswer) {
            losesAnswer = false;
            throw outage();
        }
        return answer;
    }

    @Override
    public <T> T read(Function<Tables, T> work) {
        return real.read(tables -> work.apply(proxy(
                Tables.class,
                (proxy, method, arguments) ->
                        method.getName().equals("now") ? clock.instant() : call(tables, method, arguments))));
    }

    @Override
    public boolean isDurable() {
        return real.isDurable();
    }

    @Override
    public Optional<Replicas> replicas() {
        return shared ? Optional.of(this) : Optional.empty();
    }

    @Override
    public Instant renew(String replica, Duration lease) {
        alive.add(replica);
        return clock.instant();
    }

    @Override
    public void listen(Consumer<News> listener, Runnable outboxWritten) {
        throw new UnsupportedOperationException("the test delivers the news");
    }

    @Override
    public void close() {
        real.close();
    }

    private Transaction rigged(Transaction transaction, Locks locks, List<News> announced) {
        Instant now = clock.instant();
        return proxy(Transaction.class, (proxy, method, arguments) -> switch (method.getName()) {
            case "now" -> now;
            case "holds" -> locks.names() == null || locks.names().contains((String) arguments[0]);
            case "announce" -> announced.add((News) arguments[0]);
            default -> {
                Object answer = call(transaction, method, arguments);
                yield arguments == null && method.getReturnType().isInterface()
                        ? table(method.getReturnType(), answer)
                        : answer;
            }
        });
    }

    private Object table(Class<?> type, Object table) {
        return proxy(type, (proxy, method, arguments) -> {
            failIfDue(1);
            tap.call(method.getName(), arguments);
            Object answer = call(table, method, arguments);
            return method.getName().equals("abandoned")
                    ? ((List<?>) answer)
                            .stream()
                                    .filter(job ->
                                            !alive.contains(((Job) job).owner().name()))
                                    .toList()
                    : answer;
        });
    }

    private void failIfDue(int calls) {
        if (fault != null && calls > callsToFault) {
            RuntimeException failure = fault;
            fault = null;
            throw failure;
        }
        callsToFault -= fault == null ? 0 : calls;
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private static Object call(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException failure) {
            throw failure.getCause();
        }
    }
}
