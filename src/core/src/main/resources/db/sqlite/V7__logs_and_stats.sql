-- The records in dev.sluice.job and dev.sluice.store say what the columns mean.

-- A job's log: a row for each group of lines that came together.
CREATE TABLE logs (
    job       BIGINT NOT NULL,
    last_line BIGINT NOT NULL,
    end_byte  BIGINT NOT NULL,
    attempt   INTEGER NOT NULL,
    lines     BLOB NOT NULL,
    PRIMARY KEY (job, last_line)
);
ALTER TABLE jobs ADD COLUMN log_end TEXT;

ALTER TABLE steps ADD COLUMN version BIGINT NOT NULL DEFAULT 0;
UPDATE steps SET version = number;

-- An older replica would keep no figures. It reads the counts first, so now it changes no job.
ALTER TABLE type_counts RENAME TO queue_types;

-- The figures of the latest minute are in the row of counts, and those before it in stats.
ALTER TABLE queue_types ADD COLUMN minute BIGINT NOT NULL DEFAULT 0;
ALTER TABLE queue_types ADD COLUMN figures BLOB;
CREATE TABLE stats (
    span     BIGINT NOT NULL,
    began_at BIGINT NOT NULL,
    queue    TEXT NOT NULL,
    type     TEXT NOT NULL,
    figures  BLOB NOT NULL,
    PRIMARY KEY (span, began_at, queue, type)
) WITHOUT ROWID;

-- Each job of a schedule's batch is a run of that schedule.
UPDATE jobs SET schedule = batches.schedule FROM batches
    WHERE batches.id = jobs.batch AND batches.schedule IS NOT NULL AND jobs.schedule IS NULL;

-- No label's name has a colon, so these can share the labels' index.
INSERT INTO labels (name, value, job) SELECT 'schedule:', schedule, seq FROM jobs WHERE schedule IS NOT NULL;
INSERT INTO labels (name, value, job) SELECT 'parent:', parent, seq FROM jobs WHERE parent IS NOT NULL;
INSERT INTO labels (name, value, job) SELECT 'unique:', unique_name, seq FROM jobs WHERE unique_name IS NOT NULL;

-- The jobs that failed last. The index for retention leaves out those of batches.
CREATE INDEX jobs_failed ON jobs (queue, finished_at) WHERE state = 'failed';
