-- The records in dev.sluice.store say what the columns mean.

-- The reads of a replica of format 2 take tables in any order, and can deadlock with this. So all are locked before any work is done.
DO $$
BEGIN
    LOOP
        BEGIN
            LOCK TABLE jobs, batches, counts, queues, edges, receipts, replicas;
            EXIT;
        EXCEPTION WHEN deadlock_detected THEN
            NULL;
        END;
    END LOOP;
END $$;

-- It reads the counts before it changes a job, and renews its lease in replicas.until. So once these are renamed it changes
-- no job, and aborts its attempts.
ALTER TABLE counts RENAME TO job_counts;
ALTER TABLE replicas RENAME COLUMN until TO lease_until;

-- The attempts that this stops are not their jobs' fault, so they do not count. A worker's goes on, with a new replica.
UPDATE jobs SET spent = spent - 1 WHERE state = 'running' AND lease IS NULL AND owner IN (
    SELECT id FROM replicas WHERE lease_until >= extract(epoch FROM transaction_timestamp()) * 1000);

-- A job's row hands its older attempts over when it next changes.
CREATE TABLE attempts (
    job        BIGINT NOT NULL,
    number     INTEGER NOT NULL,
    started_at BIGINT NOT NULL,
    ended_at   BIGINT,
    error      TEXT,
    worker     TEXT,
    secret     BIGINT NOT NULL,
    claim      TEXT NOT NULL,
    PRIMARY KEY (job, number)
);

ALTER TABLE queues ADD COLUMN full_since BIGINT;

ALTER TABLE jobs ADD COLUMN schedule TEXT;
ALTER TABLE jobs ADD COLUMN replaced_by TEXT;
UPDATE jobs SET schedule = schedules.name FROM schedules WHERE schedules.last_job = jobs.id;
-- A job that had started when a newer input came was not marked, and could be tried again after that input.
UPDATE jobs SET replaced_by = (
    SELECT id FROM jobs AS newer WHERE queue = jobs.queue AND unique_name = jobs.unique_name AND finished_at IS NULL
        AND seq > jobs.seq ORDER BY seq DESC LIMIT 1)
WHERE unique_name IS NOT NULL AND finished_at IS NULL AND spent > 0;
CREATE INDEX jobs_to_reopen ON jobs (queue, unique_name, seq)
    WHERE unique_name IS NOT NULL AND state IN ('failed', 'cancelled');

ALTER TABLE batches ADD COLUMN schedule TEXT;
ALTER TABLE batches ADD COLUMN setbacks INTEGER NOT NULL DEFAULT 0;
UPDATE batches SET schedule = schedules.name FROM schedules WHERE schedules.last_batch = batches.id;
UPDATE batches SET setbacks = (
    SELECT count(*) FROM jobs WHERE batch = batches.id AND state IN ('failed', 'cancelled')
        AND coalesce(upstream, '') NOT LIKE '%"failed":0,"cancelled":0,"skipped":true%')
WHERE failed + cancelled > 0;

ALTER TABLE receipts ADD COLUMN jobs TEXT NOT NULL DEFAULT '';
UPDATE receipts SET jobs = sent.ids FROM (
    SELECT batch, string_agg(jobs.id, ',' ORDER BY jobs.seq) AS ids FROM jobs JOIN batches ON batches.id = batch
    WHERE jobs.created_at = batches.created_at AND batch IN (SELECT target FROM receipts) GROUP BY batch) AS sent
WHERE sent.batch = target;

ALTER TABLE edges ADD COLUMN place BIGINT;
UPDATE edges SET place = after_job;
ALTER TABLE edges DROP CONSTRAINT edges_pkey, ADD PRIMARY KEY (step, place);

ALTER TABLE replicas ADD COLUMN renewed_at BIGINT NOT NULL DEFAULT 0;

CREATE TABLE marks (name TEXT COLLATE "C" PRIMARY KEY, reached_at BIGINT NOT NULL);
