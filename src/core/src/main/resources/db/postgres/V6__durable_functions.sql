-- The records in dev.sluice.job say what the columns mean.

-- The reads of an older replica take tables in any order, and can deadlock with this. So all are locked before any work is done.
DO $$
BEGIN
    LOOP
        BEGIN
            LOCK TABLE jobs, batches, type_counts, keys, attempts;
            EXIT;
        EXCEPTION WHEN deadlock_detected THEN
            NULL;
        END;
    END LOOP;
END $$;

CREATE TABLE steps (
    job        BIGINT NOT NULL,
    name       TEXT COLLATE "C" NOT NULL,
    kind       TEXT NOT NULL,
    number     BIGINT NOT NULL,
    state      TEXT NOT NULL,
    attempts   INTEGER NOT NULL,
    started_at BIGINT NOT NULL,
    changed_at BIGINT NOT NULL,
    due_at     BIGINT,
    awaits     TEXT, -- one on each line
    error      TEXT,
    value      BYTEA,
    PRIMARY KEY (job, name)
);

CREATE TABLE signals (
    job     BIGINT NOT NULL,
    number  BIGINT NOT NULL,
    name    TEXT COLLATE "C" NOT NULL,
    sent_at BIGINT NOT NULL,
    value   BYTEA NOT NULL,
    PRIMARY KEY (job, number)
);

ALTER TABLE jobs
    ADD COLUMN parent TEXT COLLATE "C",
    ADD COLUMN joiners TEXT, -- with commas between
    ADD COLUMN steps TEXT;

-- Retention does not see a child that a parent may yet join.
DROP INDEX jobs_by_finish;
CREATE INDEX jobs_by_finish ON jobs (queue, state, finished_at)
    WHERE finished_at IS NOT NULL AND batch IS NULL AND joiners IS NULL;

ALTER TABLE attempts ADD COLUMN paused TEXT;
ALTER TABLE type_counts ADD COLUMN suspended BIGINT NOT NULL DEFAULT 0 CHECK (suspended >= 0);
ALTER TABLE keys ADD COLUMN suspended BIGINT NOT NULL DEFAULT 0 CHECK (suspended >= 0);
ALTER TABLE batches
    DROP CONSTRAINT batches_check,
    ADD COLUMN suspended INTEGER NOT NULL DEFAULT 0,
    ADD CHECK ((blocked + scheduled + queued + running + suspended = 0) = (finished_at IS NOT NULL));
