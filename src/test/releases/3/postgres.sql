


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
    claim text NOT NULL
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
    CONSTRAINT batches_check CHECK ((((((blocked + scheduled) + queued) + running) = 0) = (finished_at IS NOT NULL)))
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
    installed_on timestamp without time zone DEFAULT now() NOT NULL,
    execution_time integer NOT NULL,
    success boolean NOT NULL
);



CREATE TABLE public.job_counts (
    queue text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    pool text NOT NULL COLLATE pg_catalog."C",
    scheduled bigint NOT NULL,
    queued bigint NOT NULL,
    running bigint NOT NULL,
    succeeded bigint NOT NULL,
    failed bigint NOT NULL,
    cancelled bigint NOT NULL,
    blocked bigint DEFAULT 0 NOT NULL,
    CONSTRAINT counts_blocked_check CHECK ((blocked >= 0)),
    CONSTRAINT counts_cancelled_check CHECK ((cancelled >= 0)),
    CONSTRAINT counts_failed_check CHECK ((failed >= 0)),
    CONSTRAINT counts_queued_check CHECK ((queued >= 0)),
    CONSTRAINT counts_running_check CHECK ((running >= 0)),
    CONSTRAINT counts_scheduled_check CHECK ((scheduled >= 0)),
    CONSTRAINT counts_succeeded_check CHECK ((succeeded >= 0))
);



CREATE TABLE public.jobs (
    seq bigint NOT NULL,
    id text NOT NULL,
    type text NOT NULL COLLATE pg_catalog."C",
    pool text NOT NULL COLLATE pg_catalog."C",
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
    owner text,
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
    CONSTRAINT keys_blocked_check CHECK ((blocked >= 0)),
    CONSTRAINT keys_queued_check CHECK ((queued >= 0)),
    CONSTRAINT keys_running_check CHECK ((running >= 0)),
    CONSTRAINT keys_scheduled_check CHECK ((scheduled >= 0))
);



CREATE TABLE public.labels (
    name text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C",
    job bigint NOT NULL
);



CREATE TABLE public.marks (
    name text NOT NULL COLLATE pg_catalog."C",
    reached_at bigint NOT NULL
);



CREATE TABLE public.payloads (
    job bigint NOT NULL,
    input bytea NOT NULL,
    upload bytea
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
    full_since bigint
);



CREATE TABLE public.ready (
    queue text NOT NULL COLLATE pg_catalog."C",
    pool text NOT NULL COLLATE pg_catalog."C",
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



CREATE TABLE public.replicas (
    id text NOT NULL,
    lease_until bigint NOT NULL,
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



CREATE TABLE public.stacks (
    job bigint NOT NULL,
    stack bytea NOT NULL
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






INSERT INTO public.batches VALUES (19, 'jalobclnjnqe0', 1798787527564, 1798787527577, false, NULL, 0, 0, 0, 1, 1, 0, 0, 0, 'default', '', NULL, 1);
INSERT INTO public.batches VALUES (25, 'p08kiar41tra0', 1798787527726, NULL, false, NULL, 0, 1, 0, 0, 0, 0, 0, 0, 'held', '', NULL, 0);
INSERT INTO public.batches VALUES (77, '2dn5aea45tebve', 1798787527900, NULL, false, NULL, 0, 1, 0, 0, 1, 1, 1, 3, 'flow', '', NULL, 2);



INSERT INTO public.checkpoints VALUES (78, '\x37');



INSERT INTO public.edges VALUES (79, 78, 'a', 78);
INSERT INTO public.edges VALUES (81, 78, 'a', 78);
INSERT INTO public.edges VALUES (81, 80, 'c', 80);



INSERT INTO public.flyway_schema_history VALUES (1, '1', 'create tables', 'SQL', 'db/postgres/V1__create_tables.sql', -1437010618, 'sluice', '2027-01-01 07:12:05.555944', 31, true);
INSERT INTO public.flyway_schema_history VALUES (2, '2', 'workers order and workflows', 'SQL', 'db/postgres/V2__workers_order_and_workflows.sql', -291995175, 'sluice', '2027-01-01 07:12:05.555944', 35, true);
INSERT INTO public.flyway_schema_history VALUES (3, '3', 'histories and unique names', 'SQL', 'db/postgres/V3__histories_and_unique_names.sql', -435623031, 'sluice', '2027-01-01 07:12:05.555944', 12, true);



INSERT INTO public.job_counts VALUES ('default', 'report', 'compute', 0, 0, 0, 2, 2, 0, 0);
INSERT INTO public.job_counts VALUES ('default', 'http', 'waiting', 1, 0, 0, 0, 0, 0, 0);
INSERT INTO public.job_counts VALUES ('held', 'http', 'waiting', 0, 0, 0, 0, 0, 1, 0);
INSERT INTO public.job_counts VALUES ('held', 'report', 'compute', 0, 3, 0, 0, 0, 0, 0);
INSERT INTO public.job_counts VALUES ('flow', 'step', '@step', 0, 2, 0, 0, 1, 1, 1);



INSERT INTO public.jobs VALUES (17, 'hhb9g44gdbrt9', 'report', 'compute', 'default', '', 3600000, 3, 5000, 3600000, NULL, NULL, 44, NULL, 1798787527493, 'succeeded', 1798787527493, 1798787527501, 1, '[[1,1798787527493,1798787527501,null,-1474828854821309819,null,"LOST"]]', NULL, 9, 9, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (18, 'ikn503ok88qe1', 'report', 'compute', 'default', '', 3600000, 3, 5000, 3600000, NULL, NULL, 40, NULL, 1798787527530, 'failed', 1798787527530, 1798787527537, 1, '[[1,1798787527530,1798787527537,"row 2, column \"n\": \"many\" is not a number; correct the cell or leave it empty",962034114320356709,null,"LOST"]]', NULL, 6, 6, 'row 2, column "n": "many" is not a number; correct the cell or leave it empty', 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (21, 'l40b9nnjt07o4', 'report', 'compute', 'default', '', 3600000, 3, 5000, 3600000, NULL, NULL, 40, 'jalobclnjnqe0', 1798787527564, 'failed', 1798787527564, 1798787527570, 1, '[[1,1798787527564,1798787527570,"row 2, column \"n\": \"many\" is not a number; correct the cell or leave it empty",5380226208431852633,null,"LOST"]]', NULL, 6, 6, 'row 2, column "n": "many" is not a number; correct the cell or leave it empty', 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (20, 'knmac01th7m3b', 'report', 'compute', 'default', '', 3600000, 3, 5000, 3600000, NULL, NULL, 44, 'jalobclnjnqe0', 1798787527564, 'succeeded', 1798787527564, 1798787527577, 1, '[[1,1798787527564,1798787527577,null,398518657422747319,null,"LOST"]]', NULL, 9, 9, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (22, 'mj6lb465v3gtv', 'http', 'waiting', 'default', 'café', 30000, 12, 5000, 3600000, 'http://localhost:3000/done', NULL, 99, NULL, 1798787527604, 'scheduled', 32472144000000, NULL, 0, NULL, NULL, NULL, NULL, NULL, 0, NULL, '{"timed":true}', NULL, NULL, 32472144000000, NULL, NULL);
INSERT INTO public.jobs VALUES (23, 'nnufoaudjs39v', 'http', 'waiting', 'held', 'localhost:3000', 30000, 12, 5000, 3600000, NULL, NULL, 73, NULL, 1798787527637, 'cancelled', 1798787527637, 1798787527667, 0, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (24, 'okrecljlfngc5', 'report', 'compute', 'held', '', 3600000, 3, 5000, 3600000, NULL, NULL, 26, NULL, 1798787527691, 'queued', 1798787527691, NULL, 0, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (26, 'qkoeg2oedtths', 'report', 'compute', 'held', 'tenant', 3600000, 3, 5000, 3600000, NULL, NULL, 44, 'p08kiar41tra0', 1798787527726, 'queued', 1798787527726, NULL, 0, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (43, '1bk3tc787udk1a', 'report', 'compute', 'held', '', 3600000, 3, 5000, 3600000, NULL, NULL, 44, NULL, 1798787527779, 'queued', 1798787527779, NULL, 0, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, 'nightly', NULL);
INSERT INTO public.jobs VALUES (76, '2cmv2dct562r2q', 'step', '@step', 'flow', 'slow', 300000, 1, 5000, 3600000, NULL, NULL, 4, NULL, 1798787527866, 'queued', 1798787527866, NULL, 0, NULL, NULL, NULL, NULL, NULL, 3, 'one', '{"expiresAt":"2999-01-01T00:00:00Z","labels":{"order":"7"}}', NULL, NULL, 32472144000000, NULL, NULL);
INSERT INTO public.jobs VALUES (80, '2gpi47el1b9rnp', 'step', '@step', 'flow', 'slow', 300000, 1, 5000, 3600000, NULL, NULL, 4, '2dn5aea45tebve', 1798787527900, 'queued', 1798787527900, NULL, 0, NULL, NULL, NULL, NULL, NULL, 0, NULL, '{"name":"c","next":[81]}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (78, '2es5bgbfe2gh9u', 'step', '@step', 'flow', 'k', 300000, 1, 5000, 3600000, NULL, NULL, 4, '2dn5aea45tebve', 1798787527900, 'failed', 1798787527900, 1798787528022, 1, '[[1,1798787527932,1798787528022,"no",1229599918853549305,"w","SETTLED"]]', NULL, NULL, NULL, 'no', 0, NULL, '{"name":"a","next":[79,81]}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (79, '2flsrbuj92dbus', 'step', '@step', 'flow', '', 300000, 1, 5000, 3600000, NULL, NULL, 4, '2dn5aea45tebve', 1798787527900, 'cancelled', 1798787527900, 1798787528022, 0, NULL, NULL, NULL, NULL, 'not run, because the step "a" failed', 0, NULL, '{"name":"b"}', NULL, '{"when":"succeeded","unfinished":0,"failed":1,"cancelled":0,"unneeded":0,"deleted":null,"skipped":true}', NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (81, '2hrqkjd8653q99', 'step', '@step', 'flow', '', 300000, 1, 5000, 3600000, NULL, NULL, 4, '2dn5aea45tebve', 1798787527900, 'blocked', 1798787527900, NULL, 0, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL, '{"when":"finished","unfinished":1,"failed":1,"cancelled":0,"unneeded":0,"deleted":null,"skipped":false}', NULL, NULL, NULL);



INSERT INTO public.keys VALUES ('default', 'café', 1, 0, 0, 0, NULL, NULL, NULL);
INSERT INTO public.keys VALUES ('held', 'tenant', 0, 1, 0, 0, '[{"pool":"compute","priority":0,"queued":1,"turn":1798787527726000,"ready":true}]', NULL, NULL);
INSERT INTO public.keys VALUES ('held', '', 0, 2, 0, 0, '[{"pool":"compute","priority":0,"queued":2,"turn":1798787527691000,"ready":true}]', NULL, NULL);
INSERT INTO public.keys VALUES ('flow', 'slow', 0, 2, 0, 0, '[{"pool":"@step","priority":3,"queued":1,"turn":1798787527866000,"ready":false},{"pool":"@step","priority":0,"queued":1,"turn":1798787527900001,"ready":false}]', '{"limits":{"concurrency":2},"paused":true,"failedJob":null,"failures":0,"lastFailure":null,"lastStartNanos":0}', NULL);
INSERT INTO public.keys VALUES ('flow', 'k', 0, 0, 0, 0, NULL, '{"limits":{},"paused":false,"failedJob":"2es5bgbfe2gh9u","failures":1,"lastFailure":"2027-01-01T07:12:08.022Z","lastStartNanos":1798787527932000000}', NULL);
INSERT INTO public.keys VALUES ('flow', '', 0, 0, 0, 1, NULL, NULL, NULL);



INSERT INTO public.labels VALUES ('order', '7', 76);



INSERT INTO public.marks VALUES ('clock', 1798787526029);



INSERT INTO public.payloads VALUES (17, '\x7b22637376223a20226e5c6e302e315c6e302e32222c20226d657472696373223a205b2273756d3a6e225d7d', NULL);
INSERT INTO public.payloads VALUES (18, '\x7b22637376223a20226e5c6e6d616e79222c20226d657472696373223a205b2273756d3a6e225d7d', NULL);
INSERT INTO public.payloads VALUES (20, '\x7b22637376223a20226e5c6e302e315c6e302e32222c20226d657472696373223a205b2273756d3a6e225d7d', NULL);
INSERT INTO public.payloads VALUES (21, '\x7b22637376223a20226e5c6e6d616e79222c20226d657472696373223a205b2273756d3a6e225d7d', NULL);
INSERT INTO public.payloads VALUES (22, '\x7b2275726c223a2022687474703a2f2f6c6f63616c686f73743a333030302f686f6f6b222c2022626f6479223a207b227a223a20312e31302c202261223a20225c7530303030227d7d', NULL);
INSERT INTO public.payloads VALUES (23, '\x7b2275726c223a2022687474703a2f2f6c6f63616c686f73743a333030302f686f6f6b222c2022626f6479223a207b227a223a20312e31302c202261223a20225c7530303030227d7d', NULL);
INSERT INTO public.payloads VALUES (24, '\x7b226d657472696373223a5b2273756d3a6e225d7d', '\x6e0a310a32');
INSERT INTO public.payloads VALUES (26, '\x7b22637376223a20226e5c6e302e315c6e302e32222c20226d657472696373223a205b2273756d3a6e225d7d', NULL);
INSERT INTO public.payloads VALUES (43, '\x7b22637376223a20226e5c6e302e315c6e302e32222c20226d657472696373223a205b2273756d3a6e225d7d', NULL);
INSERT INTO public.payloads VALUES (76, '\x6e756c6c', NULL);
INSERT INTO public.payloads VALUES (78, '\x6e756c6c', NULL);
INSERT INTO public.payloads VALUES (79, '\x6e756c6c', NULL);
INSERT INTO public.payloads VALUES (80, '\x6e756c6c', NULL);
INSERT INTO public.payloads VALUES (81, '\x6e756c6c', NULL);



INSERT INTO public.queues VALUES ('held', 1, true, 0, 50, 'reject', 10000, 1000, 100, 5, 2.5, NULL, NULL);
INSERT INTO public.queues VALUES ('flow', 60, false, 0, 10000, 'wait', 10000, 1000, 100, NULL, NULL, '{"order":"strict","keyRate":100.0,"breaker":{"failures":3,"cooldown":"PT30S"},"retention":{"succeeded":null,"failed":"PT87600H"}}', NULL);



INSERT INTO public.ready VALUES ('held', 'compute', 0, 1798787527691000, '');
INSERT INTO public.ready VALUES ('held', 'compute', 0, 1798787527726000, 'tenant');



INSERT INTO public.receipts VALUES ('kept', 'LnXU4TSY22P36+AlSn96dBpmlAC5u8GUOH8PyJBxrAw=', 'hhb9g44gdbrt9', NULL, '');



INSERT INTO public.replicas VALUES ('26829a55-4508-4b7c-944a-c0d0df088225', 1798787537689, 1798787527689);



INSERT INTO public.results VALUES (17, '\x7b22726f777352656164223a322c2267726f757073223a5b7b2267726f7570223a7b7d2c226d657472696373223a7b2273756d3a6e223a302e337d7d5d7d');
INSERT INTO public.results VALUES (20, '\x7b22726f777352656164223a322c2267726f757073223a5b7b2267726f7570223a7b7d2c226d657472696373223a7b2273756d3a6e223a302e337d7d5d7d');



INSERT INTO public.scheduled_work VALUES ('nightly', '\x7b2274797065223a20227265706f7274222c2022696e707574223a207b22637376223a20226e5c6e302e315c6e302e32222c20226d657472696373223a205b2273756d3a6e225d7d2c20227175657565223a202268656c64227d');



INSERT INTO public.schedules VALUES (27, 'nightly', '30 2 * * *', 'Europe/Berlin', false, NULL, 1798787527779, '1bk3tc787udk1a', NULL, NULL, NULL, 0, NULL);



INSERT INTO public.stacks VALUES (78, '\x226174206122');



INSERT INTO public.types VALUES ('step', 44, 300000, 1, NULL, NULL);



INSERT INTO public.workers VALUES ('w', 82, 'step', '', 1798787528003);



SELECT pg_catalog.setval('public.seqs', 97, true);



ALTER TABLE ONLY public.attempts
    ADD CONSTRAINT attempts_pkey PRIMARY KEY (job, number);



ALTER TABLE ONLY public.batches
    ADD CONSTRAINT batches_pkey PRIMARY KEY (seq);



ALTER TABLE ONLY public.checkpoints
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (job);



ALTER TABLE ONLY public.job_counts
    ADD CONSTRAINT counts_pkey PRIMARY KEY (queue, type, pool);



ALTER TABLE ONLY public.edges
    ADD CONSTRAINT edges_pkey PRIMARY KEY (step, place);



ALTER TABLE ONLY public.flyway_schema_history
    ADD CONSTRAINT flyway_schema_history_pk PRIMARY KEY (installed_rank);



ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (seq);



ALTER TABLE ONLY public.keys
    ADD CONSTRAINT keys_pkey PRIMARY KEY (queue, key);



ALTER TABLE ONLY public.labels
    ADD CONSTRAINT labels_pkey PRIMARY KEY (name, value, job);



ALTER TABLE ONLY public.replicas
    ADD CONSTRAINT leases_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.marks
    ADD CONSTRAINT marks_pkey PRIMARY KEY (name);



ALTER TABLE ONLY public.payloads
    ADD CONSTRAINT payloads_pkey PRIMARY KEY (job);



ALTER TABLE ONLY public.queues
    ADD CONSTRAINT queues_pkey PRIMARY KEY (name);



ALTER TABLE ONLY public.ready
    ADD CONSTRAINT ready_pkey PRIMARY KEY (queue, pool, rank, turn, key);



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



ALTER TABLE ONLY public.stacks
    ADD CONSTRAINT stacks_pkey PRIMARY KEY (job);



ALTER TABLE ONLY public.types
    ADD CONSTRAINT types_pkey PRIMARY KEY (name);



ALTER TABLE ONLY public.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (name);



CREATE INDEX batches_by_finish ON public.batches USING btree (queue, all_succeeded, finished_at) WHERE (finished_at IS NOT NULL);



CREATE INDEX flyway_schema_history_s_idx ON public.flyway_schema_history USING btree (success);



CREATE INDEX jobs_by_batch ON public.jobs USING btree (batch, seq) WHERE (batch IS NOT NULL);



CREATE INDEX jobs_by_finish ON public.jobs USING btree (queue, state, finished_at) WHERE ((finished_at IS NOT NULL) AND (batch IS NULL));



CREATE INDEX jobs_by_key ON public.jobs USING btree (key, state, queue, seq) WHERE (key <> ''::text);



CREATE INDEX jobs_by_line ON public.jobs USING btree (queue, key, pool, priority, run_at, seq) WHERE (state = 'queued'::text);



CREATE INDEX jobs_by_retry ON public.jobs USING btree (queue) WHERE ((error IS NOT NULL) AND (state = ANY (ARRAY['scheduled'::text, 'queued'::text])));



CREATE INDEX jobs_by_state ON public.jobs USING btree (state, queue, type, seq);



CREATE INDEX jobs_by_unique ON public.jobs USING btree (queue, unique_name) WHERE ((unique_name IS NOT NULL) AND (finished_at IS NULL));



CREATE INDEX jobs_by_wait ON public.jobs USING btree (queue, run_at) WHERE (state = 'queued'::text);



CREATE INDEX jobs_by_wake ON public.jobs USING btree (wake_at, seq) WHERE (wake_at IS NOT NULL);



CREATE INDEX jobs_to_reopen ON public.jobs USING btree (queue, unique_name, seq) WHERE ((unique_name IS NOT NULL) AND (state = ANY (ARRAY['failed'::text, 'cancelled'::text])));



CREATE INDEX keys_by_wake ON public.keys USING btree (wake_at) WHERE (wake_at IS NOT NULL);



CREATE INDEX receipts_by_target ON public.receipts USING btree (target);



CREATE INDEX schedules_by_due ON public.schedules USING btree (next_run_at, seq);




