package dev.sluice.worker;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sluice.job.Limits;
import dev.sluice.job.Names;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.job.Times;
import dev.sluice.job.json.JsonShape;
import dev.sluice.job.json.RawJson;
import dev.sluice.service.Queues;
import java.time.Duration;
import java.util.List;
import java.util.function.BinaryOperator;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A worker's request for jobs, with the outcomes of earlier ones. */
@JsonShape
@Schema(requiredProperties = {"worker", "types"})
public record ClaimRequest(
        @Nullable String worker,
        @Nullable List<@Nullable String> types,
        @Nullable List<@Nullable String> queues,
        @Nullable Integer max,
        @Nullable String lease,
        @JsonProperty("wait") @Nullable String patience,
        @Nullable Boolean ahead,

        @Schema(type = SchemaType.ARRAY, implementation = SettleItem.class) @Nullable
        List<@Nullable RawJson> settle) {

    static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

    private static final Duration LEASE = Duration.ofSeconds(30);
    private static final Duration SHORTEST_LEASE = Duration.ofSeconds(1);

    Poll.Leases leases() {
        return Boolean.TRUE.equals(ahead) ? Poll.Leases.AHEAD : Poll.Leases.RENEWED;
    }

    Poll.Request checked(QueueScope allowed) {
        if (leases() == Poll.Leases.AHEAD && !waitOf(patience).isZero()) {
            throw Refusal.invalid("a claim ahead takes no wait");
        }
        QueueScope asked = allowed;
        if (queues != null) {
            List<String> names = names("queues", queues, Limits.QUEUES, Queues::name);
            names.forEach(allowed::check);
            asked = QueueScope.of(names);
        }
        return new Poll.Request(
                Names.key("worker", Refusal.required("worker", worker)),
                names("types", Refusal.required("types", types), Limits.TYPES, Names::name),
                asked,
                Refusal.within("max", requireNonNullElse(max, 1), 0, Limits.CLAIM_JOBS),
                requireNonNullElse(Times.durationOrNull("lease", lease, SHORTEST_LEASE), LEASE),
                waitOf(patience),
                1);
    }

    static Duration waitOf(@Nullable String wait) {
        return wait == null ? Duration.ZERO : Times.duration("wait", wait, Duration.ZERO, LONGEST_WAIT);
    }

    private static List<String> names(
            String field, List<@Nullable String> names, int most, BinaryOperator<String> check) {
        return listed(field, names, most, check).stream().distinct().toList();
    }

    /** A list of at least one name. */
    static List<String> listed(
            String field, @Nullable List<@Nullable String> given, int most, BinaryOperator<String> check) {
        List<@Nullable String> names = Refusal.required(field, given);
        Refusal.within("the number of " + field, names.size(), 1, most);
        return names.stream()
                .map(name -> check.apply("a name in " + field, Refusal.required("a name in " + field, name)))
                .toList();
    }
}
