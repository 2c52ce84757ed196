-- The reads of an older replica take tables in any order, and can deadlock with this. So all are locked before any work is done.
DO $$
BEGIN
    LOOP
        BEGIN
            LOCK TABLE jobs, batches, job_counts, keys, queues;
            EXIT;
        EXCEPTION WHEN deadlock_detected THEN
            NULL;
        END;
    END LOOP;
END $$;

-- It would change rows and leave their lock's version as it was. It reads the counts first, so now it changes no job.
ALTER TABLE job_counts RENAME TO type_counts;

-- Whoever changes rows under an advisory lock gives that a new version.
CREATE TABLE locks (
    number  INTEGER NOT NULL,
    version BIGINT NOT NULL,
    era     BIGINT NOT NULL DEFAULT txid_current(),
    PRIMARY KEY (number, era)
);

-- These rows change in commit after commit. The class Eras says why their keys end in one.
ALTER TABLE queues ADD COLUMN era BIGINT NOT NULL DEFAULT txid_current(),
    DROP CONSTRAINT queues_pkey, ADD PRIMARY KEY (name, era);
ALTER TABLE type_counts ADD COLUMN era BIGINT NOT NULL DEFAULT txid_current(),
    DROP CONSTRAINT job_counts_pkey, ADD PRIMARY KEY (queue, type, era);
ALTER TABLE keys ADD COLUMN era BIGINT NOT NULL DEFAULT txid_current(),
    DROP CONSTRAINT keys_pkey, ADD PRIMARY KEY (queue, key, era);
ALTER TABLE batches ADD COLUMN era BIGINT NOT NULL DEFAULT txid_current(),
    DROP CONSTRAINT batches_pkey, ADD PRIMARY KEY (seq, era);

ALTER TABLE queues ADD COLUMN floors TEXT;
ALTER TABLE keys ADD COLUMN floor BIGINT NOT NULL DEFAULT 0;

-- A running job is in one index, where it was in two.
DROP INDEX jobs_by_state, jobs_by_wake, jobs_by_batch;
ALTER TABLE jobs ALTER COLUMN owner TYPE TEXT COLLATE "C";
CREATE INDEX jobs_by_state ON jobs (state, queue, type, seq) WHERE state <> 'running';
CREATE INDEX jobs_by_wake ON jobs (wake_at, seq) WHERE wake_at IS NOT NULL AND state <> 'running';
CREATE INDEX jobs_running ON jobs (wake_at, owner) WHERE state = 'running';

-- Each job gets three entries before a vacuum. Pages that have room for them need not be cleaned or split.
ALTER INDEX jobs_pkey SET (fillfactor = 28);

-- Ids are random, so to compress a batch's only takes time.
ALTER TABLE receipts ALTER COLUMN jobs SET STORAGE EXTERNAL;

-- An index over the jobs' batches, with a row for each run of consecutive jobs.
CREATE TABLE members (
    batch     TEXT COLLATE "C" NOT NULL,
    first_job BIGINT NOT NULL,
    last_job  BIGINT NOT NULL,
    PRIMARY KEY (batch, first_job)
);
INSERT INTO members SELECT batch, min(seq), max(seq)
FROM (SELECT batch, seq, seq - row_number() OVER (PARTITION BY batch ORDER BY seq) AS run FROM jobs WHERE batch IS NOT NULL) AS numbered
GROUP BY batch, run;
