package dev.sluice.queue.ledger;

import dev.sluice.job.QueueLimits;
import dev.sluice.queue.request.Submissions;
import java.util.random.RandomGenerator;

/**
 * What every ledger of a replica shares.
 *
 * @param defaults the limits of a queue that was given none
 * @param random for ids and jitter; used by the writer alone
 */
public record LedgerRules(QueueLimits defaults, Submissions submissions, RandomGenerator random) {}
