-- The records in dev.sluice.store say what the columns mean.

-- A replica of format 1 writes under this one lock, and knows nothing of the locks on queues. Every write of its reads
-- counts.lane first, and it renews its lease in the table leases. So once these are renamed it writes nothing more,
-- aborts its attempts, and reports that it is not ready.
SELECT pg_advisory_xact_lock(x'736c75696365'::bigint);

-- Its reads take tables in any order, and can deadlock with this. So all are locked before any work is done.
DO $$
BEGIN
    LOOP
        BEGIN
            LOCK TABLE jobs, batches, counts, queues, key_loads, receipts, sequence, leases;
            EXIT;
        EXCEPTION WHEN deadlock_detected THEN
            NULL;
        END;
    END LOOP;
END $$;

-- A sequence needs no lock. The table that it replaces had no primary key, so a publication kept it from updates.
CREATE SEQUENCE seqs;
SELECT setval('seqs', last_seq + 1, false) FROM sequence;
DROP TABLE sequence;

ALTER TABLE leases RENAME TO replicas;

ALTER TABLE queues ADD COLUMN options TEXT;

ALTER TABLE counts RENAME COLUMN lane TO pool;
ALTER TABLE counts ADD COLUMN blocked BIGINT NOT NULL DEFAULT 0 CHECK (blocked >= 0);

DROP INDEX jobs_by_turn, jobs_by_due, jobs_by_finish, jobs_by_key;

ALTER TABLE jobs RENAME COLUMN lane TO pool;
ALTER TABLE jobs RENAME COLUMN turn TO key;
ALTER TABLE jobs
    ADD COLUMN priority INTEGER NOT NULL DEFAULT 0,
    ADD COLUMN unique_name TEXT COLLATE "C",
    ADD COLUMN options TEXT,
    ADD COLUMN lease TEXT, -- its length, its end and the attempt's deadline, with spaces between
    ADD COLUMN upstream TEXT,
    ADD COLUMN wake_at BIGINT;
UPDATE jobs SET wake_at = run_at WHERE state = 'scheduled';

-- The attempts that this stops are not their jobs' fault, so they do not count.
UPDATE jobs SET spent = spent - 1 WHERE state = 'running' AND owner IN (
    SELECT id FROM replicas WHERE until >= extract(epoch FROM transaction_timestamp()) * 1000);

CREATE INDEX jobs_by_line ON jobs (queue, key, pool, priority, run_at, seq) WHERE state = 'queued';
CREATE INDEX jobs_by_wake ON jobs (wake_at, seq) WHERE wake_at IS NOT NULL;
CREATE INDEX jobs_by_retry ON jobs (queue) WHERE error IS NOT NULL AND state IN ('scheduled', 'queued');
CREATE INDEX jobs_by_finish ON jobs (queue, state, finished_at) WHERE finished_at IS NOT NULL AND batch IS NULL;
CREATE INDEX jobs_by_key ON jobs (key, state, queue, seq) WHERE key <> '';
CREATE INDEX jobs_by_unique ON jobs (queue, unique_name) WHERE unique_name IS NOT NULL AND finished_at IS NULL;

CREATE TABLE keys (
    queue     TEXT COLLATE "C" NOT NULL,
    key       TEXT COLLATE "C" NOT NULL,
    scheduled BIGINT NOT NULL CHECK (scheduled >= 0),
    queued    BIGINT NOT NULL CHECK (queued >= 0),
    running   BIGINT NOT NULL CHECK (running >= 0),
    blocked   BIGINT NOT NULL CHECK (blocked >= 0),
    lines     TEXT,
    control   TEXT,
    wake_at   BIGINT,
    PRIMARY KEY (queue, key)
);
CREATE INDEX keys_by_wake ON keys (wake_at) WHERE wake_at IS NOT NULL;

-- Each key is due at once, so that the engine finds out which of its lines are ready.
INSERT INTO keys (queue, key, scheduled, queued, running, blocked, lines, wake_at)
SELECT queue, key, sum(scheduled), sum(queued), sum(running), 0,
    (json_agg(json_build_object('pool', pool, 'priority', 0, 'queued', queued, 'turn', 0, 'ready', false))
        FILTER (WHERE queued > 0))::text,
    0
FROM (SELECT queue, key, pool, count(*) FILTER (WHERE state = 'scheduled') AS scheduled,
        count(*) FILTER (WHERE state = 'queued') AS queued, count(*) FILTER (WHERE state = 'running') AS running
    FROM jobs WHERE state IN ('scheduled', 'queued', 'running') GROUP BY queue, key, pool) AS pools
GROUP BY queue, key;
DROP TABLE key_loads;

-- An index over the keys' lines: those from which a job could start.
CREATE TABLE ready (
    queue TEXT COLLATE "C" NOT NULL,
    pool  TEXT COLLATE "C" NOT NULL,
    rank  INTEGER NOT NULL,
    turn  BIGINT NOT NULL,
    key   TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (queue, pool, rank, turn, key)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000); -- claims step over dead rows

-- An index over the jobs' labels.
CREATE TABLE labels (
    name  TEXT COLLATE "C" NOT NULL,
    value TEXT COLLATE "C" NOT NULL,
    job   BIGINT NOT NULL,
    PRIMARY KEY (name, value, job)
);

CREATE TABLE edges (
    step      BIGINT NOT NULL,
    after_job BIGINT NOT NULL,
    name      TEXT,
    PRIMARY KEY (step, after_job)
);

CREATE TABLE checkpoints (job BIGINT PRIMARY KEY, state BYTEA NOT NULL);
CREATE TABLE stacks (job BIGINT PRIMARY KEY, stack BYTEA NOT NULL);

CREATE TABLE types (
    name         TEXT COLLATE "C" PRIMARY KEY,
    seq          BIGINT NOT NULL,
    timeout      BIGINT,
    max_attempts INTEGER,
    backoff      BIGINT,
    max_backoff  BIGINT
);

CREATE TABLE workers (
    name         TEXT COLLATE "C" PRIMARY KEY,
    seq          BIGINT NOT NULL,
    types        TEXT NOT NULL,
    queues       TEXT NOT NULL, -- empty for all
    last_seen_at BIGINT NOT NULL
);

DROP INDEX batches_by_finish;
ALTER TABLE batches
    DROP CONSTRAINT batches_check,
    ADD COLUMN blocked INTEGER NOT NULL DEFAULT 0,
    ADD COLUMN edges INTEGER NOT NULL DEFAULT 0,
    ADD COLUMN queue TEXT COLLATE "C" NOT NULL DEFAULT 'default',
    ADD COLUMN other_queues TEXT NOT NULL DEFAULT '',
    ADD CHECK ((blocked + scheduled + queued + running = 0) = (finished_at IS NOT NULL));
UPDATE batches SET queue =
    coalesce((SELECT queue FROM jobs WHERE batch = batches.id ORDER BY seq LIMIT 1), 'default');
UPDATE batches SET other_queues =
    coalesce((SELECT string_agg(DISTINCT queue, ',') FROM jobs WHERE batch = batches.id AND queue <> batches.queue), '');
CREATE INDEX batches_by_finish ON batches (queue, all_succeeded, finished_at) WHERE finished_at IS NOT NULL;

-- Submits of one unique name can give several keys the same job.
ALTER TABLE receipts DROP CONSTRAINT receipts_target_key, ADD COLUMN expires_at BIGINT;
CREATE INDEX receipts_by_target ON receipts (target);

-- A firing changes its schedule's row, and must not copy the work.
CREATE TABLE scheduled_work (name TEXT COLLATE "C" PRIMARY KEY, work BYTEA NOT NULL);
INSERT INTO scheduled_work SELECT name, work FROM schedules;
ALTER TABLE schedules DROP COLUMN work;
ALTER TABLE schedules ADD COLUMN last_success_at BIGINT;
ALTER TABLE schedules ADD COLUMN skipped BIGINT NOT NULL DEFAULT 0;
ALTER TABLE schedules ADD COLUMN last_skipped_at BIGINT;
