-- Every claimant asks for types, so a job no longer has a pool, which was its lane or the workers of its type.

DROP INDEX jobs_by_line;
ALTER TABLE jobs DROP COLUMN pool;
CREATE INDEX jobs_by_line ON jobs (queue, key, type, priority, run_at) WHERE state = 'queued';

ALTER TABLE job_counts RENAME TO old_counts;
CREATE TABLE job_counts (
    queue     TEXT NOT NULL,
    type      TEXT NOT NULL,
    scheduled BIGINT NOT NULL CHECK (scheduled >= 0),
    queued    BIGINT NOT NULL CHECK (queued >= 0),
    running   BIGINT NOT NULL CHECK (running >= 0),
    succeeded BIGINT NOT NULL CHECK (succeeded >= 0),
    failed    BIGINT NOT NULL CHECK (failed >= 0),
    cancelled BIGINT NOT NULL CHECK (cancelled >= 0),
    blocked   BIGINT NOT NULL CHECK (blocked >= 0),
    PRIMARY KEY (queue, type)
) WITHOUT ROWID;
INSERT INTO job_counts
SELECT queue, type, sum(scheduled), sum(queued), sum(running), sum(succeeded), sum(failed), sum(cancelled), sum(blocked)
FROM old_counts GROUP BY queue, type;
DROP TABLE old_counts;

-- Each key with queued jobs is due at once, so that the engine finds out which of its lines are ready.
UPDATE keys SET wake_at = 0, lines = found.lines FROM (
    SELECT queue, key, json_group_array(
        json_object('type', type, 'priority', priority, 'queued', queued, 'turn', 0, 'ready', json('false'))) AS lines
    FROM (SELECT queue, key, type, priority, count(*) AS queued FROM jobs WHERE state = 'queued'
        GROUP BY queue, key, type, priority)
    GROUP BY queue, key) AS found
WHERE found.queue = keys.queue AND found.key = keys.key;
DELETE FROM ready;
ALTER TABLE ready RENAME COLUMN pool TO type;

ALTER TABLE replicas RENAME COLUMN lease_until TO held_until;
