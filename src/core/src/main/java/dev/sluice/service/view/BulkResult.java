package dev.sluice.service.view;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.job.json.JsonShape;
import org.jspecify.annotations.Nullable;

/**
 * What a change of many jobs came to.
 *
 * @param whyLeft why a job whose state allowed the change was left all the same, such as a full queue
 */
@JsonShape
public record BulkResult(
        long matched,
        long changed,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String whyLeft) {

    public BulkResult plus(long more, @Nullable String why) {
        return new BulkResult(matched, changed + more, why != null ? why : whyLeft);
    }
}
