-- Every claimant asks for types, so a job no longer has a pool, which was its lane or the workers of its type.

-- The reads of an older replica take tables in any order, and can deadlock with this. So all are locked before any work is done.
DO $$
BEGIN
    LOOP
        BEGIN
            LOCK TABLE jobs, job_counts, keys, ready, replicas;
            EXIT;
        EXCEPTION WHEN deadlock_detected THEN
            NULL;
        END;
    END LOOP;
END $$;

-- It reads the counts' pools before it changes a job, and renews its lease in replicas.lease_until. So once these are gone it
-- changes no job, and aborts its attempts.
WITH old AS (DELETE FROM job_counts WHERE pool <> '' RETURNING *)
INSERT INTO job_counts (queue, type, pool, scheduled, queued, running, succeeded, failed, cancelled, blocked)
SELECT queue, type, '', sum(scheduled), sum(queued), sum(running), sum(succeeded), sum(failed), sum(cancelled), sum(blocked)
FROM old GROUP BY queue, type;
ALTER TABLE job_counts DROP COLUMN pool, ADD PRIMARY KEY (queue, type);
ALTER TABLE replicas RENAME COLUMN lease_until TO held_until;

-- The attempts that this stops are not their jobs' fault, so they do not count. Format 3 may just have seen to that.
UPDATE jobs SET spent = spent - 1 WHERE state = 'running' AND lease IS NULL
    AND owner IN (SELECT id FROM replicas WHERE held_until >= extract(epoch FROM transaction_timestamp()) * 1000)
    AND NOT EXISTS (SELECT FROM flyway_schema_history WHERE version = '3' AND installed_on = localtimestamp);

ALTER TABLE jobs DROP COLUMN pool;
CREATE INDEX jobs_by_line ON jobs (queue, key, type, priority, run_at, seq) WHERE state = 'queued';

-- Each key with queued jobs is due at once, so that the engine finds out which of its lines are ready.
UPDATE keys SET wake_at = 0, lines = found.lines FROM (
    SELECT queue, key, json_agg(
        json_build_object('type', type, 'priority', priority, 'queued', queued, 'turn', 0, 'ready', false))::text AS lines
    FROM (SELECT queue, key, type, priority, count(*) AS queued FROM jobs WHERE state = 'queued'
        GROUP BY queue, key, type, priority) AS counted
    GROUP BY queue, key) AS found
WHERE found.queue = keys.queue AND found.key = keys.key;
DELETE FROM ready;
ALTER TABLE ready RENAME COLUMN pool TO type;
