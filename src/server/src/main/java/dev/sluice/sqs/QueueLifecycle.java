package dev.sluice.sqs;

import static dev.sluice.quarkus.Calls.ask;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.core.Core;
import dev.sluice.engine.command.DeleteQueue;
import dev.sluice.engine.command.EditQueue;
import dev.sluice.engine.command.JobAction;
import dev.sluice.job.MessageProfile;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.QueueSettings;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.message.Messages;
import dev.sluice.store.JobFilter;
import dev.sluice.store.StoredQueue;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Creates, changes, purges and deletes queues. */
@Singleton
class QueueLifecycle {
    private static final Pattern NAME = Pattern.compile("[\\w-]{1,80}");
    private static final Pattern FIFO_NAME = Pattern.compile("[\\w-]{1,75}\\.fifo");

    private static final int SECONDS_BETWEEN_PURGES = 60;
    /** A message may arrive between the purge of a queue and its deletion. */
    private static final int TRIES_TO_DELETE = 5;

    /** @param found the profile of a queue that has the name already */
    private record Creation(
            String name,
            AttributeChange change,
            Map<String, String> tags,
            @Nullable MessageProfile found,
            Instant now) {}

    private final SqsQueues queues;
    private final Core core;
    private final QueueLimits defaults;

    QueueLifecycle(SqsQueues queues, Core core) {
        this.queues = queues;
        this.core = core;
        defaults = core.environment.defaults();
    }

    /** A queue that was made in another way takes the attributes, and keeps the limits that it was given. */
    Uni<ObjectNode> create(Call call) {
        String name = call.fields().text("QueueName");
        if (name == null) {
            throw SqsError.missing("QueueName");
        }
        boolean fifo =
                "true".equalsIgnoreCase(call.fields().textsByName("Attributes").get(Attribute.FIFO.label));
        checkName(name, fifo);
        Map<String, String> tags = Tags.checked(call.fields().textsByName("tags"));
        return queues.read(tables -> {
                    call.scope().check(name);
                    AttributeChange change = AttributeChange.of(tables, call, name, fifo);
                    change.checkFits(MessageProfile.empty(tables.now(), fifo), tables.now());
                    MessageProfile found = SqsQueues.find(tables, call, name)
                            .map(SqsQueue::profile)
                            .orElse(null);
                    return new Creation(name, change, tags, found, tables.now());
                })
                .chain(creation -> queues.run(new EditQueue(name, true, old -> created(old, creation)))
                        .map(settings -> requireNonNull(settings.options().profile()))
                        .invoke(profile -> checkSame(creation.change(), profile))
                        .call(profile -> followRetention(name, creation.found(), profile)))
                .map(profile -> Fields.object().put("QueueUrl", call.url(name)));
    }

    Uni<ObjectNode> setAttributes(Call call) {
        if (call.fields().textsByName("Attributes").isEmpty()) {
            throw SqsError.missing("Attribute.Name");
        }
        return queues.read(call, (tables, queue) -> {
                    AttributeChange change = AttributeChange.of(tables, call, queue.name(), queue.isFifo());
                    change.checkFits(queue.profile(), queue.now());
                    return queues.edit(queue, profile -> change.applyTo(profile, queue.now()))
                            .call(profile -> followRetention(queue.name(), queue.profile(), profile));
                })
                .chain(edit -> edit)
                .replaceWith(Fields::object);
    }

    Uni<ObjectNode> purge(Call call) {
        return queues.of(call)
                .chain(queue -> {
                    long last = Long.parseLong(queue.profile().attributes().getOrDefault(AttributeChange.PURGED, "0"));
                    // It lies ahead if the clock has gone back.
                    if (Math.abs(queue.now().getEpochSecond() - last) < SECONDS_BETWEEN_PURGES) {
                        throw Code.PURGE_QUEUE_IN_PROGRESS.error(
                                "Only one PurgeQueue operation on " + queue.name() + " is allowed every 60 seconds.");
                    }
                    return empty(queue.name())
                            .chain(() -> queues.edit(
                                    queue,
                                    profile -> AttributeChange.stamped(profile, AttributeChange.PURGED, queue.now())));
                })
                .replaceWith(Fields::object);
    }

    Uni<ObjectNode> delete(Call call) {
        return queues.read(call, (tables, queue) -> {
                    tables.counts().get(queue.name()).orElse(Map.of()).forEach((type, jobs) -> {
                        if (!type.equals(Message.TYPE) && jobs.unfinished() > 0 && !isDefault(queue.name())) {
                            throw Code.UNSUPPORTED_OPERATION.error("The queue has unfinished jobs of the type " + type
                                    + ", which are no messages; wait for them or cancel them.");
                        }
                    });
                    return queue.name();
                })
                .chain(name -> empty(name)
                        .chain(() -> remove(name))
                        .onFailure(failure ->
                                failure instanceof Refusal refusal && refusal.reason() == Refusal.Reason.WRONG_STATE)
                        .retry()
                        .atMost(TRIES_TO_DELETE))
                .replaceWith(Fields::object);
    }

    private Uni<?> followRetention(String queue, @Nullable MessageProfile before, MessageProfile after) {
        return before == null || MessageProfile.lifetimeOf(before).equals(after.lifetime())
                ? Uni.createFrom().voidItem()
                : ask(caller -> core.messages.applyLifetime(caller, queue));
    }

    /** The default queue always exists, so it only loses what SQS gave it. */
    private Uni<?> remove(String name) {
        return isDefault(name)
                ? queues.run(new EditQueue(name, false, old -> old.with(null)))
                : queues.run(new DeleteQueue(name));
    }

    private Uni<?> empty(String queue) {
        Uni<?> cancelled = Uni.createFrom().voidItem();
        for (State state : Messages.STATES) {
            cancelled = cancelled.chain(() -> change(JobAction.CANCEL, queue, state));
        }
        Uni<?> deleted = cancelled.chain(() -> change(JobAction.DELETE, queue, State.CANCELLED));
        // A filter may name only a known type, and the first send declares it.
        return queues.read(tables -> tables.types().get(Message.TYPE).isPresent())
                .call(known -> known ? deleted : Uni.createFrom().voidItem());
    }

    private Uni<?> change(JobAction action, String queue, State state) {
        return ask(caller -> core.bulk.run(caller, action, new JobFilter(queue, state, Message.TYPE, null, null)));
    }

    private static boolean isDefault(String queue) {
        return queue.equals(StoredQueue.DEFAULT.name());
    }

    private QueueSettings created(QueueSettings old, Creation creation) {
        old.options().requireWhole();
        Instant now = creation.now();
        MessageProfile found = requireNonNullElse(
                SqsQueue.byName(creation.name(), old.options().profile(), now), MessageProfile.empty(now, false));
        if (found.lifetime() != null) {
            return old.with(found);
        }
        Map<String, String> tags = new TreeMap<>(found.tags());
        tags.putAll(creation.tags());
        MessageProfile profile = creation.change().applyTo(found.withTags(Tags.checked(tags)), now);
        // Every job that names no queue counts on the limits of the default one.
        return isDefault(creation.name()) ? old.with(profile) : widened(old, profile.forMessages(found.ordered()));
    }

    /** Gives a queue its profile's defaults where it has the service's. */
    private QueueSettings widened(QueueSettings old, MessageProfile profile) {
        QueueLimits own = old.limits();
        QueueLimits wide = profile.defaults(defaults);
        QueueLimits limits = own.withConcurrency(
                (own.concurrency() == defaults.concurrency() ? wide : own).concurrency(),
                (own.keyConcurrency() == defaults.keyConcurrency() ? wide : own).keyConcurrency());
        return new QueueSettings(limits, old.options(), old.paused()).with(profile);
    }

    private static void checkName(String name, boolean fifo) {
        if (fifo && !FIFO_NAME.matcher(name).matches()) {
            throw SqsError.invalid("The name of a FIFO queue can only include alphanumeric characters, hyphens, or"
                    + " underscores, must end with .fifo suffix and be 1 to 80 in length.");
        }
        if (!fifo && !NAME.matcher(name).matches()) {
            throw SqsError.invalid(
                    "Can only include alphanumeric characters, hyphens, or underscores. 1 to 80 in length");
        }
    }

    private static void checkSame(AttributeChange asked, MessageProfile stored) {
        asked.differenceFrom(stored).ifPresent(attribute -> {
            throw Code.QUEUE_NAME_EXISTS.error(
                    "A queue already exists with the same name and a different value for attribute " + attribute.label);
        });
    }
}
