-- Times are milliseconds since 1970, and durations are milliseconds.

CREATE TABLE sequence (last_seq BIGINT NOT NULL);
INSERT INTO sequence VALUES (0);

-- The limits are all null until they are first set: such a queue follows the service's settings.
CREATE TABLE queues (
    name             TEXT PRIMARY KEY,
    seq              BIGINT NOT NULL,
    paused           BOOLEAN NOT NULL,
    next_start_nanos BIGINT NOT NULL,
    capacity         INTEGER,
    when_full        TEXT,
    max_wait         BIGINT,
    concurrency      INTEGER,
    key_concurrency  INTEGER,
    key_capacity     INTEGER,
    rate             DOUBLE PRECISION
) WITHOUT ROWID;

CREATE TABLE counts (
    queue     TEXT NOT NULL,
    type      TEXT NOT NULL,
    lane      TEXT NOT NULL,
    scheduled BIGINT NOT NULL CHECK (scheduled >= 0),
    queued    BIGINT NOT NULL CHECK (queued >= 0),
    running   BIGINT NOT NULL CHECK (running >= 0),
    succeeded BIGINT NOT NULL CHECK (succeeded >= 0),
    failed    BIGINT NOT NULL CHECK (failed >= 0),
    cancelled BIGINT NOT NULL CHECK (cancelled >= 0),
    PRIMARY KEY (queue, type, lane)
) WITHOUT ROWID;

CREATE TABLE key_loads (
    queue      TEXT NOT NULL,
    turn       TEXT NOT NULL,
    unfinished INTEGER NOT NULL,
    running    INTEGER NOT NULL CHECK (running BETWEEN 0 AND unfinished),
    PRIMARY KEY (queue, turn)
) WITHOUT ROWID;

CREATE TABLE jobs (
    seq            INTEGER PRIMARY KEY,
    id             TEXT NOT NULL,
    type           TEXT NOT NULL,
    lane           TEXT NOT NULL,
    queue          TEXT NOT NULL,
    turn           TEXT NOT NULL, -- the key, or '' for none
    timeout        BIGINT NOT NULL,
    max_attempts   INTEGER NOT NULL,
    backoff        BIGINT NOT NULL,
    max_backoff    BIGINT NOT NULL,
    callback       TEXT,
    traceparent    TEXT,
    bytes          INTEGER NOT NULL,
    batch          TEXT,
    created_at     BIGINT NOT NULL,
    state          TEXT NOT NULL,
    run_at         BIGINT NOT NULL,
    finished_at    BIGINT,
    spent          INTEGER NOT NULL,
    attempts       TEXT, -- JSON: [[number, started, ended or 0, error or null], ...]
    owner          TEXT,
    progress_done  BIGINT,
    progress_total BIGINT,
    error          TEXT,
    CHECK ((state = 'running') = (owner IS NOT NULL)),
    CHECK ((state = 'succeeded' OR state = 'failed' OR state = 'cancelled') = (finished_at IS NOT NULL))
);

-- Every index of SQLite's ends with the row's seq.
CREATE INDEX jobs_by_turn ON jobs (queue, lane, turn, run_at) WHERE state = 'queued';
CREATE INDEX jobs_by_wait ON jobs (queue, run_at) WHERE state = 'queued';
CREATE INDEX jobs_by_due ON jobs (run_at) WHERE state = 'scheduled';
CREATE INDEX jobs_by_finish ON jobs (state, finished_at) WHERE finished_at IS NOT NULL AND batch IS NULL;
CREATE INDEX jobs_by_state ON jobs (state, queue, type);
CREATE INDEX jobs_by_key ON jobs (turn, state, queue, type) WHERE turn <> '';
CREATE INDEX jobs_by_batch ON jobs (batch) WHERE batch IS NOT NULL;

CREATE TABLE payloads (job INTEGER PRIMARY KEY, input BLOB NOT NULL, upload BLOB);
CREATE TABLE results (job INTEGER PRIMARY KEY, result BLOB NOT NULL);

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
    CHECK ((scheduled + queued + running = 0) = (finished_at IS NOT NULL))
);
CREATE INDEX batches_by_finish ON batches (all_succeeded, finished_at) WHERE finished_at IS NOT NULL;

CREATE TABLE receipts (
    idempotency_key TEXT PRIMARY KEY,
    fingerprint     TEXT NOT NULL,
    target          TEXT NOT NULL UNIQUE
) WITHOUT ROWID;

CREATE TABLE schedules (
    seq         INTEGER PRIMARY KEY,
    name        TEXT NOT NULL UNIQUE,
    cron        TEXT NOT NULL,
    zone        TEXT NOT NULL,
    is_batch    BOOLEAN NOT NULL,
    next_run_at BIGINT, -- null while paused
    last_at     BIGINT,
    last_job    TEXT,
    last_batch  TEXT,
    last_error  TEXT,
    work        BLOB NOT NULL
);
CREATE INDEX schedules_by_due ON schedules (next_run_at);

-- One row for each replica. SQLite has no replicas, so here every other process's claims are abandoned.
CREATE TABLE leases (id TEXT PRIMARY KEY, until BIGINT NOT NULL) WITHOUT ROWID;
