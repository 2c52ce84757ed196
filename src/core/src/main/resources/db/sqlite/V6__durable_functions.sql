-- The records in dev.sluice.job say what the columns mean.

-- A value comes last in its row, so that the other columns are read without it.
CREATE TABLE steps (
    job        BIGINT NOT NULL,
    name       TEXT NOT NULL,
    kind       TEXT NOT NULL,
    number     BIGINT NOT NULL,
    state      TEXT NOT NULL,
    attempts   INTEGER NOT NULL,
    started_at BIGINT NOT NULL,
    changed_at BIGINT NOT NULL,
    due_at     BIGINT,
    awaits     TEXT, -- one on each line
    error      TEXT,
    value      BLOB,
    PRIMARY KEY (job, name)
);

CREATE TABLE signals (
    job     BIGINT NOT NULL,
    number  BIGINT NOT NULL,
    name    TEXT NOT NULL,
    sent_at BIGINT NOT NULL,
    value   BLOB NOT NULL,
    PRIMARY KEY (job, number)
);

ALTER TABLE jobs ADD COLUMN parent TEXT;
ALTER TABLE jobs ADD COLUMN joiners TEXT; -- with commas between
ALTER TABLE jobs ADD COLUMN steps TEXT;

-- Retention does not see a child that a parent may yet join.
DROP INDEX jobs_by_finish;
CREATE INDEX jobs_by_finish ON jobs (queue, state, finished_at)
    WHERE finished_at IS NOT NULL AND batch IS NULL AND joiners IS NULL;

ALTER TABLE attempts ADD COLUMN paused TEXT;
ALTER TABLE type_counts ADD COLUMN suspended BIGINT NOT NULL DEFAULT 0 CHECK (suspended >= 0);
ALTER TABLE keys ADD COLUMN suspended BIGINT NOT NULL DEFAULT 0 CHECK (suspended >= 0);

-- SQLite cannot change a table's CHECK.
ALTER TABLE batches RENAME TO old_batches;
CREATE TABLE batches (
    seq           INTEGER PRIMARY KEY,
    id            TEXT NOT NULL,
    created_at    BIGINT NOT NULL,
    finished_at   BIGINT,
    all_succeeded BOOLEAN NOT NULL,
    callback      TEXT,
    scheduled     INTEGER NOT NULL,
    queued        INTEGER NOT NULL,
    running       INTEGER NOT NULL,
    succeeded     INTEGER NOT NULL,
    failed        INTEGER NOT NULL,
    cancelled     INTEGER NOT NULL,
    blocked       INTEGER NOT NULL,
    edges         INTEGER NOT NULL,
    queue         TEXT NOT NULL,
    other_queues  TEXT NOT NULL,
    schedule      TEXT,
    setbacks      INTEGER NOT NULL,
    suspended     INTEGER NOT NULL,
    CHECK ((blocked + scheduled + queued + running + suspended = 0) = (finished_at IS NOT NULL))
);
INSERT INTO batches SELECT *, 0 FROM old_batches;
DROP TABLE old_batches;
CREATE INDEX batches_by_finish ON batches (queue, all_succeeded, finished_at) WHERE finished_at IS NOT NULL;
