package dev.sluice.queue.workers;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.sluice.queue.request.JobRequest;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

/** A type's defaults as a caller sends them. The read-only fields of a read are ignored. */
@RegisterForReflection
@JsonIgnoreProperties({"name", "builtIn"})
public record TypeRequest(@Nullable String timeout, JobRequest.@Nullable RetryRequest retry) {}
