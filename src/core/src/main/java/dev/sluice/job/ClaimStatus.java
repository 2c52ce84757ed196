package dev.sluice.job;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.sluice.job.json.JsonShape;
import java.util.Locale;

/** What has become of a claim. */
@JsonShape
public enum ClaimStatus {
    HELD,
    /** Its holder's outcome was taken. */
    SETTLED,
    CANCELLED,
    /** The attempt ended without its holder, or there never was such a claim. */
    LOST;

    @JsonValue
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
