-- The records in dev.sluice.store say what the columns mean.

-- An older replica's reads take tables in any order, and can deadlock with this. So all are locked before any work is done.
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
CREATE INDEX jobs_to_reopen ON jobs (queue, unique_name, seq)
    WHERE unique_name IS NOT NULL AND state IN ('failed', 'cancelled') AND replaced_by IS NULL;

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
