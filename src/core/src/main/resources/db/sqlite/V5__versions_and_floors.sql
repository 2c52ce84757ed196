ALTER TABLE job_counts RENAME TO type_counts;

ALTER TABLE queues ADD COLUMN floors TEXT;
ALTER TABLE keys ADD COLUMN floor BIGINT NOT NULL DEFAULT 0;

-- A running job is in one index, where it was in two.
DROP INDEX jobs_by_state;
DROP INDEX jobs_by_wake;
DROP INDEX jobs_by_batch;
CREATE INDEX jobs_by_state ON jobs (state, queue, type) WHERE state <> 'running';
CREATE INDEX jobs_by_wake ON jobs (wake_at) WHERE wake_at IS NOT NULL AND state <> 'running';
CREATE INDEX jobs_running ON jobs (wake_at, owner) WHERE state = 'running';

-- An index over the jobs' batches, with a row for each run of consecutive jobs.
CREATE TABLE members (
    batch     TEXT NOT NULL,
    first_job BIGINT NOT NULL,
    last_job  BIGINT NOT NULL,
    PRIMARY KEY (batch, first_job)
) WITHOUT ROWID;
INSERT INTO members SELECT batch, min(seq), max(seq)
FROM (SELECT batch, seq, seq - row_number() OVER (PARTITION BY batch ORDER BY seq) AS run FROM jobs WHERE batch IS NOT NULL)
GROUP BY batch, run;
