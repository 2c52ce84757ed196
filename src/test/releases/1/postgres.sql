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
    CONSTRAINT batches_check CHECK (((((scheduled + queued) + running) = 0) = (finished_at IS NOT NULL)))
);
CREATE TABLE public.counts (
    queue text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    lane text NOT NULL COLLATE pg_catalog."C",
    scheduled bigint NOT NULL,
    queued bigint NOT NULL,
    running bigint NOT NULL,
    succeeded bigint NOT NULL,
    failed bigint NOT NULL,
    cancelled bigint NOT NULL,
    CONSTRAINT counts_cancelled_check CHECK ((cancelled >= 0)),
    CONSTRAINT counts_failed_check CHECK ((failed >= 0)),
    CONSTRAINT counts_queued_check CHECK ((queued >= 0)),
    CONSTRAINT counts_running_check CHECK ((running >= 0)),
    CONSTRAINT counts_scheduled_check CHECK ((scheduled >= 0)),
    CONSTRAINT counts_succeeded_check CHECK ((succeeded >= 0))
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
CREATE TABLE public.jobs (
    seq bigint NOT NULL,
    id text NOT NULL,
    type text NOT NULL COLLATE pg_catalog."C",
    lane text NOT NULL COLLATE pg_catalog."C",
    queue text NOT NULL COLLATE pg_catalog."C",
    turn text NOT NULL COLLATE pg_catalog."C",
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
    CONSTRAINT jobs_check CHECK (((state = 'running'::text) = (owner IS NOT NULL))),
    CONSTRAINT jobs_check1 CHECK ((((state = 'succeeded'::text) OR (state = 'failed'::text) OR (state = 'cancelled'::text)) = (finished_at IS NOT NULL)))
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='20000');
CREATE TABLE public.key_loads (
    queue text NOT NULL COLLATE pg_catalog."C",
    turn text NOT NULL COLLATE pg_catalog."C",
    unfinished integer NOT NULL,
    running integer NOT NULL,
    CONSTRAINT key_loads_check CHECK (((running >= 0) AND (running <= unfinished)))
);
CREATE TABLE public.leases (
    id text NOT NULL,
    until bigint NOT NULL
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
    rate double precision
);
CREATE TABLE public.receipts (
    idempotency_key text NOT NULL COLLATE pg_catalog."C",
    fingerprint text NOT NULL,
    target text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.results (
    job bigint NOT NULL,
    result bytea NOT NULL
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
    work bytea NOT NULL
);
CREATE TABLE public.sequence (
    last_seq bigint NOT NULL
);
INSERT INTO public.batches VALUES (4, '47cvkjrra30l8', 1798232775419, 1798232775472, false, NULL, 0, 0, 0, 1, 1, 0);
INSERT INTO public.batches VALUES (10, 'ahj8imtlrj6jv', 1798232775701, NULL, false, NULL, 0, 1, 0, 0, 0, 0);
INSERT INTO public.counts VALUES ('default', 'report', 'compute', 0, 0, 0, 2, 2, 0);
INSERT INTO public.counts VALUES ('default', 'http', 'waiting', 1, 0, 0, 0, 0, 0);
INSERT INTO public.counts VALUES ('held', 'http', 'waiting', 0, 0, 0, 0, 0, 1);
INSERT INTO public.counts VALUES ('held', 'report', 'compute', 0, 3, 0, 0, 0, 0);
INSERT INTO public.flyway_schema_history VALUES (1, '1', 'create tables', 'SQL', 'db/postgres/V1__create_tables.sql', -1437010618, 'sluice', '2026-12-25 21:06:14.151243', 87, true);
INSERT INTO public.jobs VALUES (2, '2cdvcqdelhfm2', 'report', 'compute', 'default', '', 3600000, 3, 5000, 3600000, NULL, NULL, 44, NULL, 1798232775103, 'succeeded', 1798232775103, 1798232775270, 1, '[[1,1798232775103,1798232775270,null]]', NULL, 9, 9, NULL);
INSERT INTO public.jobs VALUES (3, '3ao19bk99e4rq', 'report', 'compute', 'default', '', 3600000, 3, 5000, 3600000, NULL, NULL, 40, NULL, 1798232775343, 'failed', 1798232775343, 1798232775364, 1, '[[1,1798232775343,1798232775364,"row 2, column \"n\": \"many\" is not a number; correct the cell or leave it empty"]]', NULL, 6, 6, 'row 2, column "n": "many" is not a number; correct the cell or leave it empty');
INSERT INTO public.jobs VALUES (6, '6ltun56ba6ami', 'report', 'compute', 'default', '', 3600000, 3, 5000, 3600000, NULL, NULL, 40, '47cvkjrra30l8', 1798232775419, 'failed', 1798232775419, 1798232775439, 1, '[[1,1798232775419,1798232775439,"row 2, column \"n\": \"many\" is not a number; correct the cell or leave it empty"]]', NULL, 6, 6, 'row 2, column "n": "many" is not a number; correct the cell or leave it empty');
INSERT INTO public.jobs VALUES (5, '5r80767meb4mf', 'report', 'compute', 'default', '', 3600000, 3, 5000, 3600000, NULL, NULL, 44, '47cvkjrra30l8', 1798232775419, 'succeeded', 1798232775419, 1798232775472, 1, '[[1,1798232775419,1798232775472,null]]', NULL, 9, 9, NULL);
INSERT INTO public.jobs VALUES (7, '7rn00fujed7eh', 'http', 'waiting', 'default', 'café', 30000, 12, 5000, 3600000, 'http://localhost:3000/done', NULL, 73, NULL, 1798232775539, 'scheduled', 32472144000000, NULL, 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (8, '8qea8tc342tt4', 'http', 'waiting', 'held', 'localhost:3000', 30000, 12, 5000, 3600000, NULL, NULL, 73, NULL, 1798232775585, 'cancelled', 1798232775585, 1798232775617, 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (9, '93qgr6g5lcai0', 'report', 'compute', 'held', '', 3600000, 3, 5000, 3600000, NULL, NULL, 26, NULL, 1798232775664, 'queued', 1798232775664, NULL, 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (11, 'bemu66fuv48i3', 'report', 'compute', 'held', 'tenant', 3600000, 3, 5000, 3600000, NULL, NULL, 44, 'ahj8imtlrj6jv', 1798232775701, 'queued', 1798232775701, NULL, 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (13, 'drma1epavcvqo', 'report', 'compute', 'held', '', 3600000, 3, 5000, 3600000, NULL, NULL, 44, NULL, 1798232775798, 'queued', 1798232775798, NULL, 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.key_loads VALUES ('default', 'café', 1, 0);
INSERT INTO public.key_loads VALUES ('held', 'tenant', 1, 0);
INSERT INTO public.leases VALUES ('76dca05b-9aae-406d-aaec-3e1062b2c59a', 1798232784357);
INSERT INTO public.payloads VALUES (2, '\x7b22637376223a20226e5c6e302e315c6e302e32222c20226d657472696373223a205b2273756d3a6e225d7d', NULL);
INSERT INTO public.payloads VALUES (3, '\x7b22637376223a20226e5c6e6d616e79222c20226d657472696373223a205b2273756d3a6e225d7d', NULL);
INSERT INTO public.payloads VALUES (5, '\x7b22637376223a20226e5c6e302e315c6e302e32222c20226d657472696373223a205b2273756d3a6e225d7d', NULL);
INSERT INTO public.payloads VALUES (6, '\x7b22637376223a20226e5c6e6d616e79222c20226d657472696373223a205b2273756d3a6e225d7d', NULL);
INSERT INTO public.payloads VALUES (7, '\x7b2275726c223a2022687474703a2f2f6c6f63616c686f73743a333030302f686f6f6b222c2022626f6479223a207b227a223a20312e31302c202261223a20225c7530303030227d7d', NULL);
INSERT INTO public.payloads VALUES (8, '\x7b2275726c223a2022687474703a2f2f6c6f63616c686f73743a333030302f686f6f6b222c2022626f6479223a207b227a223a20312e31302c202261223a20225c7530303030227d7d', NULL);
INSERT INTO public.payloads VALUES (9, '\x7b226d657472696373223a5b2273756d3a6e225d7d', '\x6e0a310a32');
INSERT INTO public.payloads VALUES (11, '\x7b22637376223a20226e5c6e302e315c6e302e32222c20226d657472696373223a205b2273756d3a6e225d7d', NULL);
INSERT INTO public.payloads VALUES (13, '\x7b22637376223a20226e5c6e302e315c6e302e32222c20226d657472696373223a205b2273756d3a6e225d7d', NULL);
INSERT INTO public.queues VALUES ('held', 1, true, 0, 50, 'reject', 10000, 1000, 100, 5, 2.5);
INSERT INTO public.receipts VALUES ('kept', 'LnXU4TSY22P36+AlSn96dBpmlAC5u8GUOH8PyJBxrAw=', '2cdvcqdelhfm2');
INSERT INTO public.results VALUES (2, '\x7b22726f777352656164223a322c2267726f757073223a5b7b2267726f7570223a7b7d2c226d657472696373223a7b2273756d3a6e223a302e337d7d5d7d');
INSERT INTO public.results VALUES (5, '\x7b22726f777352656164223a322c2267726f757073223a5b7b2267726f7570223a7b7d2c226d657472696373223a7b2273756d3a6e223a302e337d7d5d7d');
INSERT INTO public.schedules VALUES (12, 'nightly', '30 2 * * *', 'Europe/Berlin', false, NULL, 1798232775798, 'drma1epavcvqo', NULL, NULL, '\x7b2274797065223a20227265706f7274222c2022696e707574223a207b22637376223a20226e5c6e302e315c6e302e32222c20226d657472696373223a205b2273756d3a6e225d7d2c20227175657565223a202268656c64227d');
INSERT INTO public.sequence VALUES (13);
ALTER TABLE ONLY public.batches
    ADD CONSTRAINT batches_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY public.counts
    ADD CONSTRAINT counts_pkey PRIMARY KEY (queue, type, lane);
ALTER TABLE ONLY public.flyway_schema_history
    ADD CONSTRAINT flyway_schema_history_pk PRIMARY KEY (installed_rank);
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY public.key_loads
    ADD CONSTRAINT key_loads_pkey PRIMARY KEY (queue, turn);
ALTER TABLE ONLY public.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.payloads
    ADD CONSTRAINT payloads_pkey PRIMARY KEY (job);
ALTER TABLE ONLY public.queues
    ADD CONSTRAINT queues_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_pkey PRIMARY KEY (idempotency_key);
ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_target_key UNIQUE (target);
ALTER TABLE ONLY public.results
    ADD CONSTRAINT results_pkey PRIMARY KEY (job);
ALTER TABLE ONLY public.schedules
    ADD CONSTRAINT schedules_name_key UNIQUE (name);
ALTER TABLE ONLY public.schedules
    ADD CONSTRAINT schedules_pkey PRIMARY KEY (seq);
CREATE INDEX batches_by_finish ON public.batches USING btree (all_succeeded, finished_at, seq) WHERE (finished_at IS NOT NULL);
CREATE INDEX flyway_schema_history_s_idx ON public.flyway_schema_history USING btree (success);
CREATE INDEX jobs_by_batch ON public.jobs USING btree (batch, seq) WHERE (batch IS NOT NULL);
CREATE INDEX jobs_by_due ON public.jobs USING btree (run_at, seq) WHERE (state = 'scheduled'::text);
CREATE INDEX jobs_by_finish ON public.jobs USING btree (state, finished_at, seq) WHERE ((finished_at IS NOT NULL) AND (batch IS NULL));
CREATE INDEX jobs_by_key ON public.jobs USING btree (turn, state, queue, type, seq) WHERE (turn <> ''::text);
CREATE INDEX jobs_by_state ON public.jobs USING btree (state, queue, type, seq);
CREATE INDEX jobs_by_turn ON public.jobs USING btree (queue, lane, turn, run_at, seq) WHERE (state = 'queued'::text);
CREATE INDEX jobs_by_wait ON public.jobs USING btree (queue, run_at) WHERE (state = 'queued'::text);
CREATE INDEX schedules_by_due ON public.schedules USING btree (next_run_at, seq);
