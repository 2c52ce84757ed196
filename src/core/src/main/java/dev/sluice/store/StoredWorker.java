package dev.sluice.store;

import dev.sluice.job.QueueScope;
import java.time.Instant;
import java.util.List;

/** A worker as it was last seen: what it asked for, and when. */
public record StoredWorker(long seq, List<String> types, QueueScope queues, Instant lastSeenAt) {}
