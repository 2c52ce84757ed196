-- The records in dev.sluice.store say what the columns mean.

ALTER TABLE leases RENAME TO replicas;

ALTER TABLE queues ADD COLUMN options TEXT;

ALTER TABLE counts RENAME COLUMN lane TO pool;
ALTER TABLE counts ADD COLUMN blocked BIGINT NOT NULL DEFAULT 0 CHECK (blocked >= 0);

DROP INDEX jobs_by_turn;
DROP INDEX jobs_by_due;
DROP INDEX jobs_by_finish;
DROP INDEX jobs_by_key;

ALTER TABLE jobs RENAME COLUMN lane TO pool;
ALTER TABLE jobs RENAME COLUMN turn TO key;
ALTER TABLE jobs ADD COLUMN priority INTEGER NOT NULL DEFAULT 0;
ALTER TABLE jobs ADD COLUMN unique_name TEXT;
ALTER TABLE jobs ADD COLUMN options TEXT;
ALTER TABLE jobs ADD COLUMN lease TEXT; -- its length, its end and the attempt's deadline, with spaces between
ALTER TABLE jobs ADD COLUMN upstream TEXT;
ALTER TABLE jobs ADD COLUMN wake_at BIGINT;
UPDATE jobs SET wake_at = run_at WHERE state = 'scheduled';

-- Every index of SQLite's ends with the row's seq.
CREATE INDEX jobs_by_line ON jobs (queue, key, pool, priority, run_at) WHERE state = 'queued';
CREATE INDEX jobs_by_wake ON jobs (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX jobs_by_retry ON jobs (queue) WHERE error IS NOT NULL AND state IN ('scheduled', 'queued');
CREATE INDEX jobs_by_finish ON jobs (queue, state, finished_at) WHERE finished_at IS NOT NULL AND batch IS NULL;
CREATE INDEX jobs_by_key ON jobs (key, state, queue) WHERE key <> '';
CREATE INDEX jobs_by_unique ON jobs (queue, unique_name) WHERE unique_name IS NOT NULL AND finished_at IS NULL;

CREATE TABLE keys (
    queue     TEXT NOT NULL,
    key       TEXT NOT NULL,
    scheduled BIGINT NOT NULL CHECK (scheduled >= 0),
    queued    BIGINT NOT NULL CHECK (queued >= 0),
    running   BIGINT NOT NULL CHECK (running >= 0),
    blocked   BIGINT NOT NULL CHECK (blocked >= 0),
    lines     TEXT,
    control   TEXT,
    wake_at   BIGINT,
    PRIMARY KEY (queue, key)
) WITHOUT ROWID;
CREATE INDEX keys_by_wake ON keys (wake_at) WHERE wake_at IS NOT NULL;

-- Each key is due at once, so that the engine finds out which of its lines are ready.
INSERT INTO keys (queue, key, scheduled, queued, running, blocked, lines, wake_at)
SELECT queue, key, sum(scheduled), sum(queued), sum(running), 0,
    json_group_array(json_object('pool', pool, 'priority', 0, 'queued', queued, 'turn', 0, 'ready', json('false')))
        FILTER (WHERE queued > 0),
    0
FROM (SELECT queue, key, pool, sum(state = 'scheduled') AS scheduled, sum(state = 'queued') AS queued,
        sum(state = 'running') AS running
    FROM jobs WHERE state IN ('scheduled', 'queued', 'running') GROUP BY queue, key, pool)
GROUP BY queue, key;
DROP TABLE key_loads;

-- An index over the keys' lines: those from which a job could start.
CREATE TABLE ready (
    queue TEXT NOT NULL,
    pool  TEXT NOT NULL,
    rank  INTEGER NOT NULL,
    turn  BIGINT NOT NULL,
    key   TEXT NOT NULL,
    PRIMARY KEY (queue, pool, rank, turn, key)
) WITHOUT ROWID;

-- An index over the jobs' labels.
CREATE TABLE labels (
    name  TEXT NOT NULL,
    value TEXT NOT NULL,
    job   BIGINT NOT NULL,
    PRIMARY KEY (name, value, job)
) WITHOUT ROWID;

CREATE TABLE edges (
    step      BIGINT NOT NULL,
    after_job BIGINT NOT NULL,
    name      TEXT,
    PRIMARY KEY (step, after_job)
) WITHOUT ROWID;

CREATE TABLE checkpoints (job INTEGER PRIMARY KEY, state BLOB NOT NULL);
CREATE TABLE stacks (job INTEGER PRIMARY KEY, stack BLOB NOT NULL);

CREATE TABLE types (
    name         TEXT PRIMARY KEY,
    seq          BIGINT NOT NULL,
    timeout      BIGINT,
    max_attempts INTEGER,
    backoff      BIGINT,
    max_backoff  BIGINT
) WITHOUT ROWID;

CREATE TABLE workers (
    name         TEXT PRIMARY KEY,
    seq          BIGINT NOT NULL,
    types        TEXT NOT NULL,
    queues       TEXT NOT NULL, -- empty for all
    last_seen_at BIGINT NOT NULL
) WITHOUT ROWID;

-- SQLite changes a constraint only by making the table anew.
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
    CHECK ((blocked + scheduled + queued + running = 0) = (finished_at IS NOT NULL))
);
INSERT INTO batches
SELECT old.*, 0, 0, coalesce((SELECT queue FROM jobs WHERE batch = old.id ORDER BY seq LIMIT 1), 'default'), ''
FROM old_batches AS old;
UPDATE batches SET other_queues =
    coalesce((SELECT group_concat(DISTINCT queue) FROM jobs WHERE batch = batches.id AND queue <> batches.queue), '');
DROP TABLE old_batches;
CREATE INDEX batches_by_finish ON batches (queue, all_succeeded, finished_at) WHERE finished_at IS NOT NULL;

-- Submits of one unique name can give several keys the same job.
ALTER TABLE receipts RENAME TO old_receipts;
CREATE TABLE receipts (
    idempotency_key TEXT PRIMARY KEY,
    fingerprint     TEXT NOT NULL,
    target          TEXT NOT NULL,
    expires_at      BIGINT
) WITHOUT ROWID;
INSERT INTO receipts SELECT *, NULL FROM old_receipts;
DROP TABLE old_receipts;
CREATE INDEX receipts_by_target ON receipts (target);

-- A firing changes its schedule's row, and must not copy the work.
CREATE TABLE scheduled_work (name TEXT PRIMARY KEY, work BLOB NOT NULL);
INSERT INTO scheduled_work SELECT name, work FROM schedules;
ALTER TABLE schedules DROP COLUMN work;
ALTER TABLE schedules ADD COLUMN last_success_at BIGINT;
ALTER TABLE schedules ADD COLUMN skipped BIGINT NOT NULL DEFAULT 0;
ALTER TABLE schedules ADD COLUMN last_skipped_at BIGINT;
