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
INSERT INTO public.batches VALUES (2, '2nmjmis1n67po', 1798368850137, NULL, false, NULL, 0, 1, 1, 0, 0, 0);
INSERT INTO public.counts VALUES ('default', 'command', 'dedicated', 0, 1, 2, 0, 0, 0);
INSERT INTO public.flyway_schema_history VALUES (1, '1', 'create tables', 'SQL', 'db/postgres/V1__create_tables.sql', -1437010618, 'sluice', '2026-12-27 10:54:04.661773', 128, true);
INSERT INTO public.jobs VALUES (1, '1i89bv6s0shq7', 'command', 'dedicated', 'default', '', 3600000, 1, 10, 3600000, NULL, NULL, 15, NULL, 1798368849459, 'running', 1798368849459, NULL, 1, '[[1,1798368849459,0,null]]', '9d235e52-e050-47d4-b367-28ba08aca0c4', NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (3, '3kdpmsu211s5n', 'command', 'dedicated', 'default', 'tenant', 3600000, 3, 10, 3600000, NULL, NULL, 15, '2nmjmis1n67po', 1798368850137, 'running', 1798368850137, NULL, 1, '[[1,1798368850137,0,null]]', '9d235e52-e050-47d4-b367-28ba08aca0c4', NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (4, '4n4meqisg77o0', 'command', 'dedicated', 'default', 'tenant', 3600000, 3, 10, 3600000, NULL, NULL, 15, '2nmjmis1n67po', 1798368850137, 'queued', 1798368850137, NULL, 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.key_loads VALUES ('default', 'tenant', 2, 1);
INSERT INTO public.leases VALUES ('9d235e52-e050-47d4-b367-28ba08aca0c4', 1798368861443);
INSERT INTO public.payloads VALUES (1, '\x7b226e616d65223a20226e6170227d', NULL);
INSERT INTO public.payloads VALUES (3, '\x7b226e616d65223a20226e6170227d', NULL);
INSERT INTO public.payloads VALUES (4, '\x7b226e616d65223a20226e6170227d', NULL);
INSERT INTO public.queues VALUES ('default', 0, false, 0, 10000, 'wait', 10000, 1000, 1, NULL, NULL);
INSERT INTO public.sequence VALUES (4);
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
