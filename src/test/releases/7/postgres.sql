


SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

SET default_tablespace = '';

SET default_table_access_method = heap;


CREATE TABLE public.attempts (
    job bigint NOT NULL,
    number integer NOT NULL,
    started_at bigint NOT NULL,
    ended_at bigint,
    error text,
    worker text,
    secret bigint NOT NULL,
    claim text NOT NULL,
    paused text
);



CREATE TABLE public.batches (
    seq bigint NOT NULL,
    id text NOT NULL,
    created_at bigint NOT NULL,
    finished_at bigint,
    all_succeeded boolean NOT NULL,
    callback text,
    scheduled integer NOT NULL,
    queued integer NOT NULL,
    running integer NOT NULL,
    succeeded integer NOT NULL,
    failed integer NOT NULL,
    cancelled integer NOT NULL,
    blocked integer DEFAULT 0 NOT NULL,
    edges integer DEFAULT 0 NOT NULL,
    queue text DEFAULT 'default'::text NOT NULL COLLATE pg_catalog."C",
    other_queues text DEFAULT ''::text NOT NULL,
    schedule text,
    setbacks integer DEFAULT 0 NOT NULL,
    era bigint DEFAULT txid_current() NOT NULL,
    suspended integer DEFAULT 0 NOT NULL,
    CONSTRAINT batches_check CHECK (((((((blocked + scheduled) + queued) + running) + suspended) = 0) = (finished_at IS NOT NULL)))
);



CREATE TABLE public.checkpoints (
    job bigint NOT NULL,
    state bytea NOT NULL
);



CREATE TABLE public.edges (
    step bigint NOT NULL,
    after_job bigint NOT NULL,
    name text,
    place bigint NOT NULL
);



CREATE TABLE public.flyway_schema_history (
    installed_rank integer NOT NULL,
    version character varying(50),
    description character varying(200) NOT NULL,
    type character varying(20) NOT NULL,
    script character varying(1000) NOT NULL,
    checksum integer,
    installed_by character varying(100) NOT NULL,
    installed_on timestamp without time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    execution_time integer NOT NULL,
    success boolean NOT NULL
);



CREATE TABLE public.jobs (
    seq bigint NOT NULL,
    id text NOT NULL,
    type text NOT NULL COLLATE pg_catalog."C",
    queue text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    timeout bigint NOT NULL,
    max_attempts integer NOT NULL,
    backoff bigint NOT NULL,
    max_backoff bigint NOT NULL,
    callback text,
    traceparent text,
    bytes integer NOT NULL,
    batch text COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    state text NOT NULL COLLATE pg_catalog."C",
    run_at bigint NOT NULL,
    finished_at bigint,
    spent integer NOT NULL,
    attempts text,
    owner text COLLATE pg_catalog."C",
    progress_done bigint,
    progress_total bigint,
    error text,
    priority integer DEFAULT 0 NOT NULL,
    unique_name text COLLATE pg_catalog."C",
    options text,
    lease text,
    upstream text,
    wake_at bigint,
    schedule text,
    replaced_by text,
    parent text COLLATE pg_catalog."C",
    joiners text,
    steps text,
    log_end text,
    CONSTRAINT jobs_check CHECK (((state = 'running'::text) = (owner IS NOT NULL))),
    CONSTRAINT jobs_check1 CHECK ((((state = 'succeeded'::text) OR (state = 'failed'::text) OR (state = 'cancelled'::text)) = (finished_at IS NOT NULL)))
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='20000');



CREATE TABLE public.keys (
    queue text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    scheduled bigint NOT NULL,
    queued bigint NOT NULL,
    running bigint NOT NULL,
    blocked bigint NOT NULL,
    lines text,
    control text,
    wake_at bigint,
    era bigint DEFAULT txid_current() NOT NULL,
    floor bigint DEFAULT 0 NOT NULL,
    suspended bigint DEFAULT 0 NOT NULL,
    CONSTRAINT keys_blocked_check CHECK ((blocked >= 0)),
    CONSTRAINT keys_queued_check CHECK ((queued >= 0)),
    CONSTRAINT keys_running_check CHECK ((running >= 0)),
    CONSTRAINT keys_scheduled_check CHECK ((scheduled >= 0)),
    CONSTRAINT keys_suspended_check CHECK ((suspended >= 0))
);



CREATE TABLE public.labels (
    name text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C",
    job bigint NOT NULL
);



CREATE TABLE public.locks (
    number integer NOT NULL,
    version bigint NOT NULL,
    era bigint DEFAULT txid_current() NOT NULL
);



CREATE TABLE public.logs (
    job bigint NOT NULL,
    last_line bigint NOT NULL,
    end_byte bigint NOT NULL,
    attempt integer NOT NULL,
    lines bytea NOT NULL
);



CREATE TABLE public.marks (
    name text NOT NULL COLLATE pg_catalog."C",
    reached_at bigint NOT NULL
);



CREATE TABLE public.members (
    batch text NOT NULL COLLATE pg_catalog."C",
    first_job bigint NOT NULL,
    last_job bigint NOT NULL
);



CREATE TABLE public.payloads (
    job bigint NOT NULL,
    input bytea NOT NULL,
    upload bytea
);



CREATE TABLE public.queue_types (
    queue text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    scheduled bigint NOT NULL,
    queued bigint NOT NULL,
    running bigint NOT NULL,
    succeeded bigint NOT NULL,
    failed bigint NOT NULL,
    cancelled bigint NOT NULL,
    blocked bigint DEFAULT 0 NOT NULL,
    era bigint DEFAULT txid_current() NOT NULL,
    suspended bigint DEFAULT 0 NOT NULL,
    minute bigint DEFAULT 0 NOT NULL,
    figures bytea,
    CONSTRAINT counts_blocked_check CHECK ((blocked >= 0)),
    CONSTRAINT counts_cancelled_check CHECK ((cancelled >= 0)),
    CONSTRAINT counts_failed_check CHECK ((failed >= 0)),
    CONSTRAINT counts_queued_check CHECK ((queued >= 0)),
    CONSTRAINT counts_running_check CHECK ((running >= 0)),
    CONSTRAINT counts_scheduled_check CHECK ((scheduled >= 0)),
    CONSTRAINT counts_succeeded_check CHECK ((succeeded >= 0)),
    CONSTRAINT type_counts_suspended_check CHECK ((suspended >= 0))
);



CREATE TABLE public.queues (
    name text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    paused boolean NOT NULL,
    next_start_nanos bigint NOT NULL,
    capacity integer,
    when_full text,
    max_wait bigint,
    concurrency integer,
    key_concurrency integer,
    key_capacity integer,
    rate double precision,
    options text,
    full_since bigint,
    era bigint DEFAULT txid_current() NOT NULL,
    floors text
);



CREATE TABLE public.ready (
    queue text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    rank integer NOT NULL,
    turn bigint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C"
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000');



CREATE TABLE public.receipts (
    idempotency_key text NOT NULL COLLATE pg_catalog."C",
    fingerprint text NOT NULL,
    target text NOT NULL COLLATE pg_catalog."C",
    expires_at bigint,
    jobs text DEFAULT ''::text NOT NULL
);
ALTER TABLE ONLY public.receipts ALTER COLUMN jobs SET STORAGE EXTERNAL;



CREATE TABLE public.replicas (
    id text NOT NULL,
    held_until bigint NOT NULL,
    renewed_at bigint DEFAULT 0 NOT NULL
);



CREATE TABLE public.results (
    job bigint NOT NULL,
    result bytea NOT NULL
);



CREATE TABLE public.scheduled_work (
    name text NOT NULL COLLATE pg_catalog."C",
    work bytea NOT NULL
);



CREATE TABLE public.schedules (
    seq bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    cron text NOT NULL,
    zone text NOT NULL,
    is_batch boolean NOT NULL,
    next_run_at bigint,
    last_at bigint,
    last_job text,
    last_batch text,
    last_error text,
    last_success_at bigint,
    skipped bigint DEFAULT 0 NOT NULL,
    last_skipped_at bigint
);



CREATE SEQUENCE public.seqs
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;



CREATE TABLE public.signals (
    job bigint NOT NULL,
    number bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    sent_at bigint NOT NULL,
    value bytea NOT NULL
);



CREATE TABLE public.stacks (
    job bigint NOT NULL,
    stack bytea NOT NULL
);



CREATE TABLE public.stats (
    span bigint NOT NULL,
    began_at bigint NOT NULL,
    queue text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    figures bytea NOT NULL
);



CREATE TABLE public.steps (
    job bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    number bigint NOT NULL,
    state text NOT NULL,
    attempts integer NOT NULL,
    started_at bigint NOT NULL,
    changed_at bigint NOT NULL,
    due_at bigint,
    awaits text,
    error text,
    value bytea,
    version bigint DEFAULT 0 NOT NULL
);



CREATE TABLE public.types (
    name text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    timeout bigint,
    max_attempts integer,
    backoff bigint,
    max_backoff bigint
);



CREATE TABLE public.workers (
    name text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    types text NOT NULL,
    queues text NOT NULL,
    last_seen_at bigint NOT NULL
);






INSERT INTO public.batches VALUES (19, 'j4gejt1mog7vu', 1799061299399, 1799061299411, false, NULL, 0, 0, 0, 1, 1, 0, 0, 0, 'default', '', NULL, 1, 740, 0);
INSERT INTO public.batches VALUES (25, 'psic8hc3iihsi', 1799061299595, NULL, false, NULL, 0, 1, 0, 0, 0, 0, 0, 0, 'held', '', NULL, 0, 754, 0);
INSERT INTO public.batches VALUES (77, '2d4b9n0eu4srg9', 1799061299782, NULL, false, NULL, 0, 1, 0, 0, 1, 1, 1, 3, 'flow', '', NULL, 2, 767, 0);



INSERT INTO public.checkpoints VALUES (78, '\x37');



INSERT INTO public.edges VALUES (79, 78, 'a', 78);
INSERT INTO public.edges VALUES (81, 78, 'a', 78);
INSERT INTO public.edges VALUES (81, 80, 'c', 80);



INSERT INTO public.flyway_schema_history VALUES (1, '1', 'create tables', 'SQL', 'db/postgres/V1__create_tables.sql', -1437010618, 'sluice', '2027-01-04 11:14:58.417274', 0, true);
INSERT INTO public.flyway_schema_history VALUES (2, '2', 'workers order and workflows', 'SQL', 'db/postgres/V2__workers_order_and_workflows.sql', -291995175, 'sluice', '2027-01-04 11:14:58.417274', 0, true);
INSERT INTO public.flyway_schema_history VALUES (3, '3', 'histories and unique names', 'SQL', 'db/postgres/V3__histories_and_unique_names.sql', -435623031, 'sluice', '2027-01-04 11:14:58.417274', 0, true);
INSERT INTO public.flyway_schema_history VALUES (4, '4', 'claims by type', 'SQL', 'db/postgres/V4__claims_by_type.sql', 976286991, 'sluice', '2027-01-04 11:14:58.417274', 0, true);
INSERT INTO public.flyway_schema_history VALUES (5, '5', 'versions and floors', 'SQL', 'db/postgres/V5__versions_and_floors.sql', -629581318, 'sluice', '2027-01-04 11:14:58.417274', 0, true);
INSERT INTO public.flyway_schema_history VALUES (6, '6', 'durable functions', 'SQL', 'db/postgres/V6__durable_functions.sql', -267262612, 'sluice', '2027-01-04 11:14:58.417274', 0, true);
INSERT INTO public.flyway_schema_history VALUES (7, '7', 'logs and stats', 'SQL', 'db/postgres/V7__logs_and_stats.sql', 340950952, 'sluice', '2027-01-04 11:14:58.417274', 0, true);



INSERT INTO public.jobs VALUES (17, 'hk6f6bvi8rk18', 'report', 'default', '', 3600000, 3, 5000, 3600000, NULL, NULL, 44, NULL, 1799061299216, 'succeeded', 1799061299216, 1799061299279, 1, '[[1,1799061299216,1799061299279,null,1466996809744201575,null,"LOST"]]', NULL, 9, 9, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (18, 'iipelb7497b0o', 'report', 'default', '', 3600000, 3, 5000, 3600000, NULL, NULL, 40, NULL, 1799061299351, 'failed', 1799061299351, 1799061299364, 1, '[[1,1799061299351,1799061299364,"row 2, column \"n\": \"many\" is not a number; correct the cell or leave it empty",798195157692521541,null,"LOST"]]', NULL, 6, 6, 'row 2, column "n": "many" is not a number; correct the cell or leave it empty', 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (20, 'kvb7s9l2o3at7', 'report', 'default', '', 3600000, 3, 5000, 3600000, NULL, NULL, 44, 'j4gejt1mog7vu', 1799061299399, 'succeeded', 1799061299399, 1799061299411, 1, '[[1,1799061299399,1799061299411,null,-8159045789017513343,null,"LOST"]]', NULL, 9, 9, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (21, 'lm9irodgv08b8', 'report', 'default', '', 3600000, 3, 5000, 3600000, NULL, NULL, 40, 'j4gejt1mog7vu', 1799061299399, 'failed', 1799061299399, 1799061299411, 1, '[[1,1799061299399,1799061299411,"row 2, column \"n\": \"many\" is not a number; correct the cell or leave it empty",1274069040190396779,null,"LOST"]]', NULL, 6, 6, 'row 2, column "n": "many" is not a number; correct the cell or leave it empty', 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (22, 'mmjqiij1ehb6q', 'http', 'default', 'café', 30000, 12, 5000, 3600000, 'http://localhost:3000/done', NULL, 99, NULL, 1799061299456, 'scheduled', 32472144000000, NULL, 0, NULL, NULL, NULL, NULL, NULL, 0, NULL, '{"timed":true}', NULL, NULL, 32472144000000, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (23, 'n082i7c0edqr6', 'http', 'held', 'localhost:3000', 30000, 12, 5000, 3600000, NULL, NULL, 64, NULL, 1799061299485, 'cancelled', 1799061299536, 1799061299562, 0, NULL, NULL, NULL, NULL, NULL, 0, NULL, '{"editedAt":"2027-01-04T11:14:59.536Z"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (24, 'o166lc33v45ep', 'report', 'held', '', 3600000, 3, 5000, 3600000, NULL, NULL, 26, NULL, 1799061299580, 'queued', 1799061299580, NULL, 0, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (26, 'q2suf2dpl6021', 'report', 'held', 'tenant', 3600000, 3, 5000, 3600000, NULL, NULL, 44, 'psic8hc3iihsi', 1799061299595, 'queued', 1799061299595, NULL, 0, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (43, '1btqlajaofadja', 'report', 'held', '', 3600000, 3, 5000, 3600000, NULL, NULL, 44, NULL, 1799061299642, 'queued', 1799061299642, NULL, 0, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, 'nightly', NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (76, '2ch5co5jo9b1dp', 'step', 'flow', 'slow', 300000, 1, 5000, 3600000, NULL, NULL, 4, NULL, 1799061299749, 'queued', 1799061299749, NULL, 0, NULL, NULL, NULL, NULL, NULL, 3, 'one', '{"expiresAt":"2999-01-01T00:00:00Z","labels":{"order":"7"}}', NULL, NULL, 32472144000000, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (80, '2groi3nokkgbgg', 'step', 'flow', 'slow', 300000, 1, 5000, 3600000, NULL, NULL, 4, '2d4b9n0eu4srg9', 1799061299782, 'queued', 1799061299782, NULL, 0, NULL, NULL, NULL, NULL, NULL, 0, NULL, '{"name":"c","next":[81]}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (78, '2eg2qidm1c9bds', 'step', 'flow', 'k', 300000, 1, 5000, 3600000, NULL, NULL, 4, '2d4b9n0eu4srg9', 1799061299782, 'failed', 1799061299782, 1799061299913, 1, '[[1,1799061299822,1799061299913,"no",-5453456114222060197,"w","SETTLED"]]', NULL, NULL, NULL, 'no', 0, NULL, '{"name":"a","next":[79,81]}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"lines":1,"bytes":5,"attempt":1,"number":0}');
INSERT INTO public.jobs VALUES (79, '2fc4mm3974204q', 'step', 'flow', '', 300000, 1, 5000, 3600000, NULL, NULL, 4, '2d4b9n0eu4srg9', 1799061299782, 'cancelled', 1799061299782, 1799061299913, 0, NULL, NULL, NULL, NULL, 'not run, because the step "a" failed', 0, NULL, '{"name":"b"}', NULL, '{"when":"succeeded","unfinished":0,"failed":1,"cancelled":0,"unneeded":0,"deleted":null,"skipped":true}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (81, '2heqd7vn0bk8jv', 'step', 'flow', '', 300000, 1, 5000, 3600000, NULL, NULL, 4, '2d4b9n0eu4srg9', 1799061299782, 'blocked', 1799061299782, NULL, 0, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL, '{"when":"finished","unfinished":1,"failed":1,"cancelled":0,"unneeded":0,"deleted":null,"skipped":false}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (115, '3j6216b94ntddm', 'function', 'held', '', 3600000, 3, 5000, 3600000, NULL, NULL, 4, NULL, 1799061300037, 'queued', 1799061300037, NULL, 0, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '322h351cpk14v3', '98', NULL, NULL);
INSERT INTO public.jobs VALUES (98, '322h351cpk14v3', 'function', 'default', '', 3600000, 3, 5000, 3600000, NULL, NULL, 4, NULL, 1799061299976, 'suspended', 1799061299976, NULL, 0, '[[1,1799061299994,1799061300074,null,5128006353837091217,"w","SETTLED","SUSPENDED"]]', NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"entries":3,"bytes":57,"last":4,"children":1,"unread":1,"waits":[{"step":"approved","kind":"wait","signals":["approved"]}]}', NULL);



INSERT INTO public.keys VALUES ('default', 'café', 1, 0, 0, 0, NULL, NULL, NULL, 742, 22, 0);
INSERT INTO public.keys VALUES ('held', 'tenant', 0, 1, 0, 0, '[{"type":"report","priority":0,"queued":1,"turn":1799061299595000,"ready":true,"floor":{"runAt":1799061299595,"seq":26}}]', NULL, NULL, 754, 26, 0);
INSERT INTO public.keys VALUES ('flow', 'slow', 0, 2, 0, 0, '[{"type":"step","priority":3,"queued":1,"turn":1799061299749000,"ready":false,"floor":{"runAt":1799061299749,"seq":76}},{"type":"step","priority":0,"queued":1,"turn":1799061299782001,"ready":false,"floor":{"runAt":1799061299782,"seq":80}}]', '{"limits":{"concurrency":2},"paused":true,"failedJob":null,"failures":0,"lastFailure":null,"lastStartNanos":0}', NULL, 762, 76, 0);
INSERT INTO public.keys VALUES ('flow', 'k', 0, 0, 0, 0, NULL, '{"limits":{},"paused":false,"failedJob":"2eg2qidm1c9bds","failures":1,"lastFailure":"2027-01-04T11:14:59.913Z","lastStartNanos":1799061299822000000}', NULL, 767, 78, 0);
INSERT INTO public.keys VALUES ('flow', '', 0, 0, 0, 1, NULL, NULL, NULL, 767, 9223372036854775807, 0);
INSERT INTO public.keys VALUES ('held', '', 0, 3, 0, 0, '[{"type":"report","priority":0,"queued":2,"turn":1799061299580000,"ready":true,"floor":{"runAt":1799061299580,"seq":24}},{"type":"function","priority":0,"queued":1,"turn":1799061300037000,"ready":true,"floor":{"runAt":1799061300037,"seq":115}}]', NULL, NULL, 752, 24, 0);
INSERT INTO public.keys VALUES ('default', '', 0, 0, 0, 0, NULL, NULL, NULL, 775, 98, 1);



INSERT INTO public.labels VALUES ('schedule:', 'nightly', 43);
INSERT INTO public.labels VALUES ('unique:', 'one', 76);
INSERT INTO public.labels VALUES ('order', '7', 76);
INSERT INTO public.labels VALUES ('parent:', '322h351cpk14v3', 115);



INSERT INTO public.locks VALUES (46, 54604008020572602, 760);
INSERT INTO public.locks VALUES (170, -8267128283156168437, 759);
INSERT INTO public.locks VALUES (53, -3564340337203486744, 728);
INSERT INTO public.locks VALUES (65, -1097215819668010845, 742);



INSERT INTO public.logs VALUES (78, 1, 5, 1, '\x5b7b226174223a313739393036313239393837352c2274657874223a22636166c3a9227d5d');



INSERT INTO public.marks VALUES ('clock', 1799061299016);



INSERT INTO public.members VALUES ('j4gejt1mog7vu', 20, 21);
INSERT INTO public.members VALUES ('psic8hc3iihsi', 26, 26);
INSERT INTO public.members VALUES ('2d4b9n0eu4srg9', 78, 81);



INSERT INTO public.payloads VALUES (17, '\x7b22637376223a20226e5c6e302e315c6e302e32222c20226d657472696373223a205b2273756d3a6e225d7d', NULL);
INSERT INTO public.payloads VALUES (18, '\x7b22637376223a20226e5c6e6d616e79222c20226d657472696373223a205b2273756d3a6e225d7d', NULL);
INSERT INTO public.payloads VALUES (20, '\x7b22637376223a20226e5c6e302e315c6e302e32222c20226d657472696373223a205b2273756d3a6e225d7d', NULL);
INSERT INTO public.payloads VALUES (21, '\x7b22637376223a20226e5c6e6d616e79222c20226d657472696373223a205b2273756d3a6e225d7d', NULL);
INSERT INTO public.payloads VALUES (22, '\x7b2275726c223a2022687474703a2f2f6c6f63616c686f73743a333030302f686f6f6b222c2022626f6479223a207b227a223a20312e31302c202261223a20225c7530303030227d7d', NULL);
INSERT INTO public.payloads VALUES (23, '\x7b2275726c223a22687474703a2f2f6c6f63616c686f73743a333030302f686f6f6b222c22626f6479223a7b227a223a322c2261223a225c7530303030227d7d', NULL);
INSERT INTO public.payloads VALUES (24, '\x7b226d657472696373223a5b2273756d3a6e225d7d', '\x6e0a310a32');
INSERT INTO public.payloads VALUES (26, '\x7b22637376223a20226e5c6e302e315c6e302e32222c20226d657472696373223a205b2273756d3a6e225d7d', NULL);
INSERT INTO public.payloads VALUES (43, '\x7b22637376223a20226e5c6e302e315c6e302e32222c20226d657472696373223a205b2273756d3a6e225d7d', NULL);
INSERT INTO public.payloads VALUES (76, '\x6e756c6c', NULL);
INSERT INTO public.payloads VALUES (78, '\x6e756c6c', NULL);
INSERT INTO public.payloads VALUES (79, '\x6e756c6c', NULL);
INSERT INTO public.payloads VALUES (80, '\x6e756c6c', NULL);
INSERT INTO public.payloads VALUES (81, '\x6e756c6c', NULL);
INSERT INTO public.payloads VALUES (98, '\x6e756c6c', NULL);
INSERT INTO public.payloads VALUES (115, '\x6e756c6c', NULL);



INSERT INTO public.queue_types VALUES ('default', 'report', 0, 0, 0, 2, 2, 0, 0, 736, 0, 1799061240000, '\x04020200010004030c020d012f01');
INSERT INTO public.queue_types VALUES ('default', 'http', 1, 0, 0, 0, 0, 0, 0, 742, 0, 1799061240000, '\x010000000000');
INSERT INTO public.queue_types VALUES ('held', 'http', 0, 0, 0, 0, 0, 1, 0, 744, 0, 1799061240000, '\x010000000000');
INSERT INTO public.queue_types VALUES ('held', 'report', 0, 3, 0, 0, 0, 0, 0, 752, 0, 1799061240000, '\x030000000000');
INSERT INTO public.queue_types VALUES ('flow', 'step', 0, 2, 0, 0, 1, 1, 1, 767, 0, 1799061240000, '\x05000100012401013601');
INSERT INTO public.queue_types VALUES ('held', 'function', 0, 1, 0, 0, 0, 0, 0, 780, 0, 1799061300000, '\x010000000000');
INSERT INTO public.queue_types VALUES ('default', 'function', 0, 0, 0, 0, 0, 0, 0, 783, 1, 1799061300000, '\x0000000000013401');



INSERT INTO public.queues VALUES ('held', 1, true, 0, 50, 'reject', 10000, 1000, 100, 5, 2.5, NULL, NULL, 728, NULL);
INSERT INTO public.queues VALUES ('flow', 60, false, 0, 10000, 'wait', 10000, 1000, 100, NULL, NULL, '{"order":"strict","keyRate":100.0,"breaker":{"failures":3,"cooldown":"PT30S"},"retention":{"succeeded":null,"failed":"PT87600H"}}', NULL, 760, '{"byType":{"step":{"0":1799061299782000}}}');
INSERT INTO public.queues VALUES ('default', 0, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 777, '{"byType":{"function":{"0":1799061299976000}}}');



INSERT INTO public.ready VALUES ('held', 'report', 0, 1799061299580000, '');
INSERT INTO public.ready VALUES ('held', 'report', 0, 1799061299595000, 'tenant');
INSERT INTO public.ready VALUES ('held', 'function', 0, 1799061300037000, '');



INSERT INTO public.receipts VALUES ('kept', 'LnXU4TSY22P36+AlSn96dBpmlAC5u8GUOH8PyJBxrAw=', 'hk6f6bvi8rk18', NULL, '');



INSERT INTO public.replicas VALUES ('5fb3781a-e1ce-4e4e-883f-0904ac997c24', 1799061308610, 1799061298610);



INSERT INTO public.results VALUES (17, '\x7b22726f777352656164223a322c2267726f757073223a5b7b2267726f7570223a7b7d2c226d657472696373223a7b2273756d3a6e223a302e337d7d5d7d');
INSERT INTO public.results VALUES (20, '\x7b22726f777352656164223a322c2267726f757073223a5b7b2267726f7570223a7b7d2c226d657472696373223a7b2273756d3a6e223a302e337d7d5d7d');



INSERT INTO public.scheduled_work VALUES ('nightly', '\x7b2274797065223a20227265706f7274222c2022696e707574223a207b22637376223a20226e5c6e302e315c6e302e32222c20226d657472696373223a205b2273756d3a6e225d7d2c20227175657565223a202268656c64227d');



INSERT INTO public.schedules VALUES (27, 'nightly', '30 2 * * *', 'Europe/Berlin', false, NULL, 1799061299642, '1btqlajaofadja', NULL, NULL, NULL, 0, NULL);



INSERT INTO public.signals VALUES (98, 4, 'unread', 1799061300059, '\x31');



INSERT INTO public.stacks VALUES (78, '\x226174206122');



INSERT INTO public.stats VALUES (3600000, 1799060400000, 'default', 'function', '\x0100000001120100');
INSERT INTO public.stats VALUES (60000, 1799061240000, 'default', 'function', '\x0100000001120100');
INSERT INTO public.stats VALUES (86400000, 1799020800000, 'default', 'function', '\x0100000001120100');



INSERT INTO public.steps VALUES (98, 'charge', 'step', 1, 'succeeded', 1, 1799061300037, 1799061300037, NULL, NULL, NULL, '\x7b0a20202020202020202270616964223a2022636166c3a9220a2020202020207d', 1);
INSERT INTO public.steps VALUES (98, 'mail', 'start', 2, 'succeeded', 1, 1799061300037, 1799061300037, NULL, NULL, NULL, '\x22336a363231366239346e7464646d22', 2);
INSERT INTO public.steps VALUES (98, 'approved', 'wait', 3, 'waiting', 0, 1799061300037, 1799061300037, NULL, 'approved', NULL, NULL, 3);



INSERT INTO public.types VALUES ('step', 44, 300000, 1, NULL, NULL);
INSERT INTO public.types VALUES ('function', 82, NULL, NULL, NULL, NULL);



INSERT INTO public.workers VALUES ('w', 99, 'step,function', '', 1799061300007);



SELECT pg_catalog.setval('public.seqs', 115, true);



ALTER TABLE ONLY public.attempts
    ADD CONSTRAINT attempts_pkey PRIMARY KEY (job, number);



ALTER TABLE ONLY public.batches
    ADD CONSTRAINT batches_pkey PRIMARY KEY (seq, era);



ALTER TABLE ONLY public.checkpoints
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (job);



ALTER TABLE ONLY public.edges
    ADD CONSTRAINT edges_pkey PRIMARY KEY (step, place);



ALTER TABLE ONLY public.flyway_schema_history
    ADD CONSTRAINT flyway_schema_history_pkey PRIMARY KEY (installed_rank);



ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (seq) WITH (fillfactor='28');



ALTER TABLE ONLY public.keys
    ADD CONSTRAINT keys_pkey PRIMARY KEY (queue, key, era);



ALTER TABLE ONLY public.labels
    ADD CONSTRAINT labels_pkey PRIMARY KEY (name, value, job);



ALTER TABLE ONLY public.replicas
    ADD CONSTRAINT leases_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.locks
    ADD CONSTRAINT locks_pkey PRIMARY KEY (number, era);



ALTER TABLE ONLY public.logs
    ADD CONSTRAINT logs_pkey PRIMARY KEY (job, last_line);



ALTER TABLE ONLY public.marks
    ADD CONSTRAINT marks_pkey PRIMARY KEY (name);



ALTER TABLE ONLY public.members
    ADD CONSTRAINT members_pkey PRIMARY KEY (batch, first_job);



ALTER TABLE ONLY public.payloads
    ADD CONSTRAINT payloads_pkey PRIMARY KEY (job);



ALTER TABLE ONLY public.queues
    ADD CONSTRAINT queues_pkey PRIMARY KEY (name, era);



ALTER TABLE ONLY public.ready
    ADD CONSTRAINT ready_pkey PRIMARY KEY (queue, type, rank, turn, key);



ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_pkey PRIMARY KEY (idempotency_key);



ALTER TABLE ONLY public.results
    ADD CONSTRAINT results_pkey PRIMARY KEY (job);



ALTER TABLE ONLY public.scheduled_work
    ADD CONSTRAINT scheduled_work_pkey PRIMARY KEY (name);



ALTER TABLE ONLY public.schedules
    ADD CONSTRAINT schedules_name_key UNIQUE (name);



ALTER TABLE ONLY public.schedules
    ADD CONSTRAINT schedules_pkey PRIMARY KEY (seq);



ALTER TABLE ONLY public.signals
    ADD CONSTRAINT signals_pkey PRIMARY KEY (job, number);



ALTER TABLE ONLY public.stacks
    ADD CONSTRAINT stacks_pkey PRIMARY KEY (job);



ALTER TABLE ONLY public.stats
    ADD CONSTRAINT stats_pkey PRIMARY KEY (span, began_at, queue, type);



ALTER TABLE ONLY public.steps
    ADD CONSTRAINT steps_pkey PRIMARY KEY (job, name);



ALTER TABLE ONLY public.queue_types
    ADD CONSTRAINT type_counts_pkey PRIMARY KEY (queue, type, era);



ALTER TABLE ONLY public.types
    ADD CONSTRAINT types_pkey PRIMARY KEY (name);



ALTER TABLE ONLY public.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (name);



CREATE INDEX batches_by_finish ON public.batches USING btree (queue, all_succeeded, finished_at) WHERE (finished_at IS NOT NULL);



CREATE INDEX jobs_by_finish ON public.jobs USING btree (queue, state, finished_at) WHERE ((finished_at IS NOT NULL) AND (batch IS NULL) AND (joiners IS NULL));



CREATE INDEX jobs_by_key ON public.jobs USING btree (key, state, queue, seq) WHERE (key <> ''::text);



CREATE INDEX jobs_by_line ON public.jobs USING btree (queue, key, type, priority, run_at, seq) WHERE (state = 'queued'::text);



CREATE INDEX jobs_by_retry ON public.jobs USING btree (queue) WHERE ((error IS NOT NULL) AND (state = ANY (ARRAY['scheduled'::text, 'queued'::text])));



CREATE INDEX jobs_by_state ON public.jobs USING btree (state, queue, type, seq) WHERE (state <> 'running'::text);



CREATE INDEX jobs_by_unique ON public.jobs USING btree (queue, unique_name) WHERE ((unique_name IS NOT NULL) AND (finished_at IS NULL));



CREATE INDEX jobs_by_wait ON public.jobs USING btree (queue, run_at) WHERE (state = 'queued'::text);



CREATE INDEX jobs_by_wake ON public.jobs USING btree (wake_at, seq) WHERE ((wake_at IS NOT NULL) AND (state <> 'running'::text));



CREATE INDEX jobs_failed ON public.jobs USING btree (queue, finished_at) WHERE (state = 'failed'::text);



CREATE INDEX jobs_running ON public.jobs USING btree (wake_at, owner) WHERE (state = 'running'::text);



CREATE INDEX jobs_to_reopen ON public.jobs USING btree (queue, unique_name, seq) WHERE ((unique_name IS NOT NULL) AND (state = ANY (ARRAY['failed'::text, 'cancelled'::text])));



CREATE INDEX keys_by_wake ON public.keys USING btree (wake_at) WHERE (wake_at IS NOT NULL);



CREATE INDEX receipts_by_target ON public.receipts USING btree (target);



CREATE INDEX schedules_by_due ON public.schedules USING btree (next_run_at, seq);




