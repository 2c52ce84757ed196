package dev.sluice.job;

import java.util.Optional;

/**
 * Names one claim of a job. Each has a higher number or another secret than those before, so a worker that lost its claim
 * can never match again. It carries the queue, so that a commit knows what to lock without reading the job.
 */
public record Claim(String job, int attempt, long secret, String queue) {
    /** The secret of an attempt whose claim cannot be presented. */
    public static final long NO_SECRET = 0;

    private static final int RADIX = 36;

    /** Empty for a text that Sluice never gave out. */
    public static Optional<Claim> parse(String text) {
        String[] parts = text.split("\\.", 4);
        if (parts.length < 4 || !Names.isName(parts[3])) {
            return Optional.empty();
        }
        try {
            Claim claim =
                    new Claim(parts[0], Integer.parseInt(parts[1]), Long.parseUnsignedLong(parts[2], RADIX), parts[3]);
            return claim.secret == NO_SECRET ? Optional.empty() : Optional.of(claim);
        } catch (NumberFormatException forged) {
            return Optional.empty();
        }
    }

    /** The {@code claim} of the API. */
    public String text() {
        return job + '.' + attempt + '.' + Long.toUnsignedString(secret, RADIX) + '.' + queue;
    }
}
