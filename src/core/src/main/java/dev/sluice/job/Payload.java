package dev.sluice.job;

import dev.sluice.job.json.RawJson;
import org.jspecify.annotations.Nullable;

/**
 * What a handler works on. It is kept apart from the {@link Job}, so that a change of state never copies it. It is stored as
 * bytes, since {@code jsonb} would reorder keys and refuse U+0000.
 */
@SuppressWarnings("ArrayRecordComponent") // An upload is too large to copy, and payloads are never compared.
public record Payload(RawJson input, byte @Nullable [] upload) {

    public int bytes() {
        return input.bytes().length + (upload == null ? 0 : upload.length);
    }
}
