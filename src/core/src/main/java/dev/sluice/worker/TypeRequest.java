package dev.sluice.worker;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.sluice.job.json.JsonShape;
import dev.sluice.service.request.JobRequest;
import org.jspecify.annotations.Nullable;

/** A type's defaults as a caller sends them. The read-only fields of a read are ignored. */
@JsonShape
@JsonIgnoreProperties({"name", "builtIn"})
public record TypeRequest(@Nullable String timeout, JobRequest.@Nullable RetryRequest retry) {}
