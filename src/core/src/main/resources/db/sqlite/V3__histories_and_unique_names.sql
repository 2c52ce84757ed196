-- The records in dev.sluice.store say what the columns mean.

ALTER TABLE counts RENAME TO job_counts;
ALTER TABLE replicas RENAME COLUMN until TO lease_until;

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
CREATE INDEX jobs_to_reopen ON jobs (queue, unique_name)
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
    SELECT batch, group_concat(jobs.id, ',' ORDER BY jobs.seq) AS ids FROM jobs JOIN batches ON batches.id = batch
    WHERE jobs.created_at = batches.created_at AND batch IN (SELECT target FROM receipts) GROUP BY batch) AS sent
WHERE sent.batch = target;

ALTER TABLE edges RENAME TO old_edges;
CREATE TABLE edges (
    step      BIGINT NOT NULL,
    place     BIGINT NOT NULL,
    after_job BIGINT NOT NULL,
    name      TEXT,
    PRIMARY KEY (step, place)
) WITHOUT ROWID;
INSERT INTO edges SELECT step, after_job, after_job, name FROM old_edges;
DROP TABLE old_edges;

CREATE TABLE marks (name TEXT PRIMARY KEY, reached_at BIGINT NOT NULL) WITHOUT ROWID;
