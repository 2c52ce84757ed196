package dev.sluice.worker;

import static java.util.Objects.requireNonNull;

import dev.sluice.engine.Caller;
import dev.sluice.engine.Engine;
import dev.sluice.engine.command.DeclareTypes;
import dev.sluice.engine.command.DeleteType;
import dev.sluice.engine.command.OpenClaim;
import dev.sluice.engine.state.Unknown;
import dev.sluice.job.Names;
import dev.sluice.job.Policy;
import dev.sluice.job.Refusal;
import dev.sluice.service.Chore;
import dev.sluice.service.Reader;
import dev.sluice.service.request.BuiltInTypes;
import dev.sluice.service.request.JobRequest;
import dev.sluice.service.request.Paging;
import dev.sluice.service.view.Page;
import dev.sluice.store.JobStore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** The job types: those that Sluice runs itself, which are read-only, and those that are declared for workers. */
public final class Types implements Chore {
    private record Listed(long place, TypeView view) {}

    /** What claims have declared in this second, so that a busy worker's round stays one commit. */
    private final Set<List<?>> justDeclared = ConcurrentHashMap.newKeySet();

    private final Reader reader;
    private final Engine engine;
    private final BuiltInTypes builtIn;
    private final boolean shared;

    public Types(Reader reader, Engine engine, BuiltInTypes builtIn, JobStore store) {
        this.reader = reader;
        this.engine = engine;
        this.builtIn = builtIn;
        shared = store.replicas().isPresent();
    }

    /** The declared ones, newest first, and then the built-in ones. */
    public CompletableFuture<Page<TypeView>> list(Caller caller, Paging paging) {
        return reader.answer(caller, List.of("types", paging), tables -> {
            List<String> names = builtIn.names();
            List<Listed> all = new ArrayList<>();
            tables.types()
                    .all()
                    .forEach((name, type) ->
                            all.add(new Listed(names.size() + type.seq(), TypeView.of(name, false, type.policy()))));
            names.forEach(name -> all.add(
                    new Listed(names.size() - names.indexOf(name), builtIn(name).orElseThrow())));
            all.removeIf(type -> type.place() >= paging.before());
            all.sort(Comparator.comparingLong(Listed::place).reversed());
            return paging.page(all, Listed::place, Listed::view);
        });
    }

    public CompletableFuture<TypeView> get(Caller caller, String name) {
        return reader.read(
                caller,
                tables -> builtIn(name)
                        .or(() -> Optional.of(name)
                                .filter(Names::isName)
                                .flatMap(tables.types()::get)
                                .map(type -> TypeView.of(name, false, type.policy())))
                        .orElseThrow(() -> Unknown.type(tables, builtIn.names(), name, Refusal.Reason.NOT_FOUND)));
    }

    /** Declares a type, or replaces its defaults. Jobs that are stored already keep theirs. */
    public CompletableFuture<TypeView> put(Caller caller, String name, TypeRequest request) {
        Policy policy = JobRequest.policy(request.timeout(), request.retry());
        return engine.run(caller, new DeclareTypes(List.of(declarable(name)), policy))
                .thenApply(declared -> TypeView.of(name, false, policy));
    }

    public CompletableFuture<Void> delete(Caller caller, String name) {
        return engine.run(caller, new DeleteType(declarable(name))).thenRun(justDeclared::clear);
    }

    /**
     * Declares the types that a claim names, and refuses it if one is built in or a queue is unknown.
     *
     * @param namesQueues whether the claim's queues are its own choice
     * @param busy whether it brings outcomes
     */
    CompletableFuture<Void> declareFor(Caller caller, Poll.Request claim, boolean namesQueues, boolean busy) {
        List<?> asked = List.of(claim.types(), claim.queues());
        if (busy && justDeclared.contains(asked)) {
            return CompletableFuture.completedFuture(null);
        }
        for (String type : claim.types()) {
            if (builtIn.find(type).isPresent()) {
                throw Refusal.invalid(
                        "the type " + type + " is built in, so Sluice runs it; only declared types can be claimed");
            }
        }
        Set<String> queues = namesQueues ? requireNonNull(claim.queues().names()) : Set.of();
        // A poll that does not wait must not miss a job whose news is still on its way from another replica.
        return engine.run(
                        caller,
                        new OpenClaim(
                                claim.types(),
                                queues,
                                shared && claim.patience().isZero()))
                .thenRun(() -> justDeclared.add(asked));
    }

    @Override
    public CompletableFuture<?> round(Runnable stepped) {
        justDeclared.clear();
        return CompletableFuture.completedFuture(null);
    }

    private Optional<TypeView> builtIn(String name) {
        return builtIn.find(name).map(type -> TypeView.of(name, true, type.policy()));
    }

    private String declarable(String name) {
        if (builtIn.find(name).isPresent()) {
            throw Refusal.wrongState("the type " + name + " is built in, and read-only");
        }
        return Names.name("a type's name", name);
    }
}
