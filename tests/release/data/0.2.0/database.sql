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

CREATE TYPE public.tally AS (
	job_id text,
	platform text,
	name text,
	amount bigint
);

CREATE FUNCTION public.add_to_tallies(changes public.tally[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    change tally;
BEGIN
    FOR change IN
        SELECT job_id, platform, name, sum(amount) FROM unnest(changes)
         GROUP BY 1, 2, 3 HAVING sum(amount) <> 0
    LOOP
        UPDATE tallies SET amount = amount + change.amount WHERE id = (
            SELECT id FROM tallies
             WHERE (job_id, platform, name) = (change.job_id, change.platform, change.name)
             LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED);
        IF NOT FOUND THEN
            INSERT INTO tallies (job_id, platform, name, amount) VALUES (change.*);
        END IF;
    END LOOP;
END $$;

CREATE FUNCTION public.await_folding() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO video_texts VALUES (NEW.id) ON CONFLICT (video_ref) DO UPDATE SET title = NULL;
    RETURN NULL;
END
$$;

CREATE FUNCTION public.condemn_zip() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO pending_files VALUES ('frames', OLD.path, '') ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;

CREATE FUNCTION public.drop_zips() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE export_jobs SET path = NULL
     WHERE path IS NOT NULL AND video_refs && array(SELECT id FROM old_rows);
    RETURN NULL;
END $$;

CREATE FUNCTION public.expect_ending() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
DECLARE
    root_id text := coalesce(NEW.grandparents[1], NEW.parent_job_id, NEW.job_id);
BEGIN
    WHILE EXISTS (SELECT FROM event_stream) LOOP
        PERFORM FROM outbox
          WHERE job_id = root_id AND md5(url) = md5('') AND metadata = '{}' AND status = 'waiting'
            FOR KEY SHARE;
        EXIT WHEN FOUND;
        INSERT INTO outbox (job_id, url) VALUES (root_id, '') ON CONFLICT DO NOTHING;
        EXIT WHEN FOUND;
    END LOOP;
    RETURN NULL;
END $$;

CREATE FUNCTION public.extra_at(video bigint, at_s double precision, in_collection text, in_tree text) RETURNS jsonb
    LANGUAGE plpgsql STABLE
    AS $$ BEGIN RETURN (
    SELECT coalesce(jsonb_object_agg(key, joined), '{}') FROM (
           SELECT key, string_agg(DISTINCT value COLLATE "C", '; ') AS joined
             FROM list_rows, jsonb_each_text(extra)
            WHERE video_ref = video AND start_s <= at_s AND at_s < end_s
              AND CASE WHEN in_collection IS NOT NULL THEN collection = in_collection
                       ELSE in_tree IS NULL OR job_id = in_tree END
            GROUP BY key) columns);
END $$;

CREATE FUNCTION public.frame_id(key text, place integer) RETURNS text
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT key || '-' || lpad(place::text, greatest(5, length(place::text)), '0')
$$;

CREATE FUNCTION public.key_digest(key text) RETURNS bytea
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT sha256(convert_to(key, 'UTF8'))
$$;

CREATE FUNCTION public.speech_at(video bigint, spoken text, at_s double precision, shot_start_s double precision, shot_end_s double precision) RETURNS text
    LANGUAGE plpgsql STABLE STRICT
    AS $$
DECLARE
    from_s double precision := greatest(shot_start_s, at_s - 7.5);
    to_s   double precision := least(shot_end_s, at_s + 7.5);
BEGIN
    RETURN (SELECT string_agg(text, ' ' ORDER BY start_s, position) FROM cues
             WHERE video_ref = video AND language = spoken
               AND start_s > from_s - 300 AND start_s < to_s
               AND least(end_s, to_s) - greatest(start_s, from_s)
                   >= least(0.3, (end_s - start_s) / 2, (to_s - from_s) / 2));
END $$;


SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE public.crawl_items (
    id bigint NOT NULL,
    job_id text NOT NULL,
    platform text NOT NULL,
    video_id text NOT NULL,
    candidate jsonb NOT NULL,
    state text DEFAULT 'pending'::text NOT NULL,
    skip_reason text,
    video_ref bigint,
    is_new boolean,
    extraction_id bigint,
    error_type text,
    error text,
    started_at timestamp with time zone,
    ended_at timestamp with time zone,
    stills_pruned boolean DEFAULT false NOT NULL,
    CONSTRAINT crawl_items_state_check CHECK ((state = ANY (ARRAY['pending'::text, 'done'::text, 'failed'::text, 'skipped'::text]))),
    CONSTRAINT done_means_held CHECK (((state = 'done'::text) = (video_ref IS NOT NULL)))
);

CREATE FUNCTION public.tallies_of(i public.crawl_items) RETURNS SETOF public.tally
    LANGUAGE sql STABLE
    AS $$
    SELECT i.job_id, i.platform, name, amount::bigint FROM (VALUES
           ('videos_done', (i.state = 'done')::integer),
           ('videos_failed', (i.state = 'failed')::integer),
           ('extractions_done', (i.extraction_id IS NOT NULL)::integer),
           ('extractions_failed', (i.state = 'done' AND i.error_type IS NOT NULL)::integer),
           ('keyframes', (SELECT keyframe_count FROM extractions WHERE id = i.extraction_id))
           ) counts (name, amount)
$$;

CREATE TABLE public.crawl_jobs (
    job_id text NOT NULL,
    serial bigint NOT NULL,
    job_type text NOT NULL,
    requested_type text NOT NULL,
    status text DEFAULT 'pending'::text NOT NULL,
    parent_job_id text,
    child_job_id text,
    label text NOT NULL,
    watch text,
    request jsonb,
    plan jsonb NOT NULL,
    video_ref bigint,
    extraction_id bigint,
    urgent boolean DEFAULT false NOT NULL,
    attempt integer DEFAULT 0 NOT NULL,
    tries integer DEFAULT 0 NOT NULL,
    lease_until timestamp with time zone,
    run_after timestamp with time zone DEFAULT now() NOT NULL,
    waiting_reason text,
    error_type text,
    error text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    started_at timestamp with time zone,
    finished_at timestamp with time zone,
    recipe jsonb DEFAULT '{}'::jsonb NOT NULL,
    grandparents text[],
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    CONSTRAINT children_have_a_video CHECK (((parent_job_id IS NULL) OR (video_ref IS NOT NULL))),
    CONSTRAINT crawl_jobs_job_id_check CHECK (((char_length(job_id) >= 1) AND (char_length(job_id) <= 200))),
    CONSTRAINT crawl_jobs_status_check CHECK ((status = ANY (ARRAY['pending'::text, 'running'::text, 'completed'::text, 'failed'::text, 'cancelled'::text]))),
    CONSTRAINT ended_means_dated CHECK (((status = ANY (ARRAY['pending'::text, 'running'::text])) = (finished_at IS NULL))),
    CONSTRAINT failure_has_a_reason CHECK (((status <> 'failed'::text) OR (error_type IS NOT NULL))),
    CONSTRAINT running_means_leased CHECK (((status = 'running'::text) = (lease_until IS NOT NULL)))
);

CREATE FUNCTION public.tallies_of(j public.crawl_jobs) RETURNS SETOF public.tally
    LANGUAGE sql STABLE
    AS $$
    SELECT '', '', 'pending_' || j.job_type, 1::bigint WHERE j.status = 'pending'
     UNION ALL
    SELECT j.parent_job_id, '', name, amount FROM (VALUES
           ('children_' || j.status, 1),
           ('keyframes', (SELECT keyframe_count FROM extractions WHERE id = j.extraction_id))
           ) counts (name, amount)
     WHERE j.parent_job_id IS NOT NULL
     UNION ALL
    SELECT unnest(j.grandparents), '', 'grandchildren_' || j.status, 1
$$;

CREATE TABLE public.crawl_sources (
    id bigint NOT NULL,
    job_id text NOT NULL,
    platform text,
    kind text NOT NULL,
    target text NOT NULL,
    status text DEFAULT 'open'::text NOT NULL,
    route text,
    exhausted boolean DEFAULT false NOT NULL,
    wanted integer NOT NULL,
    listed integer DEFAULT 0 NOT NULL,
    found integer DEFAULT 0 NOT NULL,
    passed_over jsonb DEFAULT '{}'::jsonb NOT NULL,
    error_type text,
    error text,
    rows jsonb,
    CONSTRAINT crawl_sources_kind_check CHECK ((kind = ANY (ARRAY['query'::text, 'listing'::text, 'video'::text]))),
    CONSTRAINT crawl_sources_status_check CHECK ((status = ANY (ARRAY['open'::text, 'done'::text, 'failed'::text])))
);

CREATE FUNCTION public.tallies_of(s public.crawl_sources) RETURNS SETOF public.tally
    LANGUAGE sql STABLE
    AS $$
    SELECT s.job_id, coalesce(s.platform, ''), name, amount::bigint FROM (VALUES
           ('sources', 1),
           ('sources_failed', (s.error_type IS NOT NULL)::integer),
           ('videos_expected', CASE WHEN s.status <> 'open' THEN s.found
                                    WHEN s.exhausted THEN least(s.wanted, s.listed)
                                    ELSE s.wanted END)
           ) counts (name, amount)
$$;

CREATE FUNCTION public.tally_crawl_items() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
            DECLARE
                changes tally[];
            BEGIN
                IF TG_OP <> 'DELETE' THEN
                    changes := array(SELECT (job_id, platform, name, amount)::tally FROM (
                        SELECT t.* FROM new_rows r, tallies_of(r::crawl_items) t) gained);
                END IF;
                IF TG_OP <> 'INSERT' THEN
                    changes := changes || array(SELECT (job_id, platform, name, -amount)::tally FROM (
                        SELECT t.* FROM old_rows r, tallies_of(r::crawl_items) t) lost);
                END IF;
                PERFORM add_to_tallies(changes);
                RETURN NULL;
            END $$;

CREATE FUNCTION public.tally_crawl_jobs() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
            DECLARE
                changes tally[];
            BEGIN
                IF TG_OP <> 'DELETE' THEN
                    changes := array(SELECT (job_id, platform, name, amount)::tally FROM (
                        SELECT t.* FROM new_rows r, tallies_of(r::crawl_jobs) t) gained);
                END IF;
                IF TG_OP <> 'INSERT' THEN
                    changes := changes || array(SELECT (job_id, platform, name, -amount)::tally FROM (
                        SELECT t.* FROM old_rows r, tallies_of(r::crawl_jobs) t) lost);
                END IF;
                PERFORM add_to_tallies(changes);
                RETURN NULL;
            END $$;

CREATE FUNCTION public.tally_crawl_sources() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
            DECLARE
                changes tally[];
            BEGIN
                IF TG_OP <> 'DELETE' THEN
                    changes := array(SELECT (job_id, platform, name, amount)::tally FROM (
                        SELECT t.* FROM new_rows r, tallies_of(r::crawl_sources) t) gained);
                END IF;
                IF TG_OP <> 'INSERT' THEN
                    changes := changes || array(SELECT (job_id, platform, name, -amount)::tally FROM (
                        SELECT t.* FROM old_rows r, tallies_of(r::crawl_sources) t) lost);
                END IF;
                PERFORM add_to_tallies(changes);
                RETURN NULL;
            END $$;

CREATE FUNCTION public.tally_extractions() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM add_to_tallies(array(
        SELECT (job_id, platform, 'keyframes', NEW.keyframe_count - OLD.keyframe_count)::tally
          FROM (SELECT job_id, platform FROM crawl_items WHERE extraction_id = NEW.id
                 UNION ALL
                SELECT parent_job_id, '' FROM crawl_jobs
                 WHERE extraction_id = NEW.id AND parent_job_id IS NOT NULL) users));
    RETURN NULL;
END $$;

CREATE TABLE public.blocks (
    platform text NOT NULL,
    video_id text,
    creator text,
    address text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    host text,
    CONSTRAINT blocks_something CHECK (((video_id IS NOT NULL) OR (creator IS NOT NULL)))
);

CREATE TABLE public.collection_videos (
    collection text NOT NULL,
    video_ref bigint NOT NULL,
    added_at timestamp with time zone DEFAULT now() NOT NULL,
    keyframes jsonb,
    ranges jsonb[] DEFAULT '{[]}'::jsonb[] NOT NULL,
    renewal jsonb,
    kept bigint[] DEFAULT '{}'::bigint[] NOT NULL
);

CREATE TABLE public.extractions (
    id bigint NOT NULL,
    video_ref bigint NOT NULL,
    recipe text NOT NULL,
    options jsonb NOT NULL,
    extractor_version text NOT NULL,
    folder text NOT NULL,
    key text GENERATED ALWAYS AS ("left"(md5(folder), 16)) STORED NOT NULL,
    duration_s double precision NOT NULL,
    partial boolean NOT NULL,
    keyframe_count integer NOT NULL,
    size_bytes bigint DEFAULT 0 NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    notes text[] DEFAULT '{}'::text[] NOT NULL,
    assessed_with integer
);

CREATE VIEW public.collection_extractions AS
 SELECT DISTINCT ON (c.collection, c.video_ref, (e.options -> 'ranges'::text)) c.collection,
    c.video_ref,
    e.id AS extraction_id
   FROM (public.collection_videos c
     JOIN public.extractions e USING (video_ref))
  WHERE (COALESCE((e.options -> 'ranges'::text), '[]'::jsonb) = ANY (c.ranges))
  ORDER BY c.collection, c.video_ref, (e.options -> 'ranges'::text), ((c.renewal IS NOT NULL) AND (e.id = ANY (c.kept))) DESC, (((e.options - 'ranges'::text) = c.keyframes) IS TRUE) DESC, (e.id = ANY (c.kept)) DESC, e.id DESC;

CREATE TABLE public.confirmed_copies (
    extraction_id bigint NOT NULL,
    "position" integer NOT NULL,
    of_extraction_id bigint NOT NULL,
    of_position integer NOT NULL
);

CREATE SEQUENCE public.copy_groups
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER TABLE public.crawl_items ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.crawl_items_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

ALTER TABLE public.crawl_jobs ALTER COLUMN serial ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.crawl_jobs_serial_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.crawl_matches (
    source_id bigint NOT NULL,
    item_id bigint NOT NULL,
    rank integer NOT NULL
);

CREATE TABLE public.crawl_platforms (
    job_id text NOT NULL,
    platform text NOT NULL,
    status text DEFAULT 'pending'::text NOT NULL,
    waiting_since timestamp with time zone,
    started_at timestamp with time zone,
    ended_at timestamp with time zone,
    CONSTRAINT crawl_platforms_status_check CHECK ((status = ANY (ARRAY['pending'::text, 'running'::text, 'waiting'::text, 'succeeded'::text, 'failed'::text])))
);

ALTER TABLE public.crawl_sources ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.crawl_sources_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.cues (
    video_ref bigint NOT NULL,
    language text NOT NULL,
    start_s double precision NOT NULL,
    "position" integer NOT NULL,
    end_s double precision NOT NULL,
    text text NOT NULL,
    folded text NOT NULL,
    words tsvector NOT NULL
);

CREATE TABLE public.event_stream (
    one boolean DEFAULT true NOT NULL,
    wanted_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT event_stream_one_check CHECK (one)
);

CREATE TABLE public.export_jobs (
    job_id text NOT NULL,
    done integer DEFAULT 0 NOT NULL,
    total integer,
    result jsonb,
    path text,
    size_bytes bigint,
    video_refs bigint[],
    expires_at timestamp with time zone
);

CREATE TABLE public.exported_frames (
    scope text NOT NULL,
    extraction_id bigint NOT NULL,
    "position" integer NOT NULL
);

ALTER TABLE public.extractions ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.extractions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.fingerprints (
    extraction_id bigint NOT NULL,
    "position" integer NOT NULL,
    time_s real NOT NULL,
    hash bigint,
    picture bytea NOT NULL
);

CREATE TABLE public.frame_copies (
    extraction_id bigint NOT NULL,
    "position" integer NOT NULL,
    copy_group bigint NOT NULL
);

CREATE TABLE public.frames (
    extraction_id bigint NOT NULL,
    "position" integer NOT NULL,
    shot integer NOT NULL,
    path text NOT NULL,
    time_s double precision NOT NULL,
    width integer NOT NULL,
    height integer NOT NULL,
    sharpness double precision NOT NULL,
    brightness double precision NOT NULL,
    text_card double precision NOT NULL,
    content_box integer[] NOT NULL,
    phash text NOT NULL,
    rejected boolean DEFAULT false NOT NULL,
    tags text[] DEFAULT '{}'::text[] NOT NULL,
    flaw text,
    look integer,
    standing integer,
    CONSTRAINT frames_flaw_check CHECK ((flaw = ANY (ARRAY['blank'::text, 'title_card'::text, 'blurred'::text])))
);

CREATE TABLE public.holds (
    name text NOT NULL,
    seat integer NOT NULL,
    job_id text NOT NULL,
    attempt integer NOT NULL,
    expires_at timestamp with time zone NOT NULL
);

CREATE TABLE public.host_turns (
    host text NOT NULL,
    free_at timestamp with time zone NOT NULL
);

CREATE TABLE public.job_attempts (
    job_id text NOT NULL,
    attempt integer NOT NULL,
    worker text NOT NULL,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    ended_at timestamp with time zone,
    outcome text,
    error_type text,
    error text
);

CREATE VIEW public.job_extractions AS
 SELECT crawl_items.job_id,
    crawl_items.extraction_id
   FROM public.crawl_items
  WHERE (crawl_items.state = 'done'::text)
UNION ALL
 SELECT crawl_jobs.job_id,
    crawl_jobs.extraction_id
   FROM public.crawl_jobs
UNION ALL
 SELECT crawl_jobs.parent_job_id AS job_id,
    crawl_jobs.extraction_id
   FROM public.crawl_jobs;

CREATE VIEW public.job_videos AS
 SELECT crawl_items.job_id,
    crawl_items.video_ref
   FROM public.crawl_items
  WHERE (crawl_items.state = 'done'::text)
UNION ALL
 SELECT crawl_jobs.job_id,
    crawl_jobs.video_ref
   FROM public.crawl_jobs;

CREATE TABLE public.list_rows (
    video_ref bigint NOT NULL,
    job_id text,
    collection text,
    start_s double precision NOT NULL,
    end_s double precision NOT NULL,
    extra jsonb NOT NULL
);

CREATE TABLE public.matches (
    id bigint NOT NULL,
    job_id text NOT NULL,
    wanted jsonb NOT NULL,
    extraction_id bigint NOT NULL,
    "position" integer NOT NULL,
    score double precision NOT NULL,
    box integer[],
    announced_to text[] DEFAULT '{}'::text[] NOT NULL
);

ALTER TABLE public.matches ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.matches_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.mounts (
    folder text NOT NULL
);

CREATE TABLE public.outbox (
    id bigint NOT NULL,
    job_id text,
    url text NOT NULL,
    message_id text DEFAULT ('msg_'::text || replace((gen_random_uuid())::text, '-'::text, ''::text)) NOT NULL,
    status text DEFAULT 'waiting'::text NOT NULL,
    body text,
    tries integer DEFAULT 0 NOT NULL,
    next_try_at timestamp with time zone,
    error text,
    type text DEFAULT 'job.finished'::text NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    video_ref bigint,
    stream text,
    entry_id bigint[],
    sent_at timestamp with time zone,
    CONSTRAINT due_means_written CHECK (((status <> 'sending'::text) OR (body IS NOT NULL))),
    CONSTRAINT sending_means_scheduled CHECK (((status = 'sending'::text) = (next_try_at IS NOT NULL))),
    CONSTRAINT webhooks_status_check CHECK ((status = ANY (ARRAY['waiting'::text, 'sending'::text, 'delivered'::text, 'failed'::text])))
);

CREATE TABLE public.past_sightings (
    video_ref bigint NOT NULL,
    job_id text NOT NULL,
    query text,
    found_in text,
    seen_at timestamp with time zone,
    named boolean NOT NULL
);

CREATE TABLE public.pauses (
    platform text NOT NULL,
    host text NOT NULL,
    until timestamp with time zone NOT NULL,
    strikes integer NOT NULL,
    reason text NOT NULL
);

CREATE TABLE public.pending_files (
    store text NOT NULL,
    path text NOT NULL,
    job_id text NOT NULL,
    spared_until timestamp with time zone,
    CONSTRAINT arrivals_shelf_check CHECK ((store = ANY (ARRAY['videos'::text, 'frames'::text])))
);

CREATE TABLE public.phrase_matches (
    phrase_id bigint NOT NULL,
    extraction_id bigint NOT NULL,
    "position" integer NOT NULL
);

CREATE TABLE public.phrases (
    id bigint NOT NULL,
    phrase text NOT NULL,
    batches bytea DEFAULT '\x'::bytea NOT NULL,
    used_at timestamp with time zone DEFAULT now() NOT NULL
);

ALTER TABLE public.phrases ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.phrases_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.pictures (
    picture_id text NOT NULL,
    content bytea NOT NULL,
    is_used boolean DEFAULT false NOT NULL,
    stored_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE public.recent_downloads (
    platform text NOT NULL,
    started_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE public.reconciler (
    swept_at timestamp with time zone NOT NULL,
    server_started_at timestamp with time zone DEFAULT pg_postmaster_start_time() NOT NULL,
    grace_until timestamp with time zone
);

CREATE TABLE public.robots_files (
    origin text NOT NULL,
    rules text,
    delay_s double precision,
    expires_at timestamp with time zone NOT NULL
);

CREATE TABLE public.schema_migrations (
    name text NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE public.shots (
    extraction_id bigint NOT NULL,
    shot integer NOT NULL,
    start_s double precision NOT NULL,
    end_s double precision NOT NULL
);

CREATE VIEW public.sightings AS
 SELECT i.video_ref,
    i.job_id,
    s.target AS query,
    NULL::text AS found_in,
    i.ended_at AS seen_at,
    false AS job_pruned
   FROM ((public.crawl_items i
     JOIN public.crawl_matches m ON ((m.item_id = i.id)))
     JOIN public.crawl_sources s ON ((s.id = m.source_id)))
  WHERE ((i.video_ref IS NOT NULL) AND (s.kind = 'query'::text))
UNION ALL
 SELECT i.video_ref,
    i.job_id,
    NULL::text AS query,
    s.target AS found_in,
    i.ended_at AS seen_at,
    false AS job_pruned
   FROM ((public.crawl_items i
     JOIN public.crawl_matches m ON ((m.item_id = i.id)))
     JOIN public.crawl_sources s ON ((s.id = m.source_id)))
  WHERE ((i.video_ref IS NOT NULL) AND (s.kind <> 'query'::text))
UNION ALL
 SELECT crawl_jobs.video_ref,
    crawl_jobs.job_id,
    NULL::text AS query,
    NULL::text AS found_in,
    crawl_jobs.created_at AS seen_at,
    false AS job_pruned
   FROM public.crawl_jobs
  WHERE ((crawl_jobs.video_ref IS NOT NULL) AND (crawl_jobs.parent_job_id IS NULL) AND (crawl_jobs.job_type = 'extract'::text))
UNION ALL
 SELECT past_sightings.video_ref,
    past_sightings.job_id,
    past_sightings.query,
    past_sightings.found_in,
    past_sightings.seen_at,
    true AS job_pruned
   FROM public.past_sightings;

CREATE TABLE public.split_draws (
    video_ref bigint NOT NULL,
    draw double precision NOT NULL,
    drawn_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT split_draws_draw_check CHECK (((draw >= (0)::double precision) AND (draw < (1)::double precision)))
);

CREATE TABLE public.stage_totals (
    id bigint NOT NULL,
    stage text NOT NULL,
    platform text NOT NULL,
    up_to_ms double precision NOT NULL,
    times bigint NOT NULL,
    elapsed_ms bigint NOT NULL
)
WITH (fillfactor='50');

ALTER TABLE public.stage_totals ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.stage_totals_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.still_vectors (
    id bigint NOT NULL,
    extraction_id bigint NOT NULL,
    model text NOT NULL,
    positions integer[] NOT NULL,
    first integer NOT NULL,
    stills integer NOT NULL,
    vectors bytea NOT NULL
);
ALTER TABLE ONLY public.still_vectors ALTER COLUMN vectors SET STORAGE EXTERNAL;

ALTER TABLE public.still_vectors ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.still_vectors_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.tallies (
    id bigint NOT NULL,
    job_id text NOT NULL,
    platform text NOT NULL,
    name text NOT NULL,
    amount bigint NOT NULL
)
WITH (fillfactor='70');

ALTER TABLE public.tallies ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.tallies_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.unmarked_extractions (
    extraction_id bigint NOT NULL,
    prints bytea NOT NULL
);
ALTER TABLE ONLY public.unmarked_extractions ALTER COLUMN prints SET STORAGE EXTERNAL;

CREATE TABLE public.verdicts (
    video_ref bigint NOT NULL,
    time_s double precision NOT NULL,
    rejected boolean NOT NULL,
    tags text[] NOT NULL
);

CREATE TABLE public.video_copies (
    video_ref bigint NOT NULL,
    copy_group bigint NOT NULL
);

CREATE TABLE public.video_keys (
    digest bytea NOT NULL,
    platform text NOT NULL,
    kind text NOT NULL,
    video_id text NOT NULL,
    CONSTRAINT video_keys_kind_check CHECK ((kind = ANY (ARRAY['address'::text, 'entry'::text, 'content'::text])))
);

CREATE TABLE public.video_texts (
    video_ref bigint NOT NULL,
    title text,
    description text,
    words tsvector
);

CREATE TABLE public.videos (
    id bigint NOT NULL,
    platform text NOT NULL,
    video_id text NOT NULL,
    title text,
    url text,
    creator text,
    license text DEFAULT 'unknown'::text NOT NULL,
    license_text text,
    view_count bigint,
    duration_s double precision,
    published_at timestamp with time zone,
    retrieved_at timestamp with time zone DEFAULT now() NOT NULL,
    path text,
    user_path text,
    origin jsonb,
    size_bytes bigint,
    address text,
    host text,
    content_hash text,
    width integer,
    height integer,
    enlarged_to integer,
    partial boolean DEFAULT false NOT NULL,
    notes text[] DEFAULT '{}'::text[] NOT NULL,
    uploaded boolean DEFAULT false NOT NULL,
    ai_opt_out boolean DEFAULT false NOT NULL,
    description text,
    keywords text[] DEFAULT '{}'::text[] NOT NULL,
    file_duration_s double precision,
    has_sound boolean,
    subtitles text[] DEFAULT '{}'::text[] NOT NULL,
    original_subtitles text
);

ALTER TABLE public.videos ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.videos_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.watches (
    name text NOT NULL,
    request jsonb NOT NULL,
    every_s integer NOT NULL,
    paused boolean DEFAULT false NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT watches_every_s_check CHECK ((every_s > 0))
);

CREATE TABLE public.web_sessions (
    digest text NOT NULL,
    expires_at timestamp with time zone NOT NULL
);

ALTER TABLE public.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.webhooks_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.workers (
    worker_id text NOT NULL,
    job_type text NOT NULL,
    host text NOT NULL,
    pid integer NOT NULL,
    settings jsonb NOT NULL,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    seen_at timestamp with time zone DEFAULT now() NOT NULL
);

INSERT INTO public.blocks (platform, video_id, creator, address, created_at, host) VALUES ('web', 'f4fecf71464252ddcc55', NULL, 'https://videos.example.org/unwanted.mp4', '2026-12-29 17:46:12.966684+00', NULL);
INSERT INTO public.blocks (platform, video_id, creator, address, created_at, host) VALUES ('peertube', NULL, 'nobody', NULL, '2026-12-29 17:46:13.006348+00', NULL);

INSERT INTO public.collection_videos (collection, video_ref, added_at, keyframes, ranges, renewal, kept) VALUES ('coffee', 1, '2026-12-29 17:45:59.004831+00', '{}', '{[]}', NULL, '{}');
INSERT INTO public.collection_videos (collection, video_ref, added_at, keyframes, ranges, renewal, kept) VALUES ('coffee', 2, '2026-12-29 17:45:58.999459+00', '{}', '{[]}', NULL, '{}');
INSERT INTO public.collection_videos (collection, video_ref, added_at, keyframes, ranges, renewal, kept) VALUES ('talks', 7, '2026-12-29 17:46:08.645851+00', '{}', '{"[[0.7, 1.2]]"}', '{"quality": 70}', '{7}');
INSERT INTO public.collection_videos (collection, video_ref, added_at, keyframes, ranges, renewal, kept) VALUES ('talks', 6, '2026-12-29 17:46:07.899871+00', '{}', '{[]}', '{"quality": 70}', '{8}');
INSERT INTO public.collection_videos (collection, video_ref, added_at, keyframes, ranges, renewal, kept) VALUES ('weekly', 1, '2026-12-29 17:46:13.226971+00', '{}', '{[]}', NULL, '{}');
INSERT INTO public.collection_videos (collection, video_ref, added_at, keyframes, ranges, renewal, kept) VALUES ('weekly', 2, '2026-12-29 17:46:13.229323+00', '{}', '{[]}', NULL, '{}');

INSERT INTO public.confirmed_copies (extraction_id, "position", of_extraction_id, of_position) VALUES (2, 0, 1, 0);
INSERT INTO public.confirmed_copies (extraction_id, "position", of_extraction_id, of_position) VALUES (2, 1, 1, 1);
INSERT INTO public.confirmed_copies (extraction_id, "position", of_extraction_id, of_position) VALUES (2, 2, 1, 2);

INSERT INTO public.crawl_items (id, job_id, platform, video_id, candidate, state, skip_reason, video_ref, is_new, extraction_id, error_type, error, started_at, ended_at, stills_pruned) OVERRIDING SYSTEM VALUE VALUES (4, 'whole', 'web', '0a05d69eeb69416a6e64', '{"url": "https://videos.example.org/whole.mp4", "guid": null, "live": false, "spdx": null, "entry": null, "named": false, "title": "whole", "direct": true, "offers": [], "creator": null, "followed": false, "keywords": null, "video_id": "0a05d69eeb69416a6e64", "listed_on": null, "media_url": null, "ai_opt_out": false, "duration_s": null, "entry_keys": [], "view_count": null, "description": null, "license_text": null, "published_at": null, "date_is_rough": false}', 'done', NULL, 3, true, 3, NULL, NULL, '2026-12-29 17:46:04.299599+00', '2026-12-29 17:46:04.496424+00', false);
INSERT INTO public.crawl_items (id, job_id, platform, video_id, candidate, state, skip_reason, video_ref, is_new, extraction_id, error_type, error, started_at, ended_at, stills_pruned) OVERRIDING SYSTEM VALUE VALUES (3, 'split', 'feed', '0a485258ef1298aa28f8', '{"url": "https://videos.example.org/gone.mp4", "guid": null, "live": false, "spdx": null, "entry": null, "named": false, "title": "gone.mp4", "direct": true, "offers": [], "creator": "Test feed", "followed": false, "keywords": null, "video_id": "0a485258ef1298aa28f8", "listed_on": "videos.example.org", "media_url": "https://videos.example.org/gone.mp4", "ai_opt_out": false, "duration_s": null, "entry_keys": ["1edc037eb16209b4d7ac"], "view_count": null, "description": null, "license_text": "https://creativecommons.org/licenses/by/4.0/", "published_at": "2026-12-29T17:45:51Z", "date_is_rough": false}', 'failed', NULL, NULL, NULL, NULL, 'unavailable', 'unable to download video data: HTTP Error 404: Not Found. Check the address.', '2026-12-29 17:45:58.709745+00', '2026-12-29 17:45:58.890584+00', false);
INSERT INTO public.crawl_items (id, job_id, platform, video_id, candidate, state, skip_reason, video_ref, is_new, extraction_id, error_type, error, started_at, ended_at, stills_pruned) OVERRIDING SYSTEM VALUE VALUES (1, 'split', 'feed', '568ed26a132dc9d34244', '{"url": "https://videos.example.org/first.mp4", "guid": null, "live": false, "spdx": null, "entry": null, "named": false, "title": "Café ''première''", "direct": true, "offers": [], "creator": "Test feed", "followed": false, "keywords": null, "video_id": "568ed26a132dc9d34244", "listed_on": "videos.example.org", "media_url": "https://videos.example.org/first.mp4", "ai_opt_out": false, "duration_s": null, "entry_keys": ["2883effa6ed83e6424de"], "view_count": null, "description": null, "license_text": "https://creativecommons.org/licenses/by/4.0/", "published_at": "2026-12-29T17:45:51Z", "date_is_rough": false}', 'done', NULL, 1, true, NULL, NULL, NULL, '2026-12-29 17:45:58.750614+00', '2026-12-29 17:45:59.004831+00', false);
INSERT INTO public.crawl_items (id, job_id, platform, video_id, candidate, state, skip_reason, video_ref, is_new, extraction_id, error_type, error, started_at, ended_at, stills_pruned) OVERRIDING SYSTEM VALUE VALUES (2, 'split', 'feed', '8870e50909c1e89822e4', '{"url": "https://videos.example.org/copy.mp4", "guid": null, "live": false, "spdx": null, "entry": null, "named": false, "title": "copy.mp4", "direct": true, "offers": [], "creator": "Test feed", "followed": false, "keywords": null, "video_id": "8870e50909c1e89822e4", "listed_on": "videos.example.org", "media_url": "https://videos.example.org/copy.mp4", "ai_opt_out": false, "duration_s": null, "entry_keys": ["9b45e0adc2a40b490de1"], "view_count": null, "description": null, "license_text": "https://creativecommons.org/licenses/by/4.0/", "published_at": "2026-12-29T17:45:51Z", "date_is_rough": false}', 'done', NULL, 2, true, NULL, NULL, NULL, '2026-12-29 17:45:58.758492+00', '2026-12-29 17:45:58.999459+00', false);
INSERT INTO public.crawl_items (id, job_id, platform, video_id, candidate, state, skip_reason, video_ref, is_new, extraction_id, error_type, error, started_at, ended_at, stills_pruned) OVERRIDING SYSTEM VALUE VALUES (11, 'forgotten', 'web', 'f4fecf71464252ddcc55', '{"url": "https://videos.example.org/unwanted.mp4", "video_id": "f4fecf71464252ddcc55"}', 'skipped', 'forgotten', NULL, NULL, NULL, NULL, NULL, '2026-12-29 17:46:12.591705+00', '2026-12-29 17:46:12.735776+00', false);
INSERT INTO public.crawl_items (id, job_id, platform, video_id, candidate, state, skip_reason, video_ref, is_new, extraction_id, error_type, error, started_at, ended_at, stills_pruned) OVERRIDING SYSTEM VALUE VALUES (5, 'failed', 'web', '017086d5443f2dbd8079', '{"url": "https://videos.example.org/missing.mp4", "guid": null, "live": false, "spdx": null, "entry": null, "named": false, "title": "missing", "direct": true, "offers": [], "creator": null, "followed": false, "keywords": null, "video_id": "017086d5443f2dbd8079", "listed_on": null, "media_url": null, "ai_opt_out": false, "duration_s": null, "entry_keys": [], "view_count": null, "description": null, "license_text": null, "published_at": null, "date_is_rough": false}', 'failed', NULL, NULL, NULL, NULL, 'unavailable', 'unable to download video data: HTTP Error 404: Not Found. Check the address.', '2026-12-29 17:46:05.981842+00', '2026-12-29 17:46:06.096338+00', false);
INSERT INTO public.crawl_items (id, job_id, platform, video_id, candidate, state, skip_reason, video_ref, is_new, extraction_id, error_type, error, started_at, ended_at, stills_pruned) OVERRIDING SYSTEM VALUE VALUES (7, 'spoken', 'feed', 'b36c83f44014e65a7b5d', '{"url": "https://videos.example.org/talk.mp4", "guid": null, "live": false, "spdx": null, "entry": null, "named": false, "title": "talk.mp4", "direct": true, "offers": [{"url": "https://videos.example.org/talk.vtt", "file": null, "text": null, "spoken": false, "stream": null, "headers": {}, "language": "en", "automatic": false, "impersonate": false}], "creator": "Test feed", "followed": false, "keywords": null, "video_id": "b36c83f44014e65a7b5d", "listed_on": "videos.example.org", "media_url": "https://videos.example.org/talk.mp4", "ai_opt_out": false, "duration_s": null, "entry_keys": ["6557852c600a68380049"], "view_count": null, "description": null, "license_text": "https://creativecommons.org/licenses/by/4.0/", "published_at": "2026-12-29T17:45:51Z", "date_is_rough": false}', 'done', NULL, 6, true, NULL, NULL, NULL, '2026-12-29 17:46:07.60342+00', '2026-12-29 17:46:07.899871+00', false);
INSERT INTO public.crawl_items (id, job_id, platform, video_id, candidate, state, skip_reason, video_ref, is_new, extraction_id, error_type, error, started_at, ended_at, stills_pruned) OVERRIDING SYSTEM VALUE VALUES (6, 'crawl-only', 'peertube', '00000000-0000-0000-0000-000000000001', '{"url": "https://videos.example.org/videos/watch/00000000-0000-0000-0000-000000000001", "guid": null, "live": false, "spdx": "CC-BY-4.0", "entry": null, "named": false, "title": "espresso", "direct": false, "offers": [], "creator": null, "followed": false, "keywords": null, "video_id": "00000000-0000-0000-0000-000000000001", "listed_on": null, "media_url": null, "ai_opt_out": false, "duration_s": 2.0, "entry_keys": [], "view_count": null, "description": null, "license_text": null, "published_at": null, "date_is_rough": false}', 'done', NULL, 4, true, NULL, NULL, NULL, '2026-12-29 17:46:06.679891+00', '2026-12-29 17:46:06.812665+00', false);
INSERT INTO public.crawl_items (id, job_id, platform, video_id, candidate, state, skip_reason, video_ref, is_new, extraction_id, error_type, error, started_at, ended_at, stills_pruned) OVERRIDING SYSTEM VALUE VALUES (8, 'listed', 'web', 'cf52141d8a7bc0c5aa29', '{"url": "https://videos.example.org/row.mp4", "guid": null, "live": false, "spdx": null, "entry": null, "named": false, "title": "row", "direct": true, "offers": [], "creator": null, "followed": false, "keywords": null, "video_id": "cf52141d8a7bc0c5aa29", "listed_on": null, "media_url": null, "ai_opt_out": false, "duration_s": null, "entry_keys": [], "view_count": null, "description": null, "license_text": null, "published_at": null, "date_is_rough": false}', 'done', NULL, 7, true, NULL, NULL, NULL, '2026-12-29 17:46:08.474005+00', '2026-12-29 17:46:08.645851+00', false);
INSERT INTO public.crawl_items (id, job_id, platform, video_id, candidate, state, skip_reason, video_ref, is_new, extraction_id, error_type, error, started_at, ended_at, stills_pruned) OVERRIDING SYSTEM VALUE VALUES (9, 'renewed', 'feed', 'b36c83f44014e65a7b5d', '{"url": "https://videos.example.org/talk.mp4", "video_id": "b36c83f44014e65a7b5d"}', 'done', NULL, 6, false, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO public.crawl_items (id, job_id, platform, video_id, candidate, state, skip_reason, video_ref, is_new, extraction_id, error_type, error, started_at, ended_at, stills_pruned) OVERRIDING SYSTEM VALUE VALUES (10, 'renewed', 'web', 'cf52141d8a7bc0c5aa29', '{"url": "https://videos.example.org/row.mp4", "video_id": "cf52141d8a7bc0c5aa29"}', 'done', NULL, 7, false, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO public.crawl_items (id, job_id, platform, video_id, candidate, state, skip_reason, video_ref, is_new, extraction_id, error_type, error, started_at, ended_at, stills_pruned) OVERRIDING SYSTEM VALUE VALUES (13, 'crawl-1d6243cf74f9', 'feed', '8870e50909c1e89822e4', '{"url": "https://videos.example.org/copy.mp4", "guid": null, "live": false, "spdx": null, "entry": null, "named": false, "title": "copy.mp4", "direct": true, "offers": [], "creator": "Test feed", "followed": false, "keywords": null, "video_id": "8870e50909c1e89822e4", "listed_on": "videos.example.org", "media_url": "https://videos.example.org/copy.mp4", "ai_opt_out": false, "duration_s": null, "entry_keys": ["9b45e0adc2a40b490de1"], "view_count": null, "description": null, "license_text": "https://creativecommons.org/licenses/by/4.0/", "published_at": "2026-12-29T17:45:51Z", "date_is_rough": false}', 'done', NULL, 2, false, NULL, NULL, NULL, NULL, '2026-12-29 17:46:13.229323+00', false);
INSERT INTO public.crawl_items (id, job_id, platform, video_id, candidate, state, skip_reason, video_ref, is_new, extraction_id, error_type, error, started_at, ended_at, stills_pruned) OVERRIDING SYSTEM VALUE VALUES (14, 'crawl-1d6243cf74f9', 'feed', '0a485258ef1298aa28f8', '{"url": "https://videos.example.org/gone.mp4", "guid": null, "live": false, "spdx": null, "entry": null, "named": false, "title": "gone.mp4", "direct": true, "offers": [], "creator": "Test feed", "followed": false, "keywords": null, "video_id": "0a485258ef1298aa28f8", "listed_on": "videos.example.org", "media_url": "https://videos.example.org/gone.mp4", "ai_opt_out": false, "duration_s": null, "entry_keys": ["1edc037eb16209b4d7ac"], "view_count": null, "description": null, "license_text": "https://creativecommons.org/licenses/by/4.0/", "published_at": "2026-12-29T17:45:51Z", "date_is_rough": false}', 'failed', NULL, NULL, NULL, NULL, 'unavailable', 'unable to download video data: HTTP Error 404: Not Found. Check the address.', '2026-12-29 17:46:13.275631+00', '2026-12-29 17:46:13.403559+00', false);
INSERT INTO public.crawl_items (id, job_id, platform, video_id, candidate, state, skip_reason, video_ref, is_new, extraction_id, error_type, error, started_at, ended_at, stills_pruned) OVERRIDING SYSTEM VALUE VALUES (12, 'crawl-1d6243cf74f9', 'feed', '568ed26a132dc9d34244', '{"url": "https://videos.example.org/first.mp4", "guid": null, "live": false, "spdx": null, "entry": null, "named": false, "title": "Café ''première''", "direct": true, "offers": [], "creator": "Test feed", "followed": false, "keywords": null, "video_id": "568ed26a132dc9d34244", "listed_on": "videos.example.org", "media_url": "https://videos.example.org/first.mp4", "ai_opt_out": false, "duration_s": null, "entry_keys": ["2883effa6ed83e6424de"], "view_count": null, "description": null, "license_text": "https://creativecommons.org/licenses/by/4.0/", "published_at": "2026-12-29T17:45:51Z", "date_is_rough": false}', 'done', NULL, 1, false, NULL, NULL, NULL, NULL, '2026-12-29 17:46:13.226971+00', false);

INSERT INTO public.crawl_jobs (job_id, serial, job_type, requested_type, status, parent_job_id, child_job_id, label, watch, request, plan, video_ref, extraction_id, urgent, attempt, tries, lease_until, run_after, waiting_reason, error_type, error, created_at, started_at, finished_at, recipe, grandparents, metadata) OVERRIDING SYSTEM VALUE VALUES ('extract-09200362dc0a', 2, 'extract', 'extract', 'completed', 'split', NULL, 'Café ''première''', NULL, NULL, '{"file": null, "index": false, "match": null, "renews": null, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "subtitles": [], "collection": null, "extraction_id": null}', 1, 1, false, 0, 1, NULL, '2026-12-29 17:45:59.004831+00', NULL, NULL, NULL, '2026-12-29 17:45:59.004831+00', '2026-12-29 17:45:59.059692+00', '2026-12-29 17:45:59.837676+00', '{}', NULL, '{}');
INSERT INTO public.crawl_jobs (job_id, serial, job_type, requested_type, status, parent_job_id, child_job_id, label, watch, request, plan, video_ref, extraction_id, urgent, attempt, tries, lease_until, run_after, waiting_reason, error_type, error, created_at, started_at, finished_at, recipe, grandparents, metadata) OVERRIDING SYSTEM VALUE VALUES ('failed', 5, 'crawl', 'full', 'failed', NULL, NULL, 'https://videos.example.org/missing.mp4', NULL, '{"urls": ["https://videos.example.org/missing.mp4"], "audio": false, "index": null, "match": null, "order": "relevance", "split": true, "job_id": "failed", "source": null, "exclude": {"words": [], "creators": []}, "queries": [], "webhook": null, "job_type": "full", "licenses": [], "metadata": {}, "new_only": false, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "platforms": [], "subtitles": [], "collection": null, "num_videos": null, "resolution": 720, "query_extra": {}, "recency_days": null, "max_duration_s": null, "min_duration_s": null, "platform_queries": {}}', '{"urls": ["https://videos.example.org/missing.mp4"], "index": false, "match": null, "watch": null, "queries": {}, "criteria": {"cap": 10, "audio": false, "order": "relevance", "exclude": {"words": [], "creators": []}, "licenses": [], "new_only": false, "subtitles": [], "resolution": 720, "max_duration_s": null, "min_duration_s": null, "published_after": null}, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "collection": null, "query_extra": {}}', NULL, NULL, true, 0, 1, NULL, '2026-12-29 17:46:05.861778+00', NULL, 'all_platforms_failed', 'Every platform failed: web.', '2026-12-29 17:46:05.861778+00', '2026-12-29 17:46:05.909546+00', '2026-12-29 17:46:06.111108+00', '{}', NULL, '{}');
INSERT INTO public.crawl_jobs (job_id, serial, job_type, requested_type, status, parent_job_id, child_job_id, label, watch, request, plan, video_ref, extraction_id, urgent, attempt, tries, lease_until, run_after, waiting_reason, error_type, error, created_at, started_at, finished_at, recipe, grandparents, metadata) OVERRIDING SYSTEM VALUE VALUES ('own-file', 7, 'extract', 'extract', 'completed', NULL, NULL, 'holiday.mp4', NULL, '{"urls": [], "audio": false, "index": null, "match": null, "order": "relevance", "split": true, "job_id": "own-file", "source": {"path": "/saved-folder/own/holiday.mp4", "job_id": null, "platform": null, "video_id": null, "upload_id": null, "collection": null}, "exclude": {"words": [], "creators": []}, "queries": [], "webhook": null, "job_type": "extract", "licenses": [], "metadata": {}, "new_only": false, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "platforms": [], "subtitles": [], "collection": null, "num_videos": null, "resolution": 720, "query_extra": {}, "recency_days": null, "max_duration_s": null, "min_duration_s": null, "platform_queries": {}}', '{"file": {"path": "/saved-folder/own/holiday.mp4", "size": 6900, "changed_ns": 1798566366973360846, "modified_ns": 1798566366973360846}, "index": false, "match": null, "renews": null, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "subtitles": [], "collection": null, "extraction_id": null}', 5, 4, true, 0, 1, NULL, '2026-12-29 17:46:06.986476+00', NULL, NULL, NULL, '2026-12-29 17:46:06.986476+00', '2026-12-29 17:46:07.007262+00', '2026-12-29 17:46:07.168336+00', '{}', NULL, '{}');
INSERT INTO public.crawl_jobs (job_id, serial, job_type, requested_type, status, parent_job_id, child_job_id, label, watch, request, plan, video_ref, extraction_id, urgent, attempt, tries, lease_until, run_after, waiting_reason, error_type, error, created_at, started_at, finished_at, recipe, grandparents, metadata) OVERRIDING SYSTEM VALUE VALUES ('listed', 10, 'crawl', 'full', 'completed', NULL, 'extract-554875b22717', 'https://videos.example.org/row.mp4', NULL, '{"urls": [{"url": "https://videos.example.org/row.mp4", "end_s": 1.2, "extra": {"label": "x"}, "start_s": 0.7}], "audio": false, "index": null, "match": null, "order": "relevance", "split": true, "job_id": "listed", "source": null, "exclude": {"words": [], "creators": []}, "queries": [], "webhook": null, "job_type": "full", "licenses": [], "metadata": {"order": 7}, "new_only": false, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "platforms": [], "subtitles": ["en"], "collection": "talks", "num_videos": null, "resolution": 720, "query_extra": {}, "recency_days": null, "max_duration_s": null, "min_duration_s": null, "platform_queries": {}}', '{"urls": [{"rows": [{"end_s": 1.2, "extra": {"label": "x"}, "start_s": 0.7}], "text": "https://videos.example.org/row.mp4", "platform": null}], "index": false, "match": null, "watch": null, "queries": {}, "criteria": {"cap": 10, "audio": false, "order": "relevance", "exclude": {"words": [], "creators": []}, "licenses": [], "new_only": false, "subtitles": ["en"], "resolution": 720, "max_duration_s": null, "min_duration_s": null, "published_after": null}, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "collection": "talks", "query_extra": {}}', NULL, NULL, true, 0, 1, NULL, '2026-12-29 17:46:08.378108+00', NULL, NULL, NULL, '2026-12-29 17:46:08.378108+00', '2026-12-29 17:46:08.400312+00', '2026-12-29 17:46:08.69353+00', '{}', NULL, '{"order": 7}');
INSERT INTO public.crawl_jobs (job_id, serial, job_type, requested_type, status, parent_job_id, child_job_id, label, watch, request, plan, video_ref, extraction_id, urgent, attempt, tries, lease_until, run_after, waiting_reason, error_type, error, created_at, started_at, finished_at, recipe, grandparents, metadata) OVERRIDING SYSTEM VALUE VALUES ('extract-d3a39be94c91', 13, 'extract', 'extract', 'completed', 'renewed', 'index-00f435543600', 'talk.mp4', NULL, NULL, '{"file": null, "index": true, "match": {"text": null, "picture_id": "ffb4794c3a1898e67b40779647ca2496"}, "renews": "talks", "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 70, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "subtitles": [], "collection": "talks", "extraction_id": null}', 6, 8, false, 0, 1, NULL, '2026-12-29 17:46:09.119886+00', NULL, NULL, NULL, '2026-12-29 17:46:09.119886+00', '2026-12-29 17:46:09.296659+00', '2026-12-29 17:46:09.664184+00', '{"quality": 70}', NULL, '{}');
INSERT INTO public.crawl_jobs (job_id, serial, job_type, requested_type, status, parent_job_id, child_job_id, label, watch, request, plan, video_ref, extraction_id, urgent, attempt, tries, lease_until, run_after, waiting_reason, error_type, error, created_at, started_at, finished_at, recipe, grandparents, metadata) OVERRIDING SYSTEM VALUE VALUES ('split', 1, 'crawl', 'full', 'completed', NULL, 'extract-09200362dc0a', 'https://videos.example.org/feed.rss', NULL, '{"urls": ["https://videos.example.org/feed.rss"], "audio": false, "index": null, "match": null, "order": "relevance", "split": true, "job_id": "split", "source": null, "exclude": {"words": [], "creators": []}, "queries": [], "webhook": "https://videos.example.org/hook", "job_type": "full", "licenses": [], "metadata": {}, "new_only": false, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "platforms": [], "subtitles": [], "collection": "coffee", "num_videos": null, "resolution": 720, "query_extra": {}, "recency_days": null, "max_duration_s": null, "min_duration_s": null, "platform_queries": {}}', '{"urls": ["https://videos.example.org/feed.rss"], "index": false, "match": null, "watch": null, "queries": {}, "criteria": {"cap": 10, "audio": false, "order": "relevance", "exclude": {"words": [], "creators": []}, "licenses": [], "new_only": false, "subtitles": [], "resolution": 720, "max_duration_s": null, "min_duration_s": null, "published_after": null}, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "collection": "coffee", "query_extra": {}}', NULL, NULL, true, 0, 1, NULL, '2026-12-29 17:45:52.004287+00', NULL, NULL, NULL, '2026-12-29 17:45:52.004287+00', '2026-12-29 17:45:56.431148+00', '2026-12-29 17:45:59.141262+00', '{}', NULL, '{}');
INSERT INTO public.crawl_jobs (job_id, serial, job_type, requested_type, status, parent_job_id, child_job_id, label, watch, request, plan, video_ref, extraction_id, urgent, attempt, tries, lease_until, run_after, waiting_reason, error_type, error, created_at, started_at, finished_at, recipe, grandparents, metadata) OVERRIDING SYSTEM VALUE VALUES ('extract-0f52325aa8d0', 3, 'extract', 'extract', 'completed', 'split', NULL, 'copy.mp4', NULL, NULL, '{"file": null, "index": false, "match": null, "renews": null, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "subtitles": [], "collection": null, "extraction_id": null}', 2, 2, false, 0, 1, NULL, '2026-12-29 17:45:58.999459+00', NULL, NULL, NULL, '2026-12-29 17:45:58.999459+00', '2026-12-29 17:45:59.890223+00', '2026-12-29 17:46:00.205579+00', '{}', NULL, '{}');
INSERT INTO public.crawl_jobs (job_id, serial, job_type, requested_type, status, parent_job_id, child_job_id, label, watch, request, plan, video_ref, extraction_id, urgent, attempt, tries, lease_until, run_after, waiting_reason, error_type, error, created_at, started_at, finished_at, recipe, grandparents, metadata) OVERRIDING SYSTEM VALUE VALUES ('crawl-only', 6, 'crawl', 'crawl', 'completed', NULL, NULL, 'espresso', NULL, '{"urls": [], "audio": false, "index": null, "match": null, "order": "relevance", "split": true, "job_id": "crawl-only", "source": null, "exclude": {"words": [], "creators": []}, "queries": ["espresso"], "webhook": null, "job_type": "crawl", "licenses": [], "metadata": {}, "new_only": false, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "platforms": ["peertube"], "subtitles": [], "collection": null, "num_videos": null, "resolution": 720, "query_extra": {}, "recency_days": null, "max_duration_s": null, "min_duration_s": null, "platform_queries": {}}', '{"urls": [], "index": false, "match": null, "watch": null, "queries": {"peertube": ["espresso"]}, "criteria": {"cap": 10, "audio": false, "order": "relevance", "exclude": {"words": [], "creators": []}, "licenses": [], "new_only": false, "subtitles": [], "resolution": 720, "max_duration_s": null, "min_duration_s": null, "published_after": null}, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "collection": null, "query_extra": {}}', NULL, NULL, true, 0, 1, NULL, '2026-12-29 17:46:06.32105+00', NULL, NULL, NULL, '2026-12-29 17:46:06.32105+00', '2026-12-29 17:46:06.371617+00', '2026-12-29 17:46:06.841615+00', '{}', NULL, '{}');
INSERT INTO public.crawl_jobs (job_id, serial, job_type, requested_type, status, parent_job_id, child_job_id, label, watch, request, plan, video_ref, extraction_id, urgent, attempt, tries, lease_until, run_after, waiting_reason, error_type, error, created_at, started_at, finished_at, recipe, grandparents, metadata) OVERRIDING SYSTEM VALUE VALUES ('extract-554875b22717', 11, 'extract', 'extract', 'completed', 'listed', NULL, 'row', NULL, NULL, '{"file": null, "index": false, "match": null, "renews": null, "keyframes": {"sheet": false, "format": "jpg", "ranges": [[0.7, 1.2]], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "subtitles": [], "collection": null, "extraction_id": null}', 7, 6, false, 0, 1, NULL, '2026-12-29 17:46:08.645851+00', NULL, NULL, NULL, '2026-12-29 17:46:08.645851+00', '2026-12-29 17:46:08.690885+00', '2026-12-29 17:46:08.829279+00', '{"ranges": "c9575c9e907f083570ec"}', NULL, '{"order": 7}');
INSERT INTO public.crawl_jobs (job_id, serial, job_type, requested_type, status, parent_job_id, child_job_id, label, watch, request, plan, video_ref, extraction_id, urgent, attempt, tries, lease_until, run_after, waiting_reason, error_type, error, created_at, started_at, finished_at, recipe, grandparents, metadata) OVERRIDING SYSTEM VALUE VALUES ('renewed', 12, 'extract', 'extract', 'completed', NULL, 'extract-d3a39be94c91', 'collection talks', NULL, '{"urls": [], "audio": false, "index": null, "match": {"text": null, "picture_id": "ffb4794c3a1898e67b40779647ca2496"}, "order": "relevance", "split": true, "job_id": "renewed", "source": {"path": null, "job_id": null, "platform": null, "video_id": null, "upload_id": null, "collection": "talks"}, "exclude": {"words": [], "creators": []}, "queries": [], "webhook": null, "job_type": "extract", "licenses": [], "metadata": {}, "new_only": false, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 70, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "platforms": [], "subtitles": [], "collection": "talks", "num_videos": null, "resolution": 720, "query_extra": {}, "recency_days": null, "max_duration_s": null, "min_duration_s": null, "platform_queries": {}}', '{"file": null, "index": true, "match": {"text": null, "picture_id": "ffb4794c3a1898e67b40779647ca2496"}, "renews": null, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 70, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "subtitles": [], "collection": "talks", "extraction_id": null}', NULL, NULL, true, 0, 0, NULL, '2026-12-29 17:46:09.119886+00', NULL, NULL, NULL, '2026-12-29 17:46:09.119886+00', '2026-12-29 17:46:09.119886+00', '2026-12-29 17:46:09.119886+00', '{"quality": 70}', NULL, '{}');
INSERT INTO public.crawl_jobs (job_id, serial, job_type, requested_type, status, parent_job_id, child_job_id, label, watch, request, plan, video_ref, extraction_id, urgent, attempt, tries, lease_until, run_after, waiting_reason, error_type, error, created_at, started_at, finished_at, recipe, grandparents, metadata) OVERRIDING SYSTEM VALUE VALUES ('extract-2b6d39ec02e5', 14, 'extract', 'extract', 'completed', 'renewed', 'index-2302c6879d86', 'row', NULL, NULL, '{"file": null, "index": true, "match": {"text": null, "picture_id": "ffb4794c3a1898e67b40779647ca2496"}, "renews": "talks", "keyframes": {"sheet": false, "format": "jpg", "ranges": [[0.7, 1.2]], "every_s": null, "quality": 70, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "subtitles": [], "collection": "talks", "extraction_id": null}', 7, 7, false, 0, 1, NULL, '2026-12-29 17:46:09.119886+00', NULL, NULL, NULL, '2026-12-29 17:46:09.119886+00', '2026-12-29 17:46:09.144676+00', '2026-12-29 17:46:09.258478+00', '{"ranges": "c9575c9e907f083570ec", "quality": 70}', NULL, '{}');
INSERT INTO public.crawl_jobs (job_id, serial, job_type, requested_type, status, parent_job_id, child_job_id, label, watch, request, plan, video_ref, extraction_id, urgent, attempt, tries, lease_until, run_after, waiting_reason, error_type, error, created_at, started_at, finished_at, recipe, grandparents, metadata) OVERRIDING SYSTEM VALUE VALUES ('extract-7c5f6388b8e2', 21, 'extract', 'extract', 'completed', 'crawl-1d6243cf74f9', NULL, 'copy.mp4', NULL, NULL, '{"file": null, "index": false, "match": null, "renews": null, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "subtitles": [], "collection": null, "extraction_id": null}', 2, 2, false, 0, 1, NULL, '2026-12-29 17:46:13.229323+00', NULL, NULL, NULL, '2026-12-29 17:46:13.229323+00', '2026-12-29 17:46:13.335236+00', '2026-12-29 17:46:13.349752+00', '{}', NULL, '{}');
INSERT INTO public.crawl_jobs (job_id, serial, job_type, requested_type, status, parent_job_id, child_job_id, label, watch, request, plan, video_ref, extraction_id, urgent, attempt, tries, lease_until, run_after, waiting_reason, error_type, error, created_at, started_at, finished_at, recipe, grandparents, metadata) OVERRIDING SYSTEM VALUE VALUES ('whole', 4, 'full', 'full', 'completed', NULL, NULL, 'https://videos.example.org/whole.mp4', NULL, '{"urls": ["https://videos.example.org/whole.mp4"], "audio": false, "index": null, "match": null, "order": "relevance", "split": false, "job_id": "whole", "source": null, "exclude": {"words": [], "creators": []}, "queries": [], "webhook": null, "job_type": "full", "licenses": [], "metadata": {}, "new_only": false, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "platforms": [], "subtitles": [], "collection": null, "num_videos": null, "resolution": 720, "query_extra": {}, "recency_days": null, "max_duration_s": null, "min_duration_s": null, "platform_queries": {}}', '{"urls": ["https://videos.example.org/whole.mp4"], "index": false, "match": null, "watch": null, "queries": {}, "criteria": {"cap": 10, "audio": false, "order": "relevance", "exclude": {"words": [], "creators": []}, "licenses": [], "new_only": false, "subtitles": [], "resolution": 720, "max_duration_s": null, "min_duration_s": null, "published_after": null}, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "collection": null, "query_extra": {}}', NULL, NULL, true, 0, 1, NULL, '2026-12-29 17:46:02.677416+00', NULL, NULL, NULL, '2026-12-29 17:46:02.677416+00', '2026-12-29 17:46:02.725982+00', '2026-12-29 17:46:05.688237+00', '{}', NULL, '{}');
INSERT INTO public.crawl_jobs (job_id, serial, job_type, requested_type, status, parent_job_id, child_job_id, label, watch, request, plan, video_ref, extraction_id, urgent, attempt, tries, lease_until, run_after, waiting_reason, error_type, error, created_at, started_at, finished_at, recipe, grandparents, metadata) OVERRIDING SYSTEM VALUE VALUES ('spoken', 8, 'crawl', 'full', 'completed', NULL, 'extract-c9b4e5fe4831', 'https://videos.example.org/talks.rss', NULL, '{"urls": ["https://videos.example.org/talks.rss"], "audio": false, "index": null, "match": null, "order": "relevance", "split": true, "job_id": "spoken", "source": null, "exclude": {"words": [], "creators": []}, "queries": [], "webhook": null, "job_type": "full", "licenses": [], "metadata": {"order": 7}, "new_only": false, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "platforms": [], "subtitles": ["en"], "collection": "talks", "num_videos": null, "resolution": 720, "query_extra": {}, "recency_days": null, "max_duration_s": null, "min_duration_s": null, "platform_queries": {}}', '{"urls": ["https://videos.example.org/talks.rss"], "index": false, "match": null, "watch": null, "queries": {}, "criteria": {"cap": 10, "audio": false, "order": "relevance", "exclude": {"words": [], "creators": []}, "licenses": [], "new_only": false, "subtitles": ["en"], "resolution": 720, "max_duration_s": null, "min_duration_s": null, "published_after": null}, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "collection": "talks", "query_extra": {}}', NULL, NULL, true, 0, 1, NULL, '2026-12-29 17:46:07.28099+00', NULL, NULL, NULL, '2026-12-29 17:46:07.28099+00', '2026-12-29 17:46:07.302868+00', '2026-12-29 17:46:07.957494+00', '{}', NULL, '{"order": 7}');
INSERT INTO public.crawl_jobs (job_id, serial, job_type, requested_type, status, parent_job_id, child_job_id, label, watch, request, plan, video_ref, extraction_id, urgent, attempt, tries, lease_until, run_after, waiting_reason, error_type, error, created_at, started_at, finished_at, recipe, grandparents, metadata) OVERRIDING SYSTEM VALUE VALUES ('extract-c9b4e5fe4831', 9, 'extract', 'extract', 'completed', 'spoken', NULL, 'talk.mp4', NULL, NULL, '{"file": null, "index": false, "match": null, "renews": null, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "subtitles": [], "collection": null, "extraction_id": null}', 6, 5, false, 0, 1, NULL, '2026-12-29 17:46:07.899871+00', NULL, NULL, NULL, '2026-12-29 17:46:07.899871+00', '2026-12-29 17:46:07.973114+00', '2026-12-29 17:46:08.291636+00', '{}', NULL, '{"order": 7}');
INSERT INTO public.crawl_jobs (job_id, serial, job_type, requested_type, status, parent_job_id, child_job_id, label, watch, request, plan, video_ref, extraction_id, urgent, attempt, tries, lease_until, run_after, waiting_reason, error_type, error, created_at, started_at, finished_at, recipe, grandparents, metadata) OVERRIDING SYSTEM VALUE VALUES ('index-2302c6879d86', 15, 'index', 'index', 'completed', 'extract-2b6d39ec02e5', NULL, 'row', NULL, NULL, '{"file": null, "index": true, "match": {"text": null, "picture_id": "ffb4794c3a1898e67b40779647ca2496"}, "renews": "talks", "keyframes": {"sheet": false, "format": "jpg", "ranges": [[0.7, 1.2]], "every_s": null, "quality": 70, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "subtitles": [], "collection": "talks", "extraction_id": 7}', 7, NULL, false, 0, 1, NULL, '2026-12-29 17:46:09.258478+00', NULL, NULL, NULL, '2026-12-29 17:46:09.258478+00', '2026-12-29 17:46:09.311051+00', '2026-12-29 17:46:11.084566+00', '{"match": {"text": null, "picture_id": "ffb4794c3a1898e67b40779647ca2496"}, "ranges": "c9575c9e907f083570ec", "quality": 70}', '{renewed}', '{}');
INSERT INTO public.crawl_jobs (job_id, serial, job_type, requested_type, status, parent_job_id, child_job_id, label, watch, request, plan, video_ref, extraction_id, urgent, attempt, tries, lease_until, run_after, waiting_reason, error_type, error, created_at, started_at, finished_at, recipe, grandparents, metadata) OVERRIDING SYSTEM VALUE VALUES ('index-00f435543600', 16, 'index', 'index', 'completed', 'extract-d3a39be94c91', NULL, 'talk.mp4', NULL, NULL, '{"file": null, "index": true, "match": {"text": null, "picture_id": "ffb4794c3a1898e67b40779647ca2496"}, "renews": "talks", "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 70, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "subtitles": [], "collection": "talks", "extraction_id": 8}', 6, NULL, false, 0, 1, NULL, '2026-12-29 17:46:09.664184+00', NULL, NULL, NULL, '2026-12-29 17:46:09.664184+00', '2026-12-29 17:46:11.117993+00', '2026-12-29 17:46:12.424824+00', '{"match": {"text": null, "picture_id": "ffb4794c3a1898e67b40779647ca2496"}, "quality": 70}', '{renewed}', '{}');
INSERT INTO public.crawl_jobs (job_id, serial, job_type, requested_type, status, parent_job_id, child_job_id, label, watch, request, plan, video_ref, extraction_id, urgent, attempt, tries, lease_until, run_after, waiting_reason, error_type, error, created_at, started_at, finished_at, recipe, grandparents, metadata) OVERRIDING SYSTEM VALUE VALUES ('forgotten', 17, 'crawl', 'full', 'completed', NULL, NULL, 'https://videos.example.org/unwanted.mp4', NULL, '{"urls": ["https://videos.example.org/unwanted.mp4"], "audio": false, "index": null, "match": null, "order": "relevance", "split": true, "job_id": "forgotten", "source": null, "exclude": {"words": [], "creators": []}, "queries": [], "webhook": null, "job_type": "full", "licenses": [], "metadata": {}, "new_only": false, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "platforms": [], "subtitles": [], "collection": null, "num_videos": null, "resolution": 720, "query_extra": {}, "recency_days": null, "max_duration_s": null, "min_duration_s": null, "platform_queries": {}}', '{"urls": ["https://videos.example.org/unwanted.mp4"], "index": false, "match": null, "watch": null, "queries": {}, "criteria": {"cap": 10, "audio": false, "order": "relevance", "exclude": {"words": [], "creators": []}, "licenses": [], "new_only": false, "subtitles": [], "resolution": 720, "max_duration_s": null, "min_duration_s": null, "published_after": null}, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "collection": null, "query_extra": {}}', NULL, NULL, true, 0, 1, NULL, '2026-12-29 17:46:12.498095+00', NULL, NULL, NULL, '2026-12-29 17:46:12.498095+00', '2026-12-29 17:46:12.538701+00', '2026-12-29 17:46:12.761089+00', '{}', NULL, '{}');
INSERT INTO public.crawl_jobs (job_id, serial, job_type, requested_type, status, parent_job_id, child_job_id, label, watch, request, plan, video_ref, extraction_id, urgent, attempt, tries, lease_until, run_after, waiting_reason, error_type, error, created_at, started_at, finished_at, recipe, grandparents, metadata) OVERRIDING SYSTEM VALUE VALUES ('extract-b88eea611257', 20, 'extract', 'extract', 'completed', 'crawl-1d6243cf74f9', NULL, 'Café ''première''', NULL, NULL, '{"file": null, "index": false, "match": null, "renews": null, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "subtitles": [], "collection": null, "extraction_id": null}', 1, 1, false, 0, 1, NULL, '2026-12-29 17:46:13.226971+00', NULL, NULL, NULL, '2026-12-29 17:46:13.226971+00', '2026-12-29 17:46:13.288606+00', '2026-12-29 17:46:13.30388+00', '{}', NULL, '{}');
INSERT INTO public.crawl_jobs (job_id, serial, job_type, requested_type, status, parent_job_id, child_job_id, label, watch, request, plan, video_ref, extraction_id, urgent, attempt, tries, lease_until, run_after, waiting_reason, error_type, error, created_at, started_at, finished_at, recipe, grandparents, metadata) OVERRIDING SYSTEM VALUE VALUES ('crawl-1d6243cf74f9', 19, 'crawl', 'full', 'completed', NULL, 'extract-b88eea611257', 'https://videos.example.org/feed.rss', 'weekly', '{"urls": ["https://videos.example.org/feed.rss"], "audio": false, "index": null, "match": null, "order": "newest", "split": true, "job_id": null, "source": null, "exclude": {"words": [], "creators": []}, "queries": [], "webhook": null, "job_type": "full", "licenses": [], "metadata": {}, "new_only": false, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "platforms": [], "subtitles": [], "collection": "weekly", "num_videos": 10, "resolution": 720, "query_extra": {}, "recency_days": null, "max_duration_s": null, "min_duration_s": null, "platform_queries": {}}', '{"urls": ["https://videos.example.org/feed.rss"], "index": false, "match": null, "watch": {"name": "weekly", "since": "2026-12-29T17:46:13.012007Z", "extracts": true, "collection": "weekly"}, "queries": {}, "criteria": {"cap": 10, "audio": false, "order": "newest", "exclude": {"words": [], "creators": []}, "licenses": [], "new_only": false, "subtitles": [], "resolution": 720, "max_duration_s": null, "min_duration_s": null, "published_after": null}, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "collection": "weekly", "query_extra": {}}', NULL, NULL, true, 0, 1, NULL, '2026-12-29 17:46:13.012007+00', NULL, NULL, NULL, '2026-12-29 17:46:13.012007+00', '2026-12-29 17:46:13.053083+00', '2026-12-29 17:46:13.413544+00', '{}', NULL, '{}');
INSERT INTO public.crawl_jobs (job_id, serial, job_type, requested_type, status, parent_job_id, child_job_id, label, watch, request, plan, video_ref, extraction_id, urgent, attempt, tries, lease_until, run_after, waiting_reason, error_type, error, created_at, started_at, finished_at, recipe, grandparents, metadata) OVERRIDING SYSTEM VALUE VALUES ('cancelled', 22, 'crawl', 'full', 'cancelled', NULL, NULL, 'https://videos.example.org/feed.rss', NULL, '{"urls": ["https://videos.example.org/feed.rss"], "audio": false, "index": null, "match": null, "order": "relevance", "split": true, "job_id": "cancelled", "source": null, "exclude": {"words": [], "creators": []}, "queries": [], "webhook": null, "job_type": "full", "licenses": [], "metadata": {}, "new_only": false, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "platforms": [], "subtitles": [], "collection": null, "num_videos": null, "resolution": 720, "query_extra": {}, "recency_days": null, "max_duration_s": null, "min_duration_s": null, "platform_queries": {}}', '{"urls": ["https://videos.example.org/feed.rss"], "index": false, "match": null, "watch": null, "queries": {}, "criteria": {"cap": 10, "audio": false, "order": "relevance", "exclude": {"words": [], "creators": []}, "licenses": [], "new_only": false, "subtitles": [], "resolution": 720, "max_duration_s": null, "min_duration_s": null, "published_after": null}, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "collection": null, "query_extra": {}}', NULL, NULL, true, 0, 0, NULL, '2026-12-29 17:46:14.471041+00', NULL, NULL, NULL, '2026-12-29 17:46:14.471041+00', NULL, '2026-12-29 17:46:14.475608+00', '{}', NULL, '{}');
INSERT INTO public.crawl_jobs (job_id, serial, job_type, requested_type, status, parent_job_id, child_job_id, label, watch, request, plan, video_ref, extraction_id, urgent, attempt, tries, lease_until, run_after, waiting_reason, error_type, error, created_at, started_at, finished_at, recipe, grandparents, metadata) OVERRIDING SYSTEM VALUE VALUES ('pending', 23, 'crawl', 'full', 'pending', NULL, NULL, 'https://videos.example.org/later.mp4', NULL, '{"urls": ["https://videos.example.org/later.mp4"], "audio": false, "index": null, "match": null, "order": "relevance", "split": true, "job_id": "pending", "source": null, "exclude": {"words": [], "creators": []}, "queries": [], "webhook": null, "job_type": "full", "licenses": [], "metadata": {}, "new_only": false, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "platforms": [], "subtitles": [], "collection": null, "num_videos": null, "resolution": 720, "query_extra": {}, "recency_days": null, "max_duration_s": null, "min_duration_s": null, "platform_queries": {}}', '{"urls": ["https://videos.example.org/later.mp4"], "index": false, "match": null, "watch": null, "queries": {}, "criteria": {"cap": 10, "audio": false, "order": "relevance", "exclude": {"words": [], "creators": []}, "licenses": [], "new_only": false, "subtitles": [], "resolution": 720, "max_duration_s": null, "min_duration_s": null, "published_after": null}, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "collection": null, "query_extra": {}}', NULL, NULL, true, 0, 0, NULL, '2026-12-29 17:46:14.492227+00', NULL, NULL, NULL, '2026-12-29 17:46:14.492227+00', NULL, NULL, '{}', NULL, '{}');

INSERT INTO public.crawl_matches (source_id, item_id, rank) VALUES (1, 1, 0);
INSERT INTO public.crawl_matches (source_id, item_id, rank) VALUES (1, 2, 1);
INSERT INTO public.crawl_matches (source_id, item_id, rank) VALUES (1, 3, 2);
INSERT INTO public.crawl_matches (source_id, item_id, rank) VALUES (2, 4, 0);
INSERT INTO public.crawl_matches (source_id, item_id, rank) VALUES (3, 5, 0);
INSERT INTO public.crawl_matches (source_id, item_id, rank) VALUES (4, 6, 0);
INSERT INTO public.crawl_matches (source_id, item_id, rank) VALUES (5, 7, 0);
INSERT INTO public.crawl_matches (source_id, item_id, rank) VALUES (6, 8, 0);
INSERT INTO public.crawl_matches (source_id, item_id, rank) VALUES (7, 11, 0);
INSERT INTO public.crawl_matches (source_id, item_id, rank) VALUES (8, 12, 0);
INSERT INTO public.crawl_matches (source_id, item_id, rank) VALUES (8, 13, 1);
INSERT INTO public.crawl_matches (source_id, item_id, rank) VALUES (8, 14, 2);

INSERT INTO public.crawl_platforms (job_id, platform, status, waiting_since, started_at, ended_at) VALUES ('split', 'feed', 'succeeded', NULL, '2026-12-29 17:45:56.461175+00', '2026-12-29 17:45:59.118864+00');
INSERT INTO public.crawl_platforms (job_id, platform, status, waiting_since, started_at, ended_at) VALUES ('whole', 'web', 'succeeded', NULL, '2026-12-29 17:46:02.743008+00', '2026-12-29 17:46:04.556771+00');
INSERT INTO public.crawl_platforms (job_id, platform, status, waiting_since, started_at, ended_at) VALUES ('failed', 'web', 'failed', NULL, '2026-12-29 17:46:05.921524+00', '2026-12-29 17:46:06.104164+00');
INSERT INTO public.crawl_platforms (job_id, platform, status, waiting_since, started_at, ended_at) VALUES ('crawl-only', 'peertube', 'succeeded', NULL, '2026-12-29 17:46:06.382808+00', '2026-12-29 17:46:06.83488+00');
INSERT INTO public.crawl_platforms (job_id, platform, status, waiting_since, started_at, ended_at) VALUES ('spoken', 'feed', 'succeeded', NULL, '2026-12-29 17:46:07.328412+00', '2026-12-29 17:46:07.948257+00');
INSERT INTO public.crawl_platforms (job_id, platform, status, waiting_since, started_at, ended_at) VALUES ('listed', 'web', 'succeeded', NULL, '2026-12-29 17:46:08.409157+00', '2026-12-29 17:46:08.682341+00');
INSERT INTO public.crawl_platforms (job_id, platform, status, waiting_since, started_at, ended_at) VALUES ('renewed', 'feed', 'succeeded', NULL, '2026-12-29 17:46:09.119886+00', '2026-12-29 17:46:09.119886+00');
INSERT INTO public.crawl_platforms (job_id, platform, status, waiting_since, started_at, ended_at) VALUES ('renewed', 'web', 'succeeded', NULL, '2026-12-29 17:46:09.119886+00', '2026-12-29 17:46:09.119886+00');
INSERT INTO public.crawl_platforms (job_id, platform, status, waiting_since, started_at, ended_at) VALUES ('forgotten', 'web', 'succeeded', NULL, '2026-12-29 17:46:12.547372+00', '2026-12-29 17:46:12.755836+00');
INSERT INTO public.crawl_platforms (job_id, platform, status, waiting_since, started_at, ended_at) VALUES ('crawl-1d6243cf74f9', 'feed', 'succeeded', NULL, '2026-12-29 17:46:13.0593+00', '2026-12-29 17:46:13.409059+00');

INSERT INTO public.crawl_sources (id, job_id, platform, kind, target, status, route, exhausted, wanted, listed, found, passed_over, error_type, error, rows) OVERRIDING SYSTEM VALUE VALUES (1, 'split', 'feed', 'listing', 'https://videos.example.org/feed.rss', 'done', NULL, true, 10, 3, 2, '{"failed": 1, "no_more_results": 8}', NULL, NULL, NULL);
INSERT INTO public.crawl_sources (id, job_id, platform, kind, target, status, route, exhausted, wanted, listed, found, passed_over, error_type, error, rows) OVERRIDING SYSTEM VALUE VALUES (2, 'whole', 'web', 'video', 'https://videos.example.org/whole.mp4', 'done', NULL, true, 1, 1, 1, '{}', NULL, NULL, NULL);
INSERT INTO public.crawl_sources (id, job_id, platform, kind, target, status, route, exhausted, wanted, listed, found, passed_over, error_type, error, rows) OVERRIDING SYSTEM VALUE VALUES (3, 'failed', 'web', 'video', 'https://videos.example.org/missing.mp4', 'done', NULL, true, 1, 1, 0, '{"failed": 1, "no_more_results": 1}', NULL, NULL, NULL);
INSERT INTO public.crawl_sources (id, job_id, platform, kind, target, status, route, exhausted, wanted, listed, found, passed_over, error_type, error, rows) OVERRIDING SYSTEM VALUE VALUES (4, 'crawl-only', 'peertube', 'query', 'espresso', 'done', 'api', true, 10, 1, 1, '{"no_more_results": 9}', NULL, NULL, NULL);
INSERT INTO public.crawl_sources (id, job_id, platform, kind, target, status, route, exhausted, wanted, listed, found, passed_over, error_type, error, rows) OVERRIDING SYSTEM VALUE VALUES (5, 'spoken', 'feed', 'listing', 'https://videos.example.org/talks.rss', 'done', NULL, true, 10, 1, 1, '{"no_more_results": 9}', NULL, NULL, NULL);
INSERT INTO public.crawl_sources (id, job_id, platform, kind, target, status, route, exhausted, wanted, listed, found, passed_over, error_type, error, rows) OVERRIDING SYSTEM VALUE VALUES (6, 'listed', 'web', 'video', 'https://videos.example.org/row.mp4', 'done', NULL, true, 1, 1, 1, '{}', NULL, NULL, '[{"end_s": 1.2, "extra": {"label": "x"}, "start_s": 0.7}]');
INSERT INTO public.crawl_sources (id, job_id, platform, kind, target, status, route, exhausted, wanted, listed, found, passed_over, error_type, error, rows) OVERRIDING SYSTEM VALUE VALUES (7, 'forgotten', 'web', 'video', 'https://videos.example.org/unwanted.mp4', 'done', NULL, true, 1, 1, 1, '{}', NULL, NULL, NULL);
INSERT INTO public.crawl_sources (id, job_id, platform, kind, target, status, route, exhausted, wanted, listed, found, passed_over, error_type, error, rows) OVERRIDING SYSTEM VALUE VALUES (8, 'crawl-1d6243cf74f9', 'feed', 'listing', 'https://videos.example.org/feed.rss', 'done', NULL, true, 10, 3, 2, '{"failed": 1, "no_more_results": 8}', NULL, NULL, NULL);

INSERT INTO public.cues (video_ref, language, start_s, "position", end_s, text, folded, words) VALUES (6, 'en', 0.7, 1, 1.1, 'Steam the milk', 'steam the milk ', '''milk'':3A ''steam'':1A');





INSERT INTO public.exported_frames (scope, extraction_id, "position") VALUES ('collection:coffee', 1, 0);
INSERT INTO public.exported_frames (scope, extraction_id, "position") VALUES ('collection:coffee', 1, 1);
INSERT INTO public.exported_frames (scope, extraction_id, "position") VALUES ('collection:coffee', 1, 2);

INSERT INTO public.extractions (id, video_ref, recipe, options, extractor_version, folder, duration_s, partial, keyframe_count, size_bytes, created_at, notes, assessed_with) OVERRIDING SYSTEM VALUE VALUES (1, 1, '5b4b6b0bb8', '{}', '2', 'feed/568ed26a132dc9d34244-39b05015e2/5b4b6b0bb8', 1.8, false, 3, 17580, '2026-12-29 17:45:59.243195+00', '{}', 0);
INSERT INTO public.extractions (id, video_ref, recipe, options, extractor_version, folder, duration_s, partial, keyframe_count, size_bytes, created_at, notes, assessed_with) OVERRIDING SYSTEM VALUE VALUES (2, 2, '5b4b6b0bb8', '{}', '2', 'feed/8870e50909c1e89822e4-56950ad755/5b4b6b0bb8', 1.8, false, 3, 17145, '2026-12-29 17:46:00.031897+00', '{}', 0);
INSERT INTO public.extractions (id, video_ref, recipe, options, extractor_version, folder, duration_s, partial, keyframe_count, size_bytes, created_at, notes, assessed_with) OVERRIDING SYSTEM VALUE VALUES (3, 3, '5b4b6b0bb8', '{}', '2', 'web/0a05d69eeb69416a6e64-08ecab2a03/5b4b6b0bb8', 0.6, false, 1, 6037, '2026-12-29 17:46:05.251757+00', '{}', 0);
INSERT INTO public.extractions (id, video_ref, recipe, options, extractor_version, folder, duration_s, partial, keyframe_count, size_bytes, created_at, notes, assessed_with) OVERRIDING SYSTEM VALUE VALUES (4, 5, '5b4b6b0bb8', '{}', '2', 'local/b6027bd490331339ba4d91107271cf5ad3d8386a-b9803cda60/5b4b6b0bb8', 0.6, false, 1, 5794, '2026-12-29 17:46:07.104978+00', '{}', 0);
INSERT INTO public.extractions (id, video_ref, recipe, options, extractor_version, folder, duration_s, partial, keyframe_count, size_bytes, created_at, notes, assessed_with) OVERRIDING SYSTEM VALUE VALUES (5, 6, '5b4b6b0bb8', '{}', '2', 'feed/b36c83f44014e65a7b5d-46195ae481/5b4b6b0bb8', 1.8, false, 3, 17272, '2026-12-29 17:46:08.195244+00', '{}', 0);
INSERT INTO public.extractions (id, video_ref, recipe, options, extractor_version, folder, duration_s, partial, keyframe_count, size_bytes, created_at, notes, assessed_with) OVERRIDING SYSTEM VALUE VALUES (6, 7, '44eabcce27', '{"ranges": [[0.7, 1.2]]}', '2', 'web/cf52141d8a7bc0c5aa29-c3c0c4bb5d/44eabcce27', 1.2, false, 1, 6797, '2026-12-29 17:46:08.775444+00', '{}', 0);
INSERT INTO public.extractions (id, video_ref, recipe, options, extractor_version, folder, duration_s, partial, keyframe_count, size_bytes, created_at, notes, assessed_with) OVERRIDING SYSTEM VALUE VALUES (7, 7, 'a34d72e1ab', '{"ranges": [[0.7, 1.2]], "quality": 70}', '2', 'web/cf52141d8a7bc0c5aa29-c3c0c4bb5d/a34d72e1ab', 1.2, false, 1, 3589, '2026-12-29 17:46:09.200228+00', '{}', 1);
INSERT INTO public.extractions (id, video_ref, recipe, options, extractor_version, folder, duration_s, partial, keyframe_count, size_bytes, created_at, notes, assessed_with) OVERRIDING SYSTEM VALUE VALUES (8, 6, 'fd5b85b666', '{"quality": 70}', '2', 'feed/b36c83f44014e65a7b5d-46195ae481/fd5b85b666', 1.8, false, 3, 9069, '2026-12-29 17:46:09.487875+00', '{}', 3);

INSERT INTO public.fingerprints (extraction_id, "position", time_s, hash, picture) VALUES (1, 0, 0, 4826686540885789319, '\xb0b0ada59e9793969799938475677571b0b07a9d9e9793969799938475677960b0ae6b949e979396979993857568747faeae98a29d828896989b95887e7f6e71a67e98a19a6e7895949e9989ad847e6f9b7585a0715a81979fa790827f84827aaa75829e66487386a7a997726f7b7f82bb8f8396aa65777fa8a993686a6f7a8cbb94818aaa5f777fa4a98f686a6f7f8d9e86867d79737f93a3998e6e77798687858a907c7b8382a5b2838180808181818c8e9e7b7c807d9cab7272747573817b919094867d7d777370905f5c6d7b9674a29b87827e79736a607e545c70768d6ba5a48682827571685f53535b6e7070639d9086827c75726c6054535b636e6f6e');
INSERT INTO public.fingerprints (extraction_id, "position", time_s, hash, picture) VALUES (1, 1, 0.64, 4644191973876393420, '\x7a7a7886aa95646e7a9b9a92835851717a7a7783aa93646e74979a9783595271807b7673916f606e6f8e999584716a739b7875706c675f63668d9791887f7c7ca0767573716e6e526091969a988a88889d7574757a777b91a38e967d629194947c7a737e8f677abbcd929a615586a0a1609073818f617ebecdbdb45d558aacac5e5e6d7b8a8b8fa4aeb6b160579db1a55e5e6976828b908e8b8d735d6f9db2a95e5e6673808c918f8c83645978a7ac9d5c5c62707f8d92908e7b5b5a92ae948556565d6d7d8e93929083b5bca4ae90855251596e828e94607c9eb6b0b3ad7a7d51515971888e9253437a65a1b6a077755151596c818e946e415859abb69f7f77');
INSERT INTO public.fingerprints (extraction_id, "position", time_s, hash, picture) VALUES (1, 2, 1.28, 5237365670536951905, '\xacaea6968777757f8fb6b47e66514646a9ada6968778797f9ab9b98a66514646a9aca6968786917f9bb9b9976f5146469f9c9f8b8278767c8ab8b08d715149497e79967e7b7975787b896a6a66524c4c837d8d7e7c79666c6b6c67675f53505086878582807b88636a666767735553537d7c7c7c455f725d62656767986b5d736f6772642f3b82635c456d88a97b819158515e5e2f3f83615979a2a8a97d8d915c5f6f583b52755a56929ea8a5788e91659fa5684c53575554a19d86777d8c916ea4a4a378474a527dbfa3807d878d879da5a5a5a541436a50548273688d9999a8a6a6a4983f436c47475a5d5d829a9aa8a67b43463e42674747535d5d7e9a9a');
INSERT INTO public.fingerprints (extraction_id, "position", time_s, hash, picture) VALUES (2, 0, 0, 4826686540885805703, '\xb0b0ada79f9794959799938475677670b0b07b9c9f9794959799938475687960b0ad6e949e979495979993857569767faeae98a29d828995989b96897e7e6f71a67e98a29b6e7995939e9989ac837d719b7484a0715b7f969ea791838182817bab74839e67487084a6a99674707a7e82bd8f8294aa66747ca7a9946b6d717b8cbc94808baa60747da4a991696c70808d9e86857f7d727e93a4978d6f77788588848a907c7e8384a6b1838180808080818d8f9d7b7e807d9cab7372737474817b918f93877d7d78737190605d6d7a9675a49b87837e7a746a617c545b6f748e69a6a38682817572695e55545a6d6f70629e8f86827c75736d5e55545a626e6f6e');
INSERT INTO public.fingerprints (extraction_id, "position", time_s, hash, picture) VALUES (2, 1, 0.64, 4643629023922972108, '\x7a7a7985a793646c799b9a93835952707a7a7883a791646c73989a9782595371817b77739070606c6e8d999682716b729a7876706c675f61678d979188807b7c9f767573716f6f5360929699988c88889b77747479767a92a48e967d639293947d7a737e8e667abacd939a6054869fa0609073818f607ebecdbdb65d548aadae5e5e6e7b8a8b8fa3aeb8b261569db3a65e5e6a76818c908e8b8c755f6f9fb4a95e5e67737f8c918f8b82655b78a8ae9d5c5c62707e8c92908d7a5c5c92ad948556565d6d7d8d93918f82b6bda5ae908551515a6d828d935f7c9fb5afb2ad7b7d51515971888e9254437a64a1b7a077755151596d808d946e3f5758acb79e7e78');
INSERT INTO public.fingerprints (extraction_id, "position", time_s, hash, picture) VALUES (2, 2, 1.28, 5237365670536951905, '\xabaea6968778757f8fb6b47e67504646a9ada6978778797f9ababa8b67504646a9aca5968785917f9bbab9976f504746a09d9e8c8278767d8bb9b18e715149497f79967e7b7a76787b876b6a66534c4c827e8e7d7b79676c6a6d67676054505087878582807b886369676767755452527b7b7c7b455f725d62656767996b5c74706672632f3a81635c466d88a87b809259525e5e2f3f83625a78a1a9a97e8d925d606f5b3c51755b56919da8a6798d9265a0a5684c53555453a09c86787d8c926ea6a6a47a484a537cbea4817e878d889da6a6a6a542436b4f548273688c9899a7a6a6a4983e426b4747595c5c829a9aa8a67a43463e41664747535c5c7d9a9a');
INSERT INTO public.fingerprints (extraction_id, "position", time_s, hash, picture) VALUES (3, 0, 0, 3320671639808179396, '\x5e5e6162576e717a7a8892908c83867d5e5e6166566e717a7a8a87668a83847d5e5f62686c6d777c7e92645c80817d7c6565686e736e7f868f9f5b5c818384806b6a70746f7d81828e9e766a8789968d7372787b617d817e878b877e858fa196808081827b786a7c72887976839da7a08a8a8a8a8a4b34726758596d80a1a7958b8b7e85736763626454576b7f9da78d84836e7164635b686b5d5f75829385637e7f717d6563647c71747e838b9169597671828b786c857e777f809b9a8e7a58716f878a73827b9e8e81839c9b8b5d566c6b877d575c49a25b5f818f95855756767c808869654d7e44447a83908c565680836f7965938c754444768590906a57');
INSERT INTO public.fingerprints (extraction_id, "position", time_s, hash, picture) VALUES (4, 0, 0, 6270007969033655848, '\x899597ae948986665353a7baa0a2a4a46981bcd2bd898775535ebbbca7a2a4a4708ac5d2ce8b87887d87b8bca3a1a3a39595c2d2cd8d86888e8e9da684929a9a8d8da3d3af848184888a8b8b83898d8d858584848280787985848b8b857e71817c7c7c7d7e7b77776b6b8b8b7f6a4d72747475777a7a6a6b6767888b746a6366747475797b805a566568809a716964657d7d7e8177816a576e6877867371686c8888888a8c8f736f82806b7073767879909191949596948c8270697071738e7f9a9499aaa89e9a9166586b7e6a5663609f8694c4bfa49e715e5a6b88746a4459a28796c2bfa49e6f6959768b7f64563ea2a1a3acaaa49c8f89757b848a5f4a36');
INSERT INTO public.fingerprints (extraction_id, "position", time_s, hash, picture) VALUES (5, 0, 0, 5878308244441984950, '\x7c7c7987afaf8782855b5b678888b2c57c877d83afaf838286615d6d8787bec57c7f746d9e9a7f82857c6f737c688dc57676726e80797c7f838b7473896573a36f6f6f78927a767b818573738d8784866969717d927371767d747173878a858566677e7e84686d6d7a796e7c8285858562657e7e827168707a7037637f8484845f677e7e7165636d78833f54668484846e738275625d5f68728d513f43868a8e7c7c7f6f655a5b6876896f2f45a395998a8a83756659566875897a3374b49c99989887806c5e535c6984928d8ead9393a29f7e757f855259646f7e84888f8f8d9d927d7776695259646f7981888f908d7a74827d6d554e59656f7981888f9292');
INSERT INTO public.fingerprints (extraction_id, "position", time_s, hash, picture) VALUES (5, 1, 0.64, 3318485593119332318, '\x92767b7b8b99977d85858e72808f9696a6807b848f99977b85858371808f9696a9847c858f99977d7f846b6d828f9696a978898a8f9895886f696b7b8f8b97958e6993918e95948a7764728388649a946e5f93928e92928d85617589866390906948908f888b90917b5b60908f818e8e723b7a8f89818e93775b5b97948f8c8c8647748f877f8e94885b638a8b8d88888989888d7c648c94a688847d7f506482868687897e597a8e9ca28c7d7d2a2f90848484888a6e7572979c997d8070628f8181838679596c73949eae8977ada7837b7f81856a596f8c8a99a88b5cb2b0887e7f81856e597a8c8794919b67afb28f7f7f818585748e8b87959290a5adb176');
INSERT INTO public.fingerprints (extraction_id, "position", time_s, hash, picture) VALUES (5, 2, 1.28, 5152542258882126869, '\x7361789ea3a89989856a52808f8e84896e61709ea3a8938b9772527e8f87647a7161759da3a7809b9c7c5d648e77646d927f8b989e99939b9b7b6d7eac80646db4c09691978181929379797ea2946878b3bc95868a939864607b7b9397a1967daaac87858799997a6f7b7b9e657b877a887d77848799997b8d84859e696c77767d7e7285858e946f909694979b7e7575777970787b6d666c8b8e8e857f78747471707172736f6674828862547d787474727272706e6c6d747a81665a959d77696667736e6863646b73615475a2a287677777736c645d5d656a525262a0a29e75777a746c645c5c646752525f8e97756c77897b6c645c5c646b55526876767262');
INSERT INTO public.fingerprints (extraction_id, "position", time_s, hash, picture) VALUES (6, 0, 0.72, 1293438485827192220, '\x859a8f776f7692656f7b6e75887f7b7b91a8a77d6f979865757f6e78888a879796a8a7816f99a98498907e8a898c8cc191a8a47b6e7fa9b09f647f90958e8e91828d78756e6666727c5d7191958f9a9e7d524c6c6d64666f79646e8c9595a4b06d5554665d5e666c74757b7e8b989c9a526057694c5c646a7390827679968676566b92db5e5d63677a91896d757f79776868c7ddce61615b7a898674708478765e5ed6dedd62545b808072858995a3735557d6decd5e5c6180806d8289a1b85f4c4c97cf895bbe5f80806a6f807390674545484e545a774d757460676e60555f4444484e54595d86935d5f666e5d4f4c4444474e54595da7a85d5f666e534141');
INSERT INTO public.fingerprints (extraction_id, "position", time_s, hash, picture) VALUES (7, 0, 0.72, 1293438485827192220, '\x859a8f776f7692656f7b6e75887f7b7b91a8a77d6f979865757f6e78888a879796a8a7816f99a98498907e8a898c8cc191a8a47b6e7fa9b09f647f90958e8e91828d78756e6666727c5d7191958f9a9e7d524c6c6d64666f79646e8c9595a4b06d5554665d5e666c74757b7e8b989c9a526057694c5c646a7390827679968676566b92db5e5d63677a91896d757f79776868c7ddce61615b7a898674708478765e5ed6dedd62545b808072858995a3735557d6decd5e5c6180806d8289a1b85f4c4c97cf895bbe5f80806a6f807390674545484e545a774d757460676e60555f4444484e54595d86935d5f666e5d4f4c4444474e54595da7a85d5f666e534141');
INSERT INTO public.fingerprints (extraction_id, "position", time_s, hash, picture) VALUES (8, 0, 0, 5878308244441984950, '\x7c7c7987afaf8782855b5b678888b2c57c877d83afaf838286615d6d8787bec57c7f746d9e9a7f82857c6f737c688dc57676726e80797c7f838b7473896573a36f6f6f78927a767b818573738d8784866969717d927371767d747173878a858566677e7e84686d6d7a796e7c8285858562657e7e827168707a7037637f8484845f677e7e7165636d78833f54668484846e738275625d5f68728d513f43868a8e7c7c7f6f655a5b6876896f2f45a395998a8a83756659566875897a3374b49c99989887806c5e535c6984928d8ead9393a29f7e757f855259646f7e84888f8f8d9d927d7776695259646f7981888f908d7a74827d6d554e59656f7981888f9292');
INSERT INTO public.fingerprints (extraction_id, "position", time_s, hash, picture) VALUES (8, 1, 0.64, 3318485593119332318, '\x92767b7b8b99977d85858e72808f9696a6807b848f99977b85858371808f9696a9847c858f99977d7f846b6d828f9696a978898a8f9895886f696b7b8f8b97958e6993918e95948a7764728388649a946e5f93928e92928d85617589866390906948908f888b90917b5b60908f818e8e723b7a8f89818e93775b5b97948f8c8c8647748f877f8e94885b638a8b8d88888989888d7c648c94a688847d7f506482868687897e597a8e9ca28c7d7d2a2f90848484888a6e7572979c997d8070628f8181838679596c73949eae8977ada7837b7f81856a596f8c8a99a88b5cb2b0887e7f81856e597a8c8794919b67afb28f7f7f818585748e8b87959290a5adb176');
INSERT INTO public.fingerprints (extraction_id, "position", time_s, hash, picture) VALUES (8, 2, 1.28, 5152542258882126869, '\x7361789ea3a89989856a52808f8e84896e61709ea3a8938b9772527e8f87647a7161759da3a7809b9c7c5d648e77646d927f8b989e99939b9b7b6d7eac80646db4c09691978181929379797ea2946878b3bc95868a939864607b7b9397a1967daaac87858799997a6f7b7b9e657b877a887d77848799997b8d84859e696c77767d7e7285858e946f909694979b7e7575777970787b6d666c8b8e8e857f78747471707172736f6674828862547d787474727272706e6c6d747a81665a959d77696667736e6863646b73615475a2a287677777736c645d5d656a525262a0a29e75777a746c645c5c646752525f8e97756c77897b6c645c5c646b55526876767262');

INSERT INTO public.frame_copies (extraction_id, "position", copy_group) VALUES (1, 0, 1);
INSERT INTO public.frame_copies (extraction_id, "position", copy_group) VALUES (1, 1, 2);
INSERT INTO public.frame_copies (extraction_id, "position", copy_group) VALUES (1, 2, 3);
INSERT INTO public.frame_copies (extraction_id, "position", copy_group) VALUES (2, 0, 1);
INSERT INTO public.frame_copies (extraction_id, "position", copy_group) VALUES (2, 1, 2);
INSERT INTO public.frame_copies (extraction_id, "position", copy_group) VALUES (2, 2, 3);
INSERT INTO public.frame_copies (extraction_id, "position", copy_group) VALUES (6, 0, 9);
INSERT INTO public.frame_copies (extraction_id, "position", copy_group) VALUES (7, 0, 9);
INSERT INTO public.frame_copies (extraction_id, "position", copy_group) VALUES (5, 2, 11);
INSERT INTO public.frame_copies (extraction_id, "position", copy_group) VALUES (5, 0, 12);
INSERT INTO public.frame_copies (extraction_id, "position", copy_group) VALUES (5, 1, 13);
INSERT INTO public.frame_copies (extraction_id, "position", copy_group) VALUES (8, 2, 11);
INSERT INTO public.frame_copies (extraction_id, "position", copy_group) VALUES (8, 0, 12);
INSERT INTO public.frame_copies (extraction_id, "position", copy_group) VALUES (8, 1, 13);

INSERT INTO public.frames (extraction_id, "position", shot, path, time_s, width, height, sharpness, brightness, text_card, content_box, phash, rejected, tags, flaw, look, standing) VALUES (1, 0, 0, 'feed/568ed26a132dc9d34244-39b05015e2/5b4b6b0bb8/00000_00000.160s.jpg', 0.16, 160, 96, 28.35, 0.534, 0, '{0,0,160,96}', 'f9d366ca6b3900b1', false, '{}', NULL, NULL, NULL);
INSERT INTO public.frames (extraction_id, "position", shot, path, time_s, width, height, sharpness, brightness, text_card, content_box, phash, rejected, tags, flaw, look, standing) VALUES (1, 1, 1, 'feed/568ed26a132dc9d34244-39b05015e2/5b4b6b0bb8/00001_00000.800s.jpg', 0.8, 160, 96, 34.89, 0.516, 0, '{0,0,160,96}', '837b7641c8d96cb2', false, '{}', NULL, NULL, NULL);
INSERT INTO public.frames (extraction_id, "position", shot, path, time_s, width, height, sharpness, brightness, text_card, content_box, phash, rejected, tags, flaw, look, standing) VALUES (1, 2, 2, 'feed/568ed26a132dc9d34244-39b05015e2/5b4b6b0bb8/00002_00001.400s.jpg', 1.4, 160, 96, 36.73, 0.474, 0, '{0,0,160,96}', 'f0d7fb922ce10e21', false, '{}', NULL, NULL, NULL);
INSERT INTO public.frames (extraction_id, "position", shot, path, time_s, width, height, sharpness, brightness, text_card, content_box, phash, rejected, tags, flaw, look, standing) VALUES (2, 0, 0, 'feed/8870e50909c1e89822e4-56950ad755/5b4b6b0bb8/00000_00000.200s.jpg', 0.2, 160, 96, 26.92, 0.535, 0, '{0,0,160,96}', 'f9d366ca7b3100b1', false, '{}', NULL, NULL, NULL);
INSERT INTO public.frames (extraction_id, "position", shot, path, time_s, width, height, sharpness, brightness, text_card, content_box, phash, rejected, tags, flaw, look, standing) VALUES (2, 1, 1, 'feed/8870e50909c1e89822e4-56950ad755/5b4b6b0bb8/00001_00000.800s.jpg', 0.8, 160, 96, 34.33, 0.515, 0, '{0,0,160,96}', '837b76c1c8996cb2', false, '{}', NULL, NULL, NULL);
INSERT INTO public.frames (extraction_id, "position", shot, path, time_s, width, height, sharpness, brightness, text_card, content_box, phash, rejected, tags, flaw, look, standing) VALUES (2, 2, 2, 'feed/8870e50909c1e89822e4-56950ad755/5b4b6b0bb8/00002_00001.400s.jpg', 1.4, 160, 96, 35.65, 0.474, 0, '{0,0,160,96}', 'f0d7fb922ce10e21', false, '{}', NULL, NULL, NULL);
INSERT INTO public.frames (extraction_id, "position", shot, path, time_s, width, height, sharpness, brightness, text_card, content_box, phash, rejected, tags, flaw, look, standing) VALUES (3, 0, 0, 'web/0a05d69eeb69416a6e64-08ecab2a03/5b4b6b0bb8/00000_00000.200s.jpg', 0.2, 160, 96, 31.41, 0.474, 0, '{0,0,160,96}', 'b58b56156792963c', false, '{}', NULL, NULL, NULL);
INSERT INTO public.frames (extraction_id, "position", shot, path, time_s, width, height, sharpness, brightness, text_card, content_box, phash, rejected, tags, flaw, look, standing) VALUES (4, 0, 0, 'local/b6027bd490331339ba4d91107271cf5ad3d8386a-b9803cda60/5b4b6b0bb8/00000_00000.200s.jpg', 0.2, 160, 96, 28.64, 0.535, 0, '{0,0,160,96}', 'e2a0e42e162e3d77', false, '{}', NULL, NULL, NULL);
INSERT INTO public.frames (extraction_id, "position", shot, path, time_s, width, height, sharpness, brightness, text_card, content_box, phash, rejected, tags, flaw, look, standing) VALUES (5, 2, 2, 'feed/b36c83f44014e65a7b5d-46195ae481/5b4b6b0bb8/00002_00001.400s.jpg', 1.4, 160, 96, 30.41, 0.499, 0, '{0,0,160,96}', 'e5c6250142a6ffb5', false, '{}', NULL, NULL, NULL);
INSERT INTO public.frames (extraction_id, "position", shot, path, time_s, width, height, sharpness, brightness, text_card, content_box, phash, rejected, tags, flaw, look, standing) VALUES (6, 0, 0, 'web/cf52141d8a7bc0c5aa29-c3c0c4bb5d/44eabcce27/00000_00000.760s.jpg', 0.76, 160, 96, 42.22, 0.484, 0, '{0,0,160,96}', 'a0be5ee11b2fa152', false, '{}', NULL, NULL, NULL);
INSERT INTO public.frames (extraction_id, "position", shot, path, time_s, width, height, sharpness, brightness, text_card, content_box, phash, rejected, tags, flaw, look, standing) VALUES (5, 0, 0, 'feed/b36c83f44014e65a7b5d-46195ae481/5b4b6b0bb8/00000_00000.200s.jpg', 0.2, 160, 96, 27.99, 0.487, 0, '{0,0,160,96}', 'a9cea6e960b50957', true, '{}', NULL, NULL, NULL);
INSERT INTO public.frames (extraction_id, "position", shot, path, time_s, width, height, sharpness, brightness, text_card, content_box, phash, rejected, tags, flaw, look, standing) VALUES (5, 1, 1, 'feed/b36c83f44014e65a7b5d-46195ae481/5b4b6b0bb8/00001_00000.800s.jpg', 0.8, 160, 96, 32.74, 0.53, 0.034, '{0,0,160,96}', 'a9e6bf5b052152b8', false, '{keep}', NULL, NULL, NULL);
INSERT INTO public.frames (extraction_id, "position", shot, path, time_s, width, height, sharpness, brightness, text_card, content_box, phash, rejected, tags, flaw, look, standing) VALUES (7, 0, 0, 'web/cf52141d8a7bc0c5aa29-c3c0c4bb5d/a34d72e1ab/00000_00000.760s.jpg', 0.76, 160, 96, 42.22, 0.484, 0, '{0,0,160,96}', 'a0be5ee11b2fa152', false, '{}', NULL, NULL, NULL);
INSERT INTO public.frames (extraction_id, "position", shot, path, time_s, width, height, sharpness, brightness, text_card, content_box, phash, rejected, tags, flaw, look, standing) VALUES (8, 2, 2, 'feed/b36c83f44014e65a7b5d-46195ae481/fd5b85b666/00002_00001.400s.jpg', 1.4, 160, 96, 30.41, 0.499, 0, '{0,0,160,96}', 'e5c6250142a6ffb5', false, '{}', NULL, NULL, NULL);
INSERT INTO public.frames (extraction_id, "position", shot, path, time_s, width, height, sharpness, brightness, text_card, content_box, phash, rejected, tags, flaw, look, standing) VALUES (8, 0, 0, 'feed/b36c83f44014e65a7b5d-46195ae481/fd5b85b666/00000_00000.200s.jpg', 0.2, 160, 96, 27.99, 0.487, 0, '{0,0,160,96}', 'a9cea6e960b50957', true, '{}', NULL, NULL, NULL);
INSERT INTO public.frames (extraction_id, "position", shot, path, time_s, width, height, sharpness, brightness, text_card, content_box, phash, rejected, tags, flaw, look, standing) VALUES (8, 1, 1, 'feed/b36c83f44014e65a7b5d-46195ae481/fd5b85b666/00001_00000.800s.jpg', 0.8, 160, 96, 32.74, 0.53, 0.034, '{0,0,160,96}', 'a9e6bf5b052152b8', false, '{keep}', NULL, NULL, NULL);





INSERT INTO public.job_attempts (job_id, attempt, worker, started_at, ended_at, outcome, error_type, error) VALUES ('split', 0, 'worker', '2026-12-29 17:45:56.431148+00', '2026-12-29 17:45:59.141262+00', 'completed', NULL, NULL);
INSERT INTO public.job_attempts (job_id, attempt, worker, started_at, ended_at, outcome, error_type, error) VALUES ('extract-09200362dc0a', 0, 'worker', '2026-12-29 17:45:59.059692+00', '2026-12-29 17:45:59.837676+00', 'completed', NULL, NULL);
INSERT INTO public.job_attempts (job_id, attempt, worker, started_at, ended_at, outcome, error_type, error) VALUES ('extract-0f52325aa8d0', 0, 'worker', '2026-12-29 17:45:59.890223+00', '2026-12-29 17:46:00.205579+00', 'completed', NULL, NULL);
INSERT INTO public.job_attempts (job_id, attempt, worker, started_at, ended_at, outcome, error_type, error) VALUES ('whole', 0, 'worker', '2026-12-29 17:46:02.725982+00', '2026-12-29 17:46:05.688237+00', 'completed', NULL, NULL);
INSERT INTO public.job_attempts (job_id, attempt, worker, started_at, ended_at, outcome, error_type, error) VALUES ('failed', 0, 'worker', '2026-12-29 17:46:05.909546+00', '2026-12-29 17:46:06.111108+00', 'failed', 'all_platforms_failed', 'Every platform failed: web.');
INSERT INTO public.job_attempts (job_id, attempt, worker, started_at, ended_at, outcome, error_type, error) VALUES ('crawl-only', 0, 'worker', '2026-12-29 17:46:06.371617+00', '2026-12-29 17:46:06.841615+00', 'completed', NULL, NULL);
INSERT INTO public.job_attempts (job_id, attempt, worker, started_at, ended_at, outcome, error_type, error) VALUES ('own-file', 0, 'worker', '2026-12-29 17:46:07.007262+00', '2026-12-29 17:46:07.168336+00', 'completed', NULL, NULL);
INSERT INTO public.job_attempts (job_id, attempt, worker, started_at, ended_at, outcome, error_type, error) VALUES ('spoken', 0, 'worker', '2026-12-29 17:46:07.302868+00', '2026-12-29 17:46:07.957494+00', 'completed', NULL, NULL);
INSERT INTO public.job_attempts (job_id, attempt, worker, started_at, ended_at, outcome, error_type, error) VALUES ('extract-c9b4e5fe4831', 0, 'worker', '2026-12-29 17:46:07.973114+00', '2026-12-29 17:46:08.291636+00', 'completed', NULL, NULL);
INSERT INTO public.job_attempts (job_id, attempt, worker, started_at, ended_at, outcome, error_type, error) VALUES ('listed', 0, 'worker', '2026-12-29 17:46:08.400312+00', '2026-12-29 17:46:08.69353+00', 'completed', NULL, NULL);
INSERT INTO public.job_attempts (job_id, attempt, worker, started_at, ended_at, outcome, error_type, error) VALUES ('extract-554875b22717', 0, 'worker', '2026-12-29 17:46:08.690885+00', '2026-12-29 17:46:08.829279+00', 'completed', NULL, NULL);
INSERT INTO public.job_attempts (job_id, attempt, worker, started_at, ended_at, outcome, error_type, error) VALUES ('extract-2b6d39ec02e5', 0, 'worker', '2026-12-29 17:46:09.144676+00', '2026-12-29 17:46:09.258478+00', 'completed', NULL, NULL);
INSERT INTO public.job_attempts (job_id, attempt, worker, started_at, ended_at, outcome, error_type, error) VALUES ('extract-d3a39be94c91', 0, 'worker', '2026-12-29 17:46:09.296659+00', '2026-12-29 17:46:09.664184+00', 'completed', NULL, NULL);
INSERT INTO public.job_attempts (job_id, attempt, worker, started_at, ended_at, outcome, error_type, error) VALUES ('index-2302c6879d86', 0, 'worker', '2026-12-29 17:46:09.311051+00', '2026-12-29 17:46:11.084566+00', 'completed', NULL, NULL);
INSERT INTO public.job_attempts (job_id, attempt, worker, started_at, ended_at, outcome, error_type, error) VALUES ('index-00f435543600', 0, 'worker', '2026-12-29 17:46:11.117993+00', '2026-12-29 17:46:12.424824+00', 'completed', NULL, NULL);
INSERT INTO public.job_attempts (job_id, attempt, worker, started_at, ended_at, outcome, error_type, error) VALUES ('forgotten', 0, 'worker', '2026-12-29 17:46:12.538701+00', '2026-12-29 17:46:12.761089+00', 'completed', NULL, NULL);
INSERT INTO public.job_attempts (job_id, attempt, worker, started_at, ended_at, outcome, error_type, error) VALUES ('extract-b88eea611257', 0, 'worker', '2026-12-29 17:46:13.288606+00', '2026-12-29 17:46:13.30388+00', 'completed', NULL, NULL);
INSERT INTO public.job_attempts (job_id, attempt, worker, started_at, ended_at, outcome, error_type, error) VALUES ('extract-7c5f6388b8e2', 0, 'worker', '2026-12-29 17:46:13.335236+00', '2026-12-29 17:46:13.349752+00', 'completed', NULL, NULL);
INSERT INTO public.job_attempts (job_id, attempt, worker, started_at, ended_at, outcome, error_type, error) VALUES ('crawl-1d6243cf74f9', 0, 'worker', '2026-12-29 17:46:13.053083+00', '2026-12-29 17:46:13.413544+00', 'completed', NULL, NULL);

INSERT INTO public.list_rows (video_ref, job_id, collection, start_s, end_s, extra) VALUES (7, 'listed', NULL, 0.7, 1.2, '{"label": "x"}');
INSERT INTO public.list_rows (video_ref, job_id, collection, start_s, end_s, extra) VALUES (7, NULL, 'talks', 0.7, 1.2, '{"label": "x"}');
INSERT INTO public.list_rows (video_ref, job_id, collection, start_s, end_s, extra) VALUES (7, 'renewed', NULL, 0.7, 1.2, '{"label": "x"}');

INSERT INTO public.matches (id, job_id, wanted, extraction_id, "position", score, box, announced_to) OVERRIDING SYSTEM VALUE VALUES (1, 'renewed', '{"text": null, "picture_id": "ffb4794c3a1898e67b40779647ca2496"}', 8, 1, 0.9199999999999999, '{0,0,160,96}', '{}');



INSERT INTO public.outbox (id, job_id, url, message_id, status, body, tries, next_try_at, error, type, metadata, video_ref, stream, entry_id, sent_at) OVERRIDING SYSTEM VALUE VALUES (2, 'split', 'https://videos.example.org/hook', 'msg_9bbe7e59a3ca45b09659f0e8b950a536', 'delivered', NULL, 1, NULL, NULL, 'job.finished', '{}', NULL, NULL, NULL, NULL);











INSERT INTO public.pictures (picture_id, content, is_used, stored_at) VALUES ('ffb4794c3a1898e67b40779647ca2496', '\x89504e470d0a1a0a0000000d49484452000000a00000006008020000001545eece000063f049444154789cbcfd69b06e49761d86adbd77669e73bee90e6faaa9abe701101a401303013680260890120110242810e008ce34455141871d61d1346dcb21db11b21d0c8728ca1229522629090409810340221a0d80181a8d796af4dcd5d555d555f5e63b7cd3392733f7defe71befbaaaad100d9a0c2195fdcb8efdefbbee1e4c99d7bafbdd64a7ac77fff9f730d9c671dadc49b6167e4dd2c9d5099458d75b73f5eccc7b21fb586c5c96e3f0883dd4146a4c44e04a14844f040622c6e6128615d685b655f79af3ebaa81300b83b11118441563c52948ae0f1899b8f0717764e51d8aab313399884217061263222325130b1b8a85329a978320b7920b56a0235b1ccb54a2e5c81d1ae95f6da6d3cfe90e563f743bf196617b74f3e5ddfb3be73fac290f635f4ce2e8ea0518c9d0c8081016667235436c0c8992c0718806c1d6c310b4fc6e6ddd9fff07e7c0b3b1f535d5dbcfce99f7bef0ddc4f7c56c2da82e7900ab739342691051cd8383b93c646631a3842986350a12190a6c812ab9073ac913da41248452cb0c7684c4a6484e91a8a313e9fc15ff2956fd2e6bcc63b03bfb4a9cf85c546e67d954df68dcad8adda8bdd394736c266b39e2fbacff524367da5ab7f9333c07086331183847078b891aa96a2eeeeee3134376edc00c0cc3087f9e7f5ee7fa30f0520e73c8e631313130dc3906b6d97ddebdffa7a270740c034917006e004a3577d80e953c000103b3393304ba44010541dfadd85d3104463f43cee39e23deff9daddb0676631882328474334048318c8c1d335393ca6b7303d3ebf09fb7c4748b7ee7fe9ef3c399d1f5f3ed81ccfae7b59fcd48f7d52ca0dabc7964b882b6e30dad874895d76bbb55004600422c86b2e0700b8bb3bc1995cc8851194ea74e188080013b103864471d8f41635b0a01ab18710a0fe9a27fdb71ad3057272276776061c40dbb673e9ec5c3ffdc94fbf7d7e8251cff29d36985165383bc419d3ede4c100078c8c01720060873b8ccc1d0ea8b3839ce0a45ad7393f58749b1086dcfbc92ad8c3f1477eecbd2709e3d87781dd3d04140703e66608ca700f460c17786063e3e0080eba5a1ebfd9a07fe35ffc265767882feae2fe03fdb01fbffc903e32cc9efbf7bee67a99bf4c4767beb8dce101cf5c498bd65a734a89fd732e322372725c3d5820c1237b08a1658a703125adf002ad300543c839482a63110a5a2c50f8b77ccfbfe12ffc303d004208c37edf524ce03a8c4656db3a8441a500c6d3caf4c01e0076b0d2611dfb2b97739a77374275c946d9dca91257602f34b0ef0543deaf67f370edfa2ae77dd3467502989cc511ccc49d60ecd305020090810c5401fb4d6677fa20e49ffd93cf7784b53f9ccd9bc45ec73d79eacd398eeffac65bd85cfb857ffda90eb736fb9268e59559a2435f7b7da72bca573799b93b1998c93d00c1d08c458d83bb0308704c8b18c87d5dce5627cba39653e2506bd55245d8a1d36401bff90762400138d861ec20183900863b60a58ea928c67adc2ec7fb9bb8ac5bec173368a8ce8a57ef2380b12903805cbd26f9143dcd084cd111cca7e0c3143d161f87cbb6ada96df57243b15c5edc3b9937c5772ecc0c6718b953358613945d5994e0644025382110082400e1f38f5afff68365c9a30c0ffb07631cb5c93d5d94f66c1f3e134eefbffbf7be65c72f6ab7b3a8a14daaaae537bae39caef636729087e051a80d687d242f108dc103791413566693267447cbe3c0314a82511b93aabafb6b02923fdab15efd15affd03021874786387dbdc39b2acba7943b23fdf2c9a1933a7b96c6d5ba52a2bc8d8c1ceecf4cadd49ee64f6dab532e50a44c2cc4ee464d3cd7a7a7c8c9c69189fba710d75e775475c77c32e938f4c95b98a293ba0a0ea346d016434dd594eb047eff93013fed9dfffd696ec670d2e5a77c3385f9ebab49b312385117b6f376b7c7a43cf7cfdb7be73e72f8dbcc93610510853147ded2b5fbd513f446f16087b1234c15317163399b7d4058d940923fbc834f2c9e2b8958614256bad4624cc8f6ee4cf23efb0436835e0517ec90098b9963118379060b0aad76f9d22a24a3536257b554af5b92fa4034653d83732250711b953f5a81eeebc74cfb3cd248ce7e732ee1b2a4c05ac46c8cc23a3323b995fbd9092388263da86859dd9225c00feac38fc59f3faef38cd8158675ddc8debc031a6346a8e2194da0fe3f951c47a78211ef7babe50ed241c6955fe0de2c92132bab333f914f8dc292d129c1480993957114a2935511864d5bbd0592d44d48f63975a825f8568fc86d3ec049fe2f354db1c6235c800628739087035713cfb898f3fe1911c9eeb8b2fbcc4b7ccc895cdc8d801371033e03086dbd5ab5e6dc30c771198c1ad829de1a0c82c9078ebe6e3b68b3cf49d8fbff6b33fb962cffdb669422103e0e434255004861a2a232864fa5004f82b19f5bf39c902c00ea3dfca6473f011ba0d34328de011a4bbddee727331e4cdaedeafe1de977ded9bbc5d57b91ceb9ef970d1a794d888e0ec46531c035c4000080cb05088084153d2d478eca89987f92ccc121265a2ca62ac59c909069160668f129c29184caf72a89e891efdca5f95e819c17eddafa6bf169137bde94d2262b5b2810b0513520ea9cdb5642f94d8acba6b602107fb14ac0d60031bd8894c297080e5c815184aee99d9ddc7fd46f797c7527ef5fd3f9af216c3a61140552c47cf5e0bc3993c40b90e01c6ae4cca34057c62d0211d9b16ccabea43ff75692cff3b2c62163f647aeed5dddcb279312bcd82b9ad5b7d68cdfab77df5db1f7bfd716c08ecf6dabbe851daf928e24d9769aafcc8252a45e3a8212a4795a81295c59895d8990eb5b2bcfa19a6a779e55bff5cdbf0d50ffdea3e00606436ed17ce5e555595ada0c6a6110a710c4d69424918d0360b112965a440e4f0aa62c40672c7943d139cf89004a8c520b0c2a647f3b66efbd6c1e3fa280eb4bb3b3e7c61c1e32a02b5088929195248cb2af341a57aa410dda69cd9d90d30820287449a5eb5821f5d5a9a32fbd7c6e7dfda34336b228b6c915c5ccdacc206f7a1689f753fe8669bcf67c7f4fccb9fdce7b524faacd4e09582ddc91e9501af7a4f6c21a8b0095b981e53894ccee47c58a353323c7d56ff7c0b7fc6b464afc6a35f389146ef396776536ec7ee44afafea29ed62b4c490ea95c8a7844bae82a691f9d55d421edcc40c39e718c5d54a3f1c777319f62bec4f65fb2b3ff92f9e3c221e2f59874ea25b34ac0a9f0c72e3c1381bd3637b5a2acd1453ee62200729504185514005b0df7ce6fe1d7110668f8cc448f04302450c66974063edb90152bd18ce6e3c71cc2d721e7148ffec518d81c3fd8ec367b81a8fd6f18419b113fb61d5d294fdbe02ee3c9a12185ded81aff92dfde61f76aa80a7a4c6c940c63154b19dd43a0b5bcf14525b16f2301ee76bcbf198f7816b1489067577a640ce7498d843ca36a15dc24c1253d3ee079d37c72d967e514fbc39f1fcfeefffee9b6da1fe5e8381b530482bbb2c339fdce9e72f6dda2d5febf974b00edc3902c0f61ae8ea35d190ae3ec8e7fc90bf65ac83cda37b03b4849628308b08c524606fba26763176c143bdfdf0a590b8d83095e7d33ee1c40eb6ab99f6c38e685779a9e11083d8c046fc9a78f4e8ad3fda413fd7f6f36f1c138c400e7705dc488d6c7a2723d98647be31db05976e11cb6cfbec2877d30d7d7c36cea586c8b1ba310580e1e10ab6f4098b1083186aad2251d13a2db7971cebc9524fef7de8f98ffce88f1ed71dd6b7a35eb60942e8b7bb10bb118bcbba7cfe9c77e989671ed08eaf6febcc79e168e0119ee0111ed9853c3c822aff2de7efb710a5a7545e8d2684c24928841462034fdd6c49d15546843cd6dd5847a2a9d87ff52b3191d8af7f8364d3b29e3633a7099138b411fcb50bf7dff826a767041e05f0d7bcdea15405143a2d0a278c6a1ab8b41caf2f375cf65545e7b24ee373badaaf567e9c6a7405c06051f3437c39bc61c355f4e8baeefc623d1410af9ae6c958ae3ffbb3cfcd3642f7cfe6e3aeb3be63d5b137afb3d94c5589f9e1c525cf9617a3f588772f36ed62916b259f42f1d51dee9fe30afc2f52f87ef6b573d99aec5c76263be3d1d94912cbb29b5d734a14c825531c7ee7377e3560feaab0fcaacb8d57ef7cc07481a6872b41e9b0c54ef5beff06b7ebe71f8518d38d74d8080e2fed640a370235714c6e8b448b34a845ef667a14cf83dd4133c6e40d14a003720817382b914dcf0823071b721ee6ab659c1dabaff27e355c746f3afda274d9dc92c591532c19b58410ccc9dd0319ebd9b5a30abb5c1d49b5edea3869be88b217ea857ac1b4f5fa1466feff30c294022bab1368aabb21c4429c4aadd372abb5fefc4fbebff577b66deb7b62c0a66b834730d014d9aac30f85124098ba8402d094dc1281af3048ba02ef417eb8af9daf804f85bffa9631b8809c9d9da68e827e0e24f3003dc2e04e26514a85fa58ba59f3d491e966dc1b465bd5d3ed67cebac5c9314c2d8c6d5f4d3990c2a6f20854d9a64481e0014839777938457d7c216f7ce613cf7f797cc3ad1be3e5679e4b5135c245cc599d0307b721302f67f39ba9be7cf9e25b9fbcd1f296690feec115ccc4994888882810140806520a8e068846f24a654c74c0809d40577b1e81a7a2dfaf62fbd555f8ac65f30a261feb824256da1b81bc650a01ea64858a3a9a1ab9a4b91c1f2dbc5e462d2694dccd498999086ea46c22f05059cccdf7fdb89c2d094e3cc29d3cb8814445c89d98481c206277320231913b01648ec460507e047c428d18c4e4ee7027808d851c502272f20a6702138a838d0305735552162f6a443e9bc5b3edeef4068284cb3b6bbbbb3bde755dbeb9d5cdad2f7c2c9d3ed82e2eb6e962679771c6aa7df054c761decd86dd2812ab27f0b1d56b75f7b496373ff34c5cfa5b5f58f72c1b9f6faa3f8490b1a82747aab58626b0141f1e3ed6c8ad9b2dec0cd831ef395ab67e366ffbbacb65581d1fc5d40e795759586a9556e5486539566810672562b34a14ddc929729062b9688e91ab8e2904f3a4eac1899de10a263b241086292f01a63b200082e92f011cea4a25a817e7312e4bdb0e331e78e9ab1c9bb21f8483c42064eee65e998941d03170896cc414a3071b882de86004a65609c400b91bccab101dca699a5e704acb1f2d5972f00140f9eca84dec803b81a70867135c44539dc470027c02b65800f3221862dd7744471e4c3a3ec6bdd85a2897f38b0f6e5e6cfcc657bcd5666761356ed617d22a8ce079bb6511191543498ca7ce1f2c1edebf51fac7ce1f5e775a5ceafa21bdb8e2e3601b13e3108913bb28d5e259a149c0beb632b09073d130eef38642992d9a93f952bd21c258b70492145b2935f1a0e34e5343c19933e9e883c4c60309c9504dcd8c112508432b1575b84dcb82d8c9c14cd5ec9504f655db68a86cca06272207a9b10a1518771e8e78793a1ca7cba5e7c5edcdb966a3c4646a0a33104cd892d4e095b46fbc8f56039384a69411ccc01e2c4e523d6a2087181913014a8738248f9aef2027373a543b9f156d9c5e09e0571fc10f7f35edebaf700d880e4dc343c9056594e03a13f119289c3fec538e9c4f63bab6484f7cec17ce175ff2566fd8e9a2dfafd5f7d2c68bcd4e38b286c8d7f2e56367f7baf5c5aad6c7981f538f839f5d0ebba78ede2425eff5414555140aca41259104f10816aa5e8270f65d48c5906f3d718da395ba76ae31842e500a50287bd5225cab5b8d2d8f5a2b0a827bc498cd091c672108046a63e9736c16703637c089cdb4c2d54cc0af69cc3c9aeca0ec0e907320871bc30013475364b16bae5f1efdcbfffe27bef30ffd95978bedb2b310c88c4d4081aae03cea6616f2b2559433b13eb1a634eb5510a2f2e0926a5d8d98b3cd2bcf84129889dcdd682a37b93a4d9b3f31203ebd336657d05571ed0e7277e7a946a669f9b2bb4d6d7e2366b0c10c74c04f60a806731019538ed8bbd74edcf8f40b9fb878eee1b8a9e33e0ee1467bed4d2fbc60672f0f2379a110db93e36bc767db412bdb60e227899fdc6f3be094fc94c3e938e6bdfaaeae7663ea341a3716984370616553720e8199459c189041ebb66d693e6f39f4862aac2e56ebde090c117010b8938439d571affbb10c69d634ed620bad066903471ecba86389d153e0316703bb999013d8a070874ccbd77de23b381ea5e8618ada62816caa0d8c9c434d0b9d1f0dcb1ffaaf7ff8567ec3fbfef6fb164fbea34db3d2a2a0b6293444a49b505f988707d716e5785666b1875d06e9dbb6ed07760926d969f9e062b9afd7f77c3ce0d470c4e8cc056e4200a9911f52352772660f3a01864ee404323277221888c8f930d557e597c3ddc07cf503bcaad94e30216276888f6e060c6485dde45cdeecf3b2d89ed507835fecdab55ddb734454f5c18bdfdb855de618668d74b55056aeca31adb2259064a741ba9a56ca2dd19c62a5301a470794d9c841818840ee2824a5697cd6a159a058efa431313372c9c50a5100b3fae068dc6a946bcb98922cd72eeb8b4c4d0842a001565047266533576fd0388b931398100c5c0fe0ff216a01e614009b027530aa0c9013bb801c086e44d6da56fec5fff043ef88efc4bd2369af6d6f8fcdebda18d266ec39aa78dfd8cbc7f3db8f1d5d1e37bbe8e76dca6e1ba76d608e313901542a1669f1c465edd7d65f6ab5626a00272000eaaf8aac70666330b1b3998118e644805cedde20d855f6e5602337720381a6dec00467118c480844e480ba7b2557f2222e4c2a66c8c2de50c4f268569ef8c4f3458e9e669f01041d45c835749cea484aa1949292385743343884209cc1d513a7c89e10a29219c899200d4764720a42025715d1931b4b4e3bf5be9bc57e1cfa3e4b60666b22c15d35bbd5b699bb491ecbe6fcf27875dc855557a57a931baaaefb7ed3f83e3455685f2d3b37f0d68dab4bad0be556119c27a2845f9120fc1163221865770e48000c4616c81ae85270f46ddffaa77ffcbff8f9a79ac77b9b35ed75f334ecc72632e58b88dbc7ed4b4fadeede5c3cec70a1e5a178851447b66a2db75e55508c2e677194702eb6a132b8da60447eead2d9d4349bf27f0f8018114f60d62b7b30fbd4612282b0bbf9d4877376333893193b1d70d32b14e500823ac3cc40ee440c00c5dd84d2bce929ef13af077ffede3ade7ac3fdcbcaed829deb28352b8145a257a320f3aed9e7be1279ade60e27e2d2d761effbb3ed03e70b9b176e202c26aed042e0d0b80887a97d62b345bbaf1780f6c300f614231100b25add8c110277bced68df9cc69ba7e3b2dd5c7bf94eb9f7f2bda7bee0ed3e276b871c50e34074d9759b74422f3e78c8bcacd66c733be0e6184f3c34c502931b29a83eca5226dc35100c60375117909125aa332a478e1b8837dff6a5ef79fee71f3cf98637e710ac49eebd8491f4e171f3e213c7774ebbe7c3f83261338f75ac990281dd4a6e929a8d114a3ceeea7ec697243df9a86cec54a9ad48e6e220b89181210438b94d649aa9f3c9fc08be24c00d4c4c20729b42b13b11981c64ee3ec1120430839d8c49c0cece1ee04a46d5cc8bf94e0b252e5147663e596cef6bb33c198638e49ad211416bcdae2909ab97bc1f100221989943c988c9598ce0f3aeebbc19232a67227372177201225537c011b9fa689ec732a4b91330311acc8c8819e2a0443319bbb69c34e3517779f2f19f7fc9c6bdd6d5e36971f6e2b323f7ed357eeb97dc7ac317bf995777b6fec1411f3ef91869e0ddbedc5d97fbb95d7bbbf679b500c1814446460e78980273f042c21194445ae158c740e548fc3afcf4bdefffe85b8fdef5d897bd615f2557449384cd51dc8474f789d33babe6d955ba4de39de099c151dc40e6dc4431eb937830104a6335b0b10e2c39aed2c3213d185a409c17f02416c9c120926a9cc120132221b8fbd4cf30d034fbe46e4e533d3cedc14236a58cc61e40e46e46eccc5634020276d4a903481026665640893c046829b3d90cc038e4d4763a96e2e6a62c419538b055873039bb1a7b6261aa2a54c5503557af955409e00076166834088a579790bd38d5936b270519c19dcc54a7241fcea6955d8443a85db33f3dcd4f7cfca75e8a177ecb9ef66d8cb2aa08275ad01ceb30acefbdf4ab3f73fb2b7ecfe91bdf3cecfc6ea6b1220eb4ba79eda99f7bfee59db93749e627d5d5e10c9f521340d99c21a1c9c7a959d6da02ed7637241ca57ce3177efad9aeec5a7afc411f8337d2cc988d8bfed0bff86747f34ffeaffedc972cda3b913ec3be8eb1e850200d0e5d4c26c784c601ec3e91167b6020b8a3ed593a59828e2aa2934c391683c8c883d93413464e90a92e22767fd412e4692ff64381ef80bb194d659fbbd1843c32b3b84e88231309d8c9949d890c81dd81aaa2d689957e435cf7e3d65ccc99c1555db556289126e2eaca60a240ce5075cb4c631314114e82000acee41ecc05143d84e4cc467010449d5d22135908ec3e55771425118956b221ccfae3677fee76b8b75c8cd7e665ded8ccb5218ec781f3ae0c2a358d96979f7cdf87bee5a9eb364f9b7a7757078f37ce0bbfe5c693fdc56e6cc773ddb3081d00af03c24530b885ebfe8ef3bbfba6bdbedbe9cde5a9eed3affcc4275778130fc7319f30ae5734f0ee47defbded976bfacfc445bafc70bc6599031e74cdc84b830005ec8a774ae826064550017b210dcd94760ebf47041ab9d9c559c44970a728a82488800dcaed048273feccf065cb1f98840209fea61f203d3602aa8a76c8bdd0e144f074f1537133911fb84ec10b357722ada2a96ee59f3e98c1f961d6cce9813a25050771237cf016a96dd88434b155e6b648fe2c9775ed79ccc3840264606b9a8c7aaa13ad74aee248ebacf95d49c55eb180257ade44148aa9ad522dc2ec251978fc6db17d7f56461cba4295828d5c0ae45ddb0ea56c57ce8f7f562c1970b071dad9cec52282036fbe5f58f9ddf755dc5b6518f8030d88d009ea8640c0bf9f6f5b3176f3fbc78d0b4abe7f62f7b2f4f345fa0974dd0131e1673bafe2f7ff087875157dccad01fb5f21ddffcdb83fe72a04bb79ec0ea21c64e4b851b1f20070641090a66b0d0c43db5a8a3d2b6c5e54c36a35ff6b5654e0407b14dc02f02b9034c4eece474205711685ab86002086674a042b2dbc4b3774cfc2a30e00c21f243a822f894788119ee70306aad73a11050f3e5938f3d76f1d28318621ed575562c90044e110a21d25a00712f8cc0629146f14df4874dda792c95d40434d194041a5cc54d60ee2420c44a6ae098daa2b9bab56d4bce65acccd2cd675e783c1bef7cec7c55af4b9f584344809a500473222275e42a41e661b91fe63ff47defff0ffee4d33e3cbf6a681cb72defb89ecf9a0579cf52b89281d9c97daa290054230f9ffe65737b7c6611fbb0a200153febe6f538e553ec9a1f7fef8fc50d75ed6a7c70be8c295fdebf71fd56c1ed1887ed7e3f9f1d9b723f8e32916e3055b05331139c261a0cb379b0482eccb9e57e865daf9be8c7403184477d08d2007272c681b804381f666f2aa52678ce27ce321dba0a878a99194a0602d32b5d87e99e009b38e9c49c5601a7e04ad09ee462319bcf67a6d96749b5fa3834824e8bba5788111105372dc29cc42d3fb0fc99a3f9d9ad5b6c612cacce4a4400999845d389a8424cd410a99155688a8d5033e67d9fc7408189dd7c1c4a40b76c4f9f7f6ef7a43d49992304302202b3b12b6ad57ddb08f3388e65b53a7db049d8cf2029cc1779cc350fce7a7c346fc7b0d54208ec13f777aa96a620a8c1f3e330a212ba66c66e65ccc99a503bbbf49ff8811f59942e14ae454fd2ac0e774ee618f2bdb4d8d53a86d09a4155891dae20879b1388dd0e45e8c4e998b0e3e42078093434b28fb58fd06ae21201211238184e069aee117aa5c384ab30ed4eee07050cccc9c87daa8499ad4ed8089bb2335c880082928345ddc11322c6aa35c454ac823c2d78cce74f3c768407ebcda536422a5d6ac2aea8ba55002c1c0c28f05a6a2f7e76bc1a6f9dea6cbe57cfc44ecc0c07d8856a201523224750176681d79c3d5636e3b699991686343191c63a4ec8489c8528dbd48659c75d1e7721c55251ad3af26c9530e63ce676b6bcf3d273e9e91b5a96c2ab9ad7c489104388eb87fbd15523c1c9cdc8c9492728688a776c7c037253f8b49476b70721355d5bcaf813fffac74ed26c056a733e6d1bcdbba6d31e973c53e55a94037735abd7a10d60ce4035aeceae579cac294c285b21320ec64c5c4572e221f818349035b0b9fadc210089313b2666d78131f2ca7885e9e2af195077831fa2f0413843022122f0e1e14cc604262209c66ca152aaa9f128a0727d85a7aea10b6729de2ffaa2f3b961c3d147e11ca520675b2bb6a1d92f8ff2e38f85d393aaf6c062d544165843f0104c1a0f339219c759882d71cbdc31cf54a36a74c4213b5334f5cd6657ab75ddb2dfeb873ffc71771fc7b11aaac2918a898a189389e75a54c1de0a1dcdba276b3e7aef7b7fbeca7ca7b030a3b0749a9d5d8cfbdee1c9745a0106d38991a2307567d566182986393c84386bd232af7d29ab7231d47dd6b1260fdbfb678bd49ad99ffa53df55eae06e4d945ac636718aac752054507552e7ea64139fffaae01678346a1c8d231e2e3339c1828b98040fe47c989b09dc7071139f22ac9118b33ad981cfc5cea460133a906c047ee0dce884c8818dc84988042486e93f89312941427427978814fbba0fa9985f1e1f952ffca2eb4fbc31b6ab2dba8bc26735ae47daf6b61e697b31dc1de5f2e8f176f5e44ce7750c56db3486264b5b2459882ad142708ae0562d18823a2a5811c71a86128a76248bb106a594da954176fb3e76dddbbef00b8c6ab3e84842560b31e59c831011254ea6ec6828b697bbad1273db7cc3377f6b4f52dae33e1e9ffb72a38bb4782c75c7a6eec4e6ae50a3ea28ee655a632101266c3e345ddced46f3e656bcf1deeff9974b5b520d6a4214ba86290fc2ed77fffdfff9affcef62239cfb87299aeb087718621b4b1d40a64c98c8fb10070822b5616fa61526b22875312a156340d973aad52dba18314006672399fabd7004f3000a00114d1d286116e360ecee06f5a98fec4a1070b5a929052710ab4fdd681003d5e02e8021575fcc3a1b4768693b51d5a16c142af3e0d8bff18baf576a9efff98fb7e9c66e5f0144335a947d5c7ff0e5cf302e5b5e1fc7f53bde703297b60b83960d0baa55620e2179ad1293116223466e1c8cbb5d21aed6754938b8abb9893333403670deeafe940b91b621682d6de0320e4c528d9a7464a8a3ee7d56c7b4deeb596d9fdc4b1cbad3b52deeebc947eedba576fb5c73c8d444e30343f4406b52062878d520e4a8dbdd3eb5f34e679b9777bc0ba1463171041093339b3012bc61e33ad072b92ae59cc5c9dc9c8661a0099872716f6033f38e2dc01b2aad2129b143a88a6255fdd4edd8bd0544100c5040e1020641400606839dd89d54e13651409c48a702f3111b04139835f513c9c17592ae3a3b1b19f9c4522739282dd8630c97bbedbc6900cf7534308780440fb66761716b9f87f7ffdc2f211ead4773911863c9d5a916a2c26310aa14367beb5f78f8dbdef63aa77ddb84117b124a29e67194189c0f5c7125528e60383391081923092a93321139b3f120816e2cce5fdc5f6f57fb8b21555dce1756ab3b40d121457373dc9dfbe5368de5b83d6b9b7573731b966775f1f107f59eced7b408dd92aa5ca901746ac8d0958c368426ecf7bb6e16db383345dff7bff8af7f36b900e170dda6ad14040f626d3f8693c513ebedb322217a66418cb16603dc2db8776ec7a6375daf795d99b5d51a4774b0210824535bb1ac7eaa7ed3e4c469a64c558a130c1e9c500a012e3072855fb1bd08444a50222213a260161fb1375f61e0be9a277ed06b4e15b48388893d142bab93e3b1df2e970bab75d78fb5b2690cddea477ee2172c5e4bedf1e8a1d471b1586db7978105e4c4a862b169434c99b0b5e1579ebd8ffee157bdeb4dd22e502e34a8a1a42e64ad4607619b318cc499410c38a80a6cead78102583cce6fbeeb89cb72f9f0e5f593abebdd68651c0bc0298af0306e25e062b7d92d749dc2c93bbee0eed1133ff6fc47762d6b0c6b3fcae9b4f7b6a27502ec706be1aa933a65950162a121669829518ca1b9385fdfa8a76402678713199c1dec0866f3243777bbe7e2ec8630982ffbfd8eba10422ae6e68deba9e92d1b5feff5712fa7b0b992a88b4308d12105c1b82174814edc66cec2ee0263b6a416ccd8c8ddb399b1399132333398ae6a3bc0d9bd5ee57174d51bae7420734d7f36457b17182080d341036170aa6e10bee8b75192b40ba2d9be343ff953bfcae90461919d869a434adbe13c7611aacc7016b88f6a4a64d41185b1df049dfdf4875e78d7bff7ba65bbacbe6dba6eb091a338b14294d9084a00b151a8a840e4a92f42040420a83435e53bf4e06d4fbde1f6cb674714db182435bb71078e3e43e6bce6e162a9f757916f5dfb9117ef5faedeb44d65d44069b1d768d20cb98289dd1fb136f50003901142b1b16922dc6a2d4d88639f8f9627b26e50033b3329dc26d182219a1fffb7ffcd0ffd47ffc9170bd7b15e0025356cf09299b8859e9a3e66e31b7d7cbbe627a1d7dd1b255422b810228c4124cc91a4a3d430034a32320f0d729b4b50a7982a731f30448ce287669c0370366600a6d3ce417072222777e509607126ba6a5039a6493532c6a196311087584c9b6e4635b0a4f38b6171bc7aff077e09cdc9581af7263ba736541bc135971c48e04ca01042350cd954631599775dce69edfdcf7ef833bffbebbed80a5f6e5f5eae5a75578612e96462023893111bc2a445334c3a8a004846c42d79c3377dc9a77fe2b9d931f77d9a0fdc89491bfbbaeb3937b71677ebf062b37fe3effed2978f371733bbf00a9e8fee65b46279b668a425d789ee30dddae480321470f2c0e2d9c640dcb4c9b22dbace0c9192b8f0149ba76503268f66abc06fbf38bbd9ea5d84d56a991d97fddebae624e795d7c77d7cbd9737ebf826af4f428fcda34b819379600aeeeceec2de0a02dca1ec457c4c3eccca7ed9f7415d63ca518686f7498646f681470945d82938205315e4049881fd2091e049fa468fb47b87c84e4e07492fd3f4d9d9dd1cb4deef43084c9216a767db3a7857d1222c5c92d65a6b71d614b9562327ad0ecf22318954864410d1797f396f9755daf36d7f318468f1f8e866b52d26661889831c3ce9ca756a50933860c44ac1218a5003b9f49571f435afbb5e8e9efdc90fcd87d88c75d8f7edb5764bc3a5dc7fc37bbee4c6423fd56cf74bda305be88c5cda504a6e82641d2258b546093ef502407ea849d408c1a902e620558aa1817b9254b3068f1305ea555aca043dde5cdef89e7ff4a13fff97bed8250fe3e8be6b9bf938cea93cadf98d3ebed9f3eb5c9fd47a0d3a039891ddcc2912253266687065a8bb05b7a01a4b8dfde56abfb9b6ebbb5a73487de09cc2ae0d7d1737b374396bf64d1a1a5412078b13393b41d9000ae6624207baae5fedc246444c4c6e047598c34102188be4b1ae4e4ef77da994c61a3ff0f31fb2703268cc863294d962be1bd781d9cd82a4e049e1a623bc9857104382c2bac5d19877a5946577fd177ef9d92ffba2c72ab1790e4c440606110b78f27c39a86927fb8bc3a527a302e7412c4bddcfe4f6c5eef49bde686bebe2f2995ffa9537bde3f176cedbb87be668b79ff39ad466bc59ef564db0b2abc60c174fb58c1e536a935587b3e1ca28020a520282bba6265a31c0520affeafbbe6fbe3f9df3ec1195fc11ef19ce6eb35a6e6c2eb6fff8bb3ff207bff30ba4d9028911ad2c697c33c6b75a7ebdd5c7d5e6ee2dd0001073f3ca1ee86041e2c41eccc5113d440d7144dcdaec7238d96e16b5a26d46a29e7c1fb9ef9aed62363f9a9d2d6d43bc89642c46079afb540eb8a9bb81264715038bfb21ab9a52ab892640108088d94d53d3f543ade020b39ffcd99f37392e484621a6d6548732a494ccf284658fd565ea4f1168621a318daac350624c0067938b7ef7cb1ffaf437fece2fe05a88b27365b04dfd2422270151bd223d4e2212a7eac44aaa559b59f7209fdb2af4eccda27df9e2a5d9d73e7d27961d8de3cc77b1bff4a159cc2fcfce4f8e57c8bb79db155307c692675d578be7b1cae47072851031195005082ca45a4db509cd6eb7fbd6eff8f61fff6f7e4cb5244a6c7ef0123a087719deaa9e988fb73f437ff36ffcf47ff49f7ce972f5d8f6f22ce0b13abcddf35bac3e6e3a07d974074de457410493c31d13720b3262881515993186d5ec5abadc1d85daeecfa2bbb357a23a4a1e6cdbdbfdd152d6a6698c6583ac14c82024ec07ca1d88fdc0db987a884c446e6eee80313158009fd4e1200f122a3c20660f866628308633572bc47032af20103c3ac498e12680c384a05ebdb81088d9cd89532ebaec8e3679dc5574a9a95627217c9de8bf3023b8ab083b01503b78381cd84712b86a6621120cb61f517023ecb1578672cda11a6b4b8e717b328f340e8450067362253035b5383c08d124c465005e090055b80216005387c4506a6d9b5913c258fb659c43cd88d899614607691110633c19abe65de8e6f4f7ffdb5ffbce3ffc95cbd5ebadaeb4bc01f571abc786e4340287d40c3e3547d9a61d127e256e22f2509d252ccc2ba70efd5ee0d1335727873903759e2da9b9ab36b13f9ad5d96c8c8e6907269e68d293eced4a0ae098e89593629f8c40446230260748a2945a8ba91293846c700e08d10d13c2c7b0a9f4270a4070a8b25f857ab0b31200a86a484d2d68dbf9aedfcfbb9667dda89b10193e2ddf49b241303702131bdc21b8aa3da7dead121c6eace6a6620e532ace3ca96f0e0c0da843c90460f7e010031c76a018fbd50581b9dbf4f707d51f5930686a5b2b4c31ac77eb649162b19c551a719e48ac78d518b2a7e63a956ed852bf2dfff81fde66d9fc91eff863919e509b0369b2a170069939b8f2b4314c3c753fd88b0064e4140b98d3acc7d0ce17e3fea28d6c64f03a81d241753e1ab916d8c0938b51dc920c809a894711325702810e6b77cab8696a2e03d3d41298981c95886a2d24dcb42da4bdd81a42248ba59ad31460a616870904168c18a11a697577b7a04189a606614c29179590863cc494b679d87b4d0d4db0b84e32dc43b3da6db2e27237b81d66da6dda24450c3a157eee30988bdbf43493a20bac502794a9ef3209e626b6ecd4093f78173dd20cc1415396077830a1a25a4b5d2ee60e341e295aa15ea805459efa6d53123ae9b39d4ae6c40ba127ad442b79bfb953f31b28748080e078b4231eb276e58304890f6a8483d588336527923072f2a6ab02048156014d3d07216507324e7ade5eec7388b56d6b883584ea74d5ef0d20bd5abb53f937e55a6e60814f6017c81d0ef2b69b0f793455278d4d5b4d4bb547a2dc89afcbaf483a8d084ee6300394883d3898888671240e22624e040ea9e54614364d813b1c06162272670654a7cd115754430731112a1d34abec66201ce80e064ce252813a33ab4f0495a99f7ab540a7d20f66042287f36bdd16180087944c8453b31d7a65db979db7aa71a20343199323a513408a03f544abe990693e7b3aefaf77e9eda5dc70ef1c70caa0092e0ce4815e258a9a74d9d34dc76ea04ae4ce56e185dc6350776116139eda0280324c3490ce6a391dc61bdbe168bdebfa915c8da9308abb1db65e3e48b51e4d1518c44ee22493ee1c2460d90f7deadaa927ff833ff483631d67cb054dc8838757a92accafbccaae54cdecc44aecc44668db566bd652ac6a0c8188befffbffb908b380989dc984944c092664422eec222ec12590044898fc081aa360884e937b1cc0e40e729e94ff4613575d4c6295589dbd38467826af6c156ef04a5ecd47c5583d17e48a5a6119c8008f5a3886d03688e2019ef0bb7fefef6a16b18a1abb4e160713e5914c510d0a76778b31f6437574b9b621ac94a2d1c456563cb2408088bbf82bb294c338f80b5915cab0c2621ccdf950f5a8b80b80497a6aa4e2f5486dd98fb3ddd8f483940ad7a9dd7ea5549e62135f7d659aba49af34b5d8590c9098d48c0219d937ffbe6f5a2ce69bcd067c6056d3237d1fe9f4205331669bac3727953edc7d1cb65d1be0ba68ba71df0be81bdff30de41e248988c82421242353e8e422e00c16304f0f67712103d5494d42078ad1c40032479d0c87a654124613f5ccbdc22bbda6674aee6e6666d55ccdd5b59a19d4a0163804671afa1263342f05f9895b3706ed991b2513172516d881780e2db5344d63796409861c22fec0b77dd35887260646b8dae10b5c881a36127727537e850fe6a4137a620c0bac8594654234cd626673f76820478d3a99469a5b30efb2b643990dda162d6c5c9dc88dc8892792f5a1e700c6215d7f149f056c3e015d440a77b621ef67aba3a2593d0a11e150664c110f50a20c0456c2441eb842badd1dd0d408b404b08d43741a36fdeb1e7b6ac89f61ef9d02b93179259d98de9393a14d2c4f9ed456ca3073e8a44038d09326aea281cccd8c70f0e93a3410e84a50ca073eda2b223323b249fe8b0331d126fe131389aa726445617669685d37bfff8ffdfe12c61cb2b283c9e895678c31aa96d0a47e183872d1fcdddff38fdad96ceafbe2cabf95f8c0cff203a474584a4653cc3fd43822e204161c48ed3eb9b3103b133121da0406b189d7a8b5a9a5a91ad4e4600f3a3db5bde21c3259154c8bfad7a913012669542db02c9a54b6ebe0759682d671b224b8dabaa6b5e2eecab0c940f64022803165414129ae75726122b614b0efb75148ac36aa9dfb1cb6322cd5175a67756cb534364653719de49d7c2592259f144357ef71ba8030b60aaf309d3841640793133998254ca9cc24650eec93bb0dae6c32a78705f104324705559856f3a1e38031cf07709241a8505409dc7a2dcc50afcc52d4a5995188b9680a5273202a6dd7ee767d1303139752ba24431e11812b0f4825d8543b1927c43117888a16580fed035c54531da8e6203375b25c2889532571b20a4387158f59ec2a950898764a6207aab14eb18ec841049a96364fd41d90b9c35c48a513a3522f6edfbb467aa7bfe816f37d1dabc70063227298a1c2636468059c111c005522152b875d995336f368fd70b95ce8c0fd7c86666f21e7403c6cb6b3d868cd21c93e8f96624f18e03d05e6e414dd4186e8eaa8ee9397ebd4151157cfe36ed62dfadc0bb756893d98b108394d9d7c03ead47a370427329ada5e07e2fbc11c171324ec0e28b9b2c35d8bd43e956ff913bfeffbfffe0fd6b1cee382d156835909240e94a20cae66b04a1e254e507cdc6e2fe7b3b990f57d1fa59dfab007e3aa036ff570874e1609e26035a8ceac766a494ddce0352662765504272676d49c330716389512cc1a228256ca6a085307193acd2ea862b20fbfea33d295ef0ec19c90b56f1a222d52fbdff1ae2ffce8873fdac555b61ec4446c0e2172f39412398de3d886695b39f80d0310183bd4c5dc11a4e4cd32e88a879b529acbb393dd45378ef3d8683f70d99d5f3c6c66edad79b75bd73d630d3e393ebe301d43da1ba7b6cd59277c460083c1c214db8e67d776bb5d2391a6dda55a940833b30422a68c83de43c5c5881993a1ad4cb2ac47c6bb8155271623205341a5c4594c66facd7ffc9bdff73fbf8fb25edebb7fdc1d8b902b22a239354d574ab19a39c8987331671042aca60a630ed3b62fc47e70e0a32916c9243671304c5cc54ad47c54cb228fb36aa28e28830f5e76421ccc68ac123c8073292105d7829ad947d14a319a44254c94ea83fdcf15e51204c08ca63ac501153223e746e08384fe68d530efffc41ffd03ffd5dfff01d23d798ca91bf723078e22431946b5c562a163e6ab9d65fa288ac6c17a6542b0107f32e2f7bffb2b56eb3bc7c3fde1d73e2c67e7045e30cfbb6ebedf41d8a32c53dc02b394e8d67e71bcbc9c35f7197dc9a088493fa914a10ea96075d9f7439396bbed6ed189993aa9a0e46c8cc63980002a1364041c8078264cbac289f53ea53df435dff781c3ce33857e27f2201682ca5256fdfdfe07ffd1bf4c43c35b3a694f7c67c91bae9273edbac6ccd4faa3e3593f9efdc93ff11df319eab885d646046a50a6c3463819265fb9859a937b74231b5baecdb83e1dd7373717d76edf59e6b5d38e422dea2970825b1e415a9c2cceb7f3e58bb3e58b47cbfb4f9cde16d7281602b871266233aa5321371d0730bdeeb4928915548900aadc30cae666b4c7560b1b6a3bbb75598fffde3ffa9107bbd6c20a2e22523573142594522207800fb5160040d4c9315a9db58cba5ef677fed77fe0ddd7f36766c373eb8ffec28dcbcd62183b0e5a6a8a52b4b248050daa3dc857cb874dd0a79fbcbf6c2f4e17f79cf7bc28886c0a77871842f5a42ed52da5d4ef364c0a73770d219947d70670f08e68648711bbc72b50e5958c0764ec1564c151001608017099a65ab978a8e7f96e3c8adff997ff6079507ee8fbde77b97ed82c673a94c08c2e0cac6ad676f1de701f9c758607fdba618d0c81c720562d49906238484730d13995c0846aa5094574dfe8b6192fa5bfa48927a6cc2115291bcd221a5a375021de53bd44b9101d0254c8c52ba902910281e02693afcf15cc40a089857b4055a093b74d14297d36b6326c6f2d8e2ed70f17f345abfd3c846dde170fd9b9695b10a9794c9dd52911e209edb9e2ef1a8512b88672f7e96677fde285dd877e9c8797de1472eacf4e3834aca30dd69bc12506753a511847ea876e9d2f55f33ca67c231c9ddc09ed4602d52931b58a4a10804d697db9393d5e8cbb4d0c61ccbd178b29d46a8033d7c35e8b89e94e4434791a38989c1986092f7af7f7fd1840ec812164024c4e440eaa649e28faceda3a9b635137f8817ffcfd71a0e021c4a6ef7b088b480a245cc5ea9ff9137f84c78c6138ee56e36677dc1d693f3626e470d6caa813a9c45dbc261d16decf87f3c5eefc687bb9daae8fb6c35cab04dda3df76da4bf5a8a30dead69d5cdb18df53de2dae9dcd169b6ba7db368decce1c10000899b3832ad888dda91e54d844134ee36413411d82d32e34fbb32797edcc2dca62538fb6b6fadbdffdde071b3abaf6f476a815e42c3615c74c93e5224ff00340aea05179eddb17dfb1d03ff3ee77a60f7de08dbe59f6f7f4c18b2b81e4cc0e01498a930ba819a233399b853e3677d81fccd3d9717779f3d69d1baf3f8f4b9db44d2045a81495d27a5717f325ca683587c0b5969c4b48ad3b810af386a03874e61a9f888507a32a260f00081530fa1dffec47279edae422c9e4803b55507168046ba1b9acb4e7192f824a32677373cab9feb37ff103dffa2ddf1258166de3fdcefbf189e36ba9b86d8639371891c0624c8e894e3ba1a96cde559d97ed71dece37f716bbf3a37e33dbefe6c503d4423d0bfbcdb5f820f65bde5e94edf96eb3bc71931727179917b7deb491ee32ccc6d864b084403655560a06508975b2c09db09443b2c587f86a645d3bdf3db8fd8e1baba5f74742ecc1e3c9d6e6b9b9f95ffe77df53302bd44166a38934f3bed4c91c2660e25911a04a997913f9fc56bcfcc35ff2a6f4895f7efdd99dc7c6cbd06f6f2c1a2b7bb6220e2252f76aea04e1180cacac05325b5c3a765dfb4070f77875ef8d6f7d399dece928d35c11958291281287f9f9d97a260c32d512029b9904ae184023f39650c5025ce0c908a0ec9381adb3215e65da16fc4ac5331d4961005001751d43946a05443b5d9b8b07826be4025392c4b3f03bbfe36b86d00b6828eba6e1ae91bbe383ce649e82576d9a08e7291be183bf2ad811dc1b1b57793cee77f3f5e56c7f31af43d44ca051ea65ec2f8ff4c559ffd3b73f725fcf6915cfcab6d9dcdf5f12c5d597be6115da1bb9b891c362a0e0c893191a9113f4aa369cacf8fd00c44dba353206f2b839399aeffbf5ada379b0cc96f7bbfbcb23ba1c6fff853ffe7b7a6dffc7eff917d9765116dbcd7ad17565827c279f20c0594139d0c5b7fdee773d8df3376e6fd7e1ce53bc5f68df75cdfafec3d5b205f1d4aa8423483438999b1ab34814dbf7899941a94db437da94b10b46d7946f1875e096c0825835fec3bff5b7fee29fff732cee56acd41848cb9e6507de11bb78614c9f95fd10c0dc68026226bd9e034e5ffdbd3f0a4c763c20673a18ce571c4e31c0c17415020f04631a61ea34617bc4ce641c9da45a53b9536e55ba2aad87d643340e2ec1104d69320e546fab1de5f1f1ed7e76ffe5a3f5bd795e47ae4c66e6fb99ad9ff05fd5177f61ffc2a7ecc1ae29d651151dd494a4492b1adbaffbcadf1b70e279166da14adcd058071121f21438e7811813598fd89d71159f69e2ce1381f2fe86e0e9e3d9f5203e6633479cf588196da61671f9fff93bff53b516b2e88b4a93fa719fda2674cd58ca50f6dd2c7cdb7ff0d537fcecb1edcbdd077ffeda9dcfbcd1219b6d6ae6a594c356e857b6fc538d78c0c00067102b49e59099cf9ac5cbd79e3ebbf1ae8fecdfd6afbef8bffc7bdff7f0ac877ab3381e7b676232d5baef4ee6fdee2c46fbceeffca6e31bcee9a269f7653c6b82ba65327754a531c630e491433c40aa5659405ff33d3f02263ff0ffa6bbf540a27cb4eb4ced5ba389ad3e3a295e314e653188713024a546d1546e551aa3c643700e1e8321699df82ac1b42b76bd1f8fefdcbf7e71fe3a1b66ba1b870d0742943bddfed78eeeff6c79f6a3f470bdd0b1a99bba57b666de14878fb29413dfc66ff8ca6f99f90d5b87c05d91ec8184d9ddcd6a08814c4364d5eaec2c70b2c96b8d2651ab0e8be0a741aec77022d482c5a1e69c9a7d718f33a7366b1a6b4ce9e872b7a718fec7effdee3ffa67ffd4f3775fa6367140c9bbeb5267f79e6d3ff59137dc7df1e9fdee7a2e75bd8174b16954a716c504e31d0a425cf11da78b69c40e51e2755cbe984e5f9a7fe95ffd1f5e7838fbf2dbfb05e229f240b1156aea6edf2d6663e92d6fd09250eeba51e5fe9ffb8bdfd6b497cc97657f3b841ca35b1d63a4b11612168e66e4570aa0108dcc5dd9c0a66487be1e589cd9381e3a4f9364d00097ab5c1c07b1eef4ad4de86ab1496744d5906dd20885e014cd26503a98cda28a8f833e389af3769f73df4f2754d5522fe7f9e72e3ff5d1a3cb7b6ddeb5156c452ad87b1a4c782835359d96fcbe9ffec16ff8f26f3a9d3de63a78b04147465253662126d3aaca2e4a53eb8d71f85c44ceca0123ea4034441ea521f3589599f2d877a91dcba6d4f5a2597175cb172b9620f427ffd0d7eef3a71e7fbabdbbbf9fb56ade93d18d40fb87e7f3c164afb59476b6d0423517669a8a16079430c1f8572b78aad195610608bcb1f19a8d7bad5d697d9875f1c97e08a05940631940b2120375b959c64494fbedd98366f5f87ff537fed97ffc97bf8d301e2d6f99de671dc8507b5d748b712c4ed235ddf9c57ab9382192c07620baf081537300257cea804f4cc0c33ee4579674e274601b4f8282432b16a67c20f928a3fa816fce8e6424042313af992b3c3ff6d4fc99176eef787ceac64273ef9aa5692f96e5d9879bf3b90f73d9d51e9e53c300fa71c8e42136037a8929f3d665677a49caa90db9ec53a26ad686546b81790cac0688390e2746e05036802334d7ad7aab4d1bc921261cdd1891d8ad0ef3b61dfaf32eb66a6c4c12b0c9ebd4b5f7fabb7bcbeab69805da8ed2afdb9ce74e515dd511786a4d4f0403bcaa4f3a2d80abef0c0e1033aa8183d5b60ebcdd4413aaedd07b5a5e63aae3b027a3ae5d95a18770bb381d863d652ce76fd8e70704fcadfff7f7fdc5bff0fb6a60a25da97ddb366e2a552cf7cc36e67a6d79048b9bf52e5c798d39d9e4f0808321a04de9974f9c8409d667f3c3d9280ea3033e3e01e56413fc6bca2ee415a6135c6570a008152217036a0e554376b2278e1ebf7de7fcfee5a669981110f5ee0abb9ab6b21b5c1198953d1b8048899889b894b1d672348b0597b9eacdd5adcdf6a235241dc484fabd108b73028a1926a72503d8ec8a7659738ddc98e36cdf97e2d767f36588b5e626a43c8e4abccfc5d9ab0ea14943eedde06d39db5c6eb9729bc81db524d155cb59c8f73d8ac618552b2909075839acd7698219a0c3e92d8f7c4627a1fcd4c711aaa5df32e6fdb09bb74f965287fe8c53608e66195e4192738545e6b8db659395841029fdc3bff7c37ff6cf7ec3d102465efbcd7cd6edb617b32e986777f54adbf57ad61d853c59b34c00a8930093fbc9a3d06c7e607510a63adaafa4bb3840cc8f6c995ca7725dafc87ae23a21a6057238d28e8a71265227d5c2b3eb697574ad259fb5f16cf7e0c73ff94bfb53c9a8d9b2c74a40551548088930e95e6b8035a9feca2ffdd8777cedefdbdf7b6e168f439a953113422dda750b75d2b1121f3af50e53f864d7e8ee0286b902667639eecdb2cee7c74daac3d034e255d48c432c964d322da5b06ec6c19a50fa412b9bd5e40eaf797bde710dae6c0508460804f8d5f92f8fec0e0c10764c245fc881eb42c0c13c5d3d9f9c1ebbf52de226570fb56d3a0a54aa9b9904224271104ba0e01411bba2c92c056effd13ffcb13ffa87dfddc445ea747371b93a6eb7bb9762abf09a33055e6971cee2954d090007a558292947e56890e9a01c9a8ea239608d4ac5b81a5793e2ac46eaa4ee3acdeea33185ed0a57ae856b91aa50780d5683ab73dd473b9fd183793cbfbe7c7032fbb06d6f5f6f5eff0dbf7dc799d85c6ac19869f4641650bcb86b1dfa9679161cfdd99b9f5c7dea43efdfdd7b268e9b380c5dad33c57148badeb74a4d45aa1eab2733519f7a676c10f58684abc12a073729ebb23e1b1eae6d531bf39606aa3e0b25c1e769cbe31ae3cbe3ee81fbba2f312d23775d98315072ffd2679ed96f1fae3a9e77c13c9bd5e97ecfc9729a5e6f9a475662259e2a7423024d0ddde0084a5cc97679fb6dffe1b7317c1e63305845e98dd088340c723378f192c7be97904a151f67018f97e1c6b8b9f90ffeeefb22df125d09a4d6ed6cd11bbff89d7fecddcdfcfeea643f5f6ec221c01eba9274b570a77cc0ae485c8ffa0507c77e7975abd55f7d2cca34b393dfc2016d001caeee4e50786598b17bc0e09a9322aa985a6c6541ebbaad2ce6603761107b55388c112278d1741876c13d669d63df11b8ef1f3e9f3bbe76ebfaeb29d715cf3efe91db8fbdf1ad69b628ac43d2a1c943938b4fa76228d8b5d4a9b364eec446ec3b1df2e5e04369626c62120b43cea3e5d4c61eba6770db4183c4348e99ada61052d3bcfd0bded6df7d38ac874e552848102faeec9501b0c8040a32d8ec8ae14557bd8157f7eadd5db57cef3fff9e4cbf3d974cd22512158caa66d470f45aa0969ace89c6b138bc5b9ef4179b79731462f5bab9b80c8b456abb6ee85ff823dff975697ebed97ee20ffca12f4ffcba7ff23dff2a343af1a4ae26ebd1313900aece5179f5496b74206a1ebc2026baf384fd02365184002228131174dafb18ca54dd0c34398a4dc2bfca09a3ef858c44cb584310f296d026cf79b78eb31024f62a44114e304de6711c6fa6b619b6abd0c6300a6acafdf61317cdeec64b1f7ff1293ce61f797988d197e9c92f7dc3f98d6117c68b7a01618eb1b791a69e31d3c47870662357729fc791e05c08150d19c996ac1210e2504789a9963d9825846128d9707fb359cc3adb4bbfdeac1647a6c5253b5c8c0fa728b2163227264780a3540e3c512de8a0405306641434d4dbbe34c5404c4187dd7c35cfb5a8917294265919291bd71063dc63dfe70be9624129433e5e5efb9e7ff2be3ffec7bf6ab16a9b36517cc8e1f6f278bd1f1e48d384d95910f54719de9543efd4769e3ce071c5943bfcc1647172955ebd92643119268fdb03adde1ef9f7b39bf814e0ddfda0fd27d895638b294cec60a1ffd55ff1b53ff2817fba380e919b711828622ec9d413a8754d259fc6f8a6d36b2724b45b3792d8738435148edcb9b627c32cd6ce39edcfbcdfddbbbbbcf7e437bc19abc583bccea288e654ed2059c2553f11cad3a946577ac54749c794413039994588329c981a83166e7a0b1e68b18afd66c762148c68a27e31c3707584c154933013b42a317120623094aa02edbced3af2ee76e6679d976e39f7dbb2df79ea9ad972dc2a3bbab6d3ac5d1377c33e364491f33084a044b41ff7c747b3f96231d6fcbbbff6ab585ed80ee74497b159ee86f3af7af7971dc866d36382d8c5382807e37038df98c5a67371988c5fc39d7bf5a6ebeeae573cb183ffca54ec5f1da8ea57c4dbc341b4bffe8c15712c397dcbd77cfd62f4f9a837109bfd301ff3d24a1a76b1df3fb5587de1adc76fc46e517d4529299808ec92bc69b1ea68e1b618f9da7ef6baedf1addbcdeb6e2fefbef79993bc9873938265df18ebe174d7ab87b33a4f14bb03f5c75d01239fde2d841ead02d6e2a4a9e6a69bdfcadef4453950d7b2a0a414ccecc0d053864ad0102c1c8ea116d6e0caa6ac46a5fa58bd56a90fc773ed2efe8bbff95d6f7ae7bd27bee0e5b1fd655f3d88a786308cdbf34835318d39172b43ddb41db1a9f67d626f426d623e3aa2effaae6f8d5d91643ff5819f2925d6d2cd664fb91e8f43f3e33ffe4be1d55799fdea8e3b70efc9615764b64386ff5944a703f19aec401df2494ce2573dbb899c7d4049e9207f3e0811f8401f7486818cddc88071a43c7ce1e3affbf47367f0dc98b3f830f4113c6779ba9b5da7e4171baf1662ac63e6d43993c742294ba72e59549bca9c29d6ce4a1db9c4871e1310739a917a2122a7ab228f0e7ea53e19421c5833e4ce44443e39dfb2579210933730446e08212e4ff3fcc6ee6cbcc8e3d23d2619867e0244417c753d798a574ea8a61061215733238323311aa753ba6c9ebff00ffcd1bff4069dbdf9fff4d7fe6ee477ee2fd7094fe5be696324b2b1ecbb794b395bb54652c76c3e96fe1c74ffbbfed21f01dfae3a34dd6cb7e7b15f76cbb73cb873f7f4f489261eb13d1b7efd513caffe811d68d98fe2b3c19d5f391be60ae1981630a91f7a17d364dbe13c9d439e658fdc32e1c62072637a34eb36d164836b173890bcfdfaad361a05fae4732fbee92d6f2de3b094302f9a76fb39c7181de4dcb555e16455f210fb38ef43bb0f6169aa0299795ae5f96a3d3cfb818fe377cc4e6f1dbd54efb23cd2df5dc5952b37cbe98e9d743a57b680302d5124789af1a2f1790c6126b3b9d7ed38bcf52b7fd7d9d90f0c791b7703eff7b3459b4bae5caa5034659f384487c391d45c9879b2d1c24475b15e467dcc9b27b15bfeaaaf9edbc8c7fedadffd8a30bef33fffdf7c6f7e71bd98bf3564dfedf7dd3197329ecc4efbcb6d436deec7b66966b34c41b55c2c8fa4aae43ea5f8f4fb7ef0d39276bfeb777ef5f77fdfcfec37ed6e738bdd5da18acff9d527b5056ca27e3accc9f56060641325d7e04aa6d34931046337b8b9ebb4ac1d4a663065d4e9dcdcc9628fdcaefe59c98d31710d2bcad80221971587eb7126ebfe9d4f3c3ddbe5eb085d3fcaae0f6341ce5a6b29259771620c56ca23ef4a3bd6a4d359e44d133797eb85b537f8f8686c4f74bebb77019bd6ed34b58763d2dc0dd0c9eb56319d456186abda8f2a13cd64dee17841c773394d72149ad3d29e6cda93c7bef2eb3ea37246311c9ff6c31863547825ab50a37a503a4d4c280e6ef06a6e644c23fbc6c7077ab95e8d97b3335bdca7f639a40f86f9afb6c71ffecfffefdfd6c48f46fb100dbff8d8f23373f9d0dffe5b7fb6bf78ff227eb2c1873af938ea47503ef91fffc56fb5fa72191f94dcbb0bf9b20e27fbcbe30fbcffc561737dd1bc79d9bd3918d9a495027df6d729861d94ccf6684d1f42f3c1cac5afea3d32f8e1f045904d6bdde930df0755348c27ef170053031157a4575472156820652f8d1059d89e5dacda79198c8824ab96dc84388b52876c0c0e62353b328895ad62f0649c28b124a75cf2723957255d0fd2f44fa4272fec62169b9d8fee1377da0edbce213fc09502ff6af799d202821816cdaaf39364b3e0c9b2297bcffc925a7be3e9ed636f7870dfa36ebbd07a2e10391812b80a180e41701262a9d38a095448d73c6edb325c0b74a35d878bb156dbd37c3e3fe6a1bf78e656b7f8debfff976ffa9bfd4245289cc876f7b11ff8077fae6b17b1edced7fdeaf8f13ffde7ff62a0676e5cc37edc8a540695ec21cc22a7b3fb63d79edcbfb7699b4538d80bc31c0777405c7d7ded14323b1ef58c1f154e13fef1ca7284d1e17c7373b2c95a9f0e020c3d1c437730533042853b93922b913229f9d88a5d3eb85b766bd4edc97239ecf62f3e7ffb6d6f7b471eb6b3f9328f43eefb79d312b4943e0476557267177713a1281c49c4255bf590006b251e35b35ff9e99f3bfaf6d7bfb4b9cfcbc6599df840a8a6e94c273a248087f3aad8a00033a6b52d6db36cb08898050ad90762a06d11bbdb9b0737bfeaeb3ef3c3e75cf8d4b12c23d72cd0ca36a91e058e493704ae5e206c49d6329ec930de647efdea9eec6ae322905a179676cfddfec237be0d67fb5379d12f1fde989da896fda6bf9692cfa6d3bbd22271b0dddff95bfffb9ffc995f20cc22e766361ff62a318ed9634c2974b5786249711e823e1226e340b90411c15e7b329741f56acb9d900f22e2c33986072d14bb4d147e98323dea912993311c66e4eea8d3714bccd09a23bb69e9daa0b59471df260b96176dfab5675f721b9f7b71889228c45ff9c433aab969c5b53cfde4e314d8f39808d1618a2eb6965947138f7928b9cfabc3e455b54ac1d5eb3b7fdb3b3fb47f69f6d47c8c056c87e57b952f5eb5e727286292ea00043369c2f2faeae9991ef910adba924709f0ea4eeb5a739a87208fbde7f7dcfdc59ff2fd72387f786443ebc348daa5644321339431b55dd6ea4de8a1b9d5fb71385f6479f3627bd26f9aecade7312fc2326dd3db6f7d49b75d446dba7cd9ca40659d4051c80a84c9c01ce6e2c9bde170d440b55aa4a6ee4d90bc78a2b9d73235fc9390150b565f81188d9dfd30c94c0798e3c0570340709f8cb731a5be7e589dc6ee57a0fa54224c511a844a3e091da7c3372ac326e1ab9b05b22004b6a15f07d6f98c75d8fdd4cffc5817f3c56e933a56914c489c2c98b153900c7bf6febda3ae3bedd263cbf9b0dd2f9a59dee540b3c693f79e7775365be40b8f29f575e0a6dbf27ed7ee32075be6b59d5578d6022049107e7424b74c669b209eece39dc85dc5d2d093768d566a2409075575ab0ccb79ecbaae78b8d7d778eba927dff37bbbfbf7effecacf5c9e3f1f745c1e77b7f79b93ae89bdced1eeaa8776fe707b2ecbd9850cabb7be6e58ac2f6fe4fbbed5406a9c64166a37b3f9a91ec531268b111e390b10e057978c99986b59c4a3f3cb071f7de6636d6c3763063524e9ea28049e781953164f4e814400b84f240427c7954616e407044027a53501e6c10e45801f88f8130a3745757f35c24fe407d11a74727f7598fb94a5d60098953c8e297adb385cddc65ffce50fe4619db5f0bcd5885a5d55604ccca189db71eb4dcc66ebcbcdc50eb379d34419c6d271133d057447f15af66650f2a2b3d8a8941d6dfba3fdbde38be3c793dddc69daf4563cb01057483586823d92338889a25fd5845747bb70dbdee8ba1bbe6127aba88adc40235112d26128821cd34b962fe3fce846d37cddd73cf7d18bbe3f1bf5ece8349d8e65b1c16a286d4a81b51c2d2ecaf8a3bff2ccd7bfe3461fd3d9b0e5e355b56205b3b0a4daa41c5768034554c0a37170d48a0a32839b0777c2b86b9016b3d917bced0d3fffc117db9046f0841112aeea94430e217084a08c093a83930bc80e33f90ac316029ad890af80d57ee0684e1b2d13c1eb545b92fb74e0e3243422579af2afc9cf014a70861230eba416cfe336344c3efecccf7f2050ed56dd986b4861ac23280411a208b55c72bb586ec6beba2d57abcbcb8b8fbdf8f2db6fde6c82a37a1d3c7aa31b5089fb5c8f8f8e77c36033bd48e72f2fee3cf10d8f7ffaf88567c767f2bcee6a8d699628ba72e0d4a68e8dac383c4d4915101c36354815de758bae5de4fda8ae8ac2a43e51ad1d0a90b051da16f379b31fc77834b727de320cdab43c5c6eb16d5efca5e75e7affc7d2663aba10a3a23be51ffce19ffeea6fffba0e50f571bf5ecc96e3da1b9fbffefa9b9758ecd63a4f71280a46459629632576040282a85befbe0f126bdd56750451f3c9ee0087f3ee27492d0108cd70756a3bfb23e2ce74589cd3a4b19d44118ff24a7bf4d5dd2781e674a6cb7482eff40de3ca51602a122615e021cf7226571b379b3e25342d03f9573ff873fd70d13502e1c16a8b541d892480d9dcb49220e70c20a5b61f6b335b8c289fbc73e78b9fb85910e731865d7bff33174fd22d89b1f7a1cccb457af8d2f233f79e7868c7f7ef9cbcbc5ddeb9908db78d5b60958034e385cbd2a8234f62208b5740cf417fc68e61e84b1d2838aa819848609e4b0d4ec6600e06778ebe989dc9b88eeb3bddedfec625919faee2ee4ef9c0273ff998e0a4411741199c78bdb1ed0e3ff00f7e622da8337cc79ff986c71e7f4abcf53186b1f36d5a70d3aff721253710573808814cc80464e625301106a6b6d42d4913a26d36636c66a04725fe15ee0a849b97702665d48012a88815e1ca3671a8fc8ab6c6077923ece00574a5d89f56b61fdcfc1d7a95961f7a4a53b2326d0e57336d206d6328a0f92c8efd1e18996a0a6071778db109248e109ca066e66077a848249d0ee5108951471d2b3cb57594cd600b9359b7ca55b778206d58cbe6e1c9c3fb4f3fbcfe4dd77f65f991fb8bfb0fe283dc1609b9640b9a1ab43ed661d8cf6975d2def031ab83fd50e3101c10a096badbedcf5761a515443251cd2baac4506ab16a2cb1d6bcdeaf37bc1baee1795cd8f53a6efb1c8faef9e943c65104af5127dcb75a71cce6a96cf37183d131cf27b49993376d585a8dfd40cbd475c98c2a4d27155c311b1dc5602c94cb38d8d6a489099b611be232a534153f5759d3a31492f86d77fdcd77f1860778ea826e6efc78c0bc7063c23a757aa91e3c73a6bd7e823c145739b6bb390e10345ef5ec7e55e65ec10557d0c741fe6679ec9b365d5e9ea5867ff6e77e6ab7bf6cda50f260c5820bb2729d545706364ac44976c32e06ee42838adad7281d4bf76b1f7fc1c289caf1273e73e7a10d0fd2657d7dfffcc9276fbfe585e57fb8c037d3fbdb9fb9737ae77cb6c9f3b8233dc7d9beb918bb756e76435c8f615ba91fea4651010555f7435de0507805efb7fb7b84d1a154c50aab47c4660cd026ba44336a25b651b81bd67a974ffcd236b59301f677febb7fee86d2a309228210208214d8073f91f9716de325fef9fff4c3ba5b1ccd5e7ff1108623696f5c8e36283b123c123a420b179032b68c2da8ba706ca5587ecfd77fcde26859aa1e2c41263b2e82b11a17e36c3c86c7ef4663d7843ed9c5026773d3858f1d2491b83f6276e000494ec7fe4cfe530a72981fba46e2077ee8958920bddabec50c84c385f38315c47ebb592d66437f31ebda3ce63ceeda245e11389a6b64092c06ab5ac4c4a04dd3b8da6ebf5dcd5796c771ec13b3846e43fc96b73ebd7cfcdae9e6d6477fe163effcf237b7478fbfd4ddf9f4c9273fb67cf6e256bf5f0c0ff3458c0ba768e8c1c865b062b360d2f1d9e6feddbb77bee0f12f2275053989410e5bb0e4beacbdc7b5e31b2c3361afa3573847369856883b138ccba017356e312f17e3a51d93171b3c7ffb77fddef7ff3f7f505b0ca30953d9fbb223640b08d69b486c48fed477fd95b4b8667d68e458ab402031901d38463e497e6140992c2db24ea7ce5893f4f2f236d966961a1fab79d0c9cd623ac7fbaad51b6e6e4ec82d990eb13e58d6786283d89034eb643271d5023a9c16e8726883d921cfbeea129a29914e463553ca3ee1d287d48e0ca4e4eaa8579d8b49d48b406cb5b81639b44973759ecaaa6a851cccc1a77d4801a06ba4d40150442a708b983d753c3635c707fbd9f6daef9f3de79fe897c3fdeefcc5eefec5e27cd395ad0c75e6467b27278eae55892451ad83a2f2a29d87ee854ffdf23b9e7ed7ce45394cbe040caf281447e5e161395ba6c0796fe431cd72295162121987312ee2a69ed3c938c8e6deee65be4eb98e42a036acc3fe2ce1da0cb2f764480d8a7a0a2084b15256898be5b2bbb1dda930470482335721ad9a6992d9c02606b3b88002b947cc8284a16609746dd57cd9173ff1e967b72fed76d557ddec745debbe946ed1b917af35b284d35d8cee5da9432422dab77abfd4582d0a303923101eb9f44f47dae0b5e355e4b2c3e05772b1cf1a53d7d541d6b5adfb68554308e338764d80a969990c07e9aac775e8495f5905d8c1f07b92fc42c9aa2b2fe383cdc3f97c51ba0cd29ef6ebb8de2cf7fbd57e4cb997a1cac114010055678e04572d63b54089a2ab4ae4fcc2b39f78fcad5f76318eb3e5b2d66a75a4c06ac568bcc80f8944ac6d5257a3c510cbd0af16478edc97739be54dbef7cc830f87371b89b87085f6a9acbb717b848b8cee48365b5d1a1a09ebf32a6ea939626e773d0d97d21d9de471484430d37130b636a592d5981ed1f326cbf3a97651684c621876bbb14b47af7f6a49b67fe94e5ffb4ba6d485a4b9047106b11b1f0d753994452ef3a2b3aa5dad4db5641edce4555896112637a4a98d368dd71c9ef0798e6118ccac94f28bbff88b21847e3fc698cc0e5e2d9f7d13e10af0c4e1450f080bd8cc7ee8877e889be881d7b5df72d199f8226e305ee63e9319d4b488db8c78066a8d5aa3a4128c85e87096bbeb7eb709e2568765d76c2ecfc671084dc875a0a014cb66bc7fd9dfb9e85fdad6dbe7fbcf5ce6db48fded879fa6942d0c1fffc4073ff9cc87f6fb33adbd992bc9da877da7fd29fdfb7fe1eb3f437899753de3cb86ef670d47d7a8b9d1e7f976d78cbbc5dff8bffd7f753defecb8b52e565ac659b454f6461ed9a6533c61644eaed30d2d66c1aa67474dad8387a62b6f7ecbb5d5514d61bf48f52851ab650674e4a156ae52956b162da116a955cc788ac953366c137af7687cbe13f91b0de6c3937ec5577c853b8510f6fb7d0c0d3ec7e4be665c692c0e3905337ffdd77f3d0951e4d9f1a2880da27baa3c6f47574e92ba16805525c0736dc052cd5589288440579288a79e7a62d86fbd16b81eaf9612681cfb10d9d94c72a1ddbadcdfd9fdb3fec53beb4fdfbdf8f45e1fbcfcf0d31ffad82f3ef3dc479df36c1ea3b86bf152d9d176dd2e0c0f65bbbfa67fe03ffde6f327f0e9b9dd5dd976b5b83352951baab7c6fd49de1fe5cde2fff19ffd4d1d430a0dccc7b10f211cfcbfc07cd5fbba720b64e50a714521d21400ef19dbc552bfec4bde78d255192efce2fe91236cc6b0290b0de1c1b2b25be336c47a3ed7cbce77c9fae02558654c0d8647fa7c3c22e9ffdb8f577a35af19aacacc4952ce9b6118bac46d33dbaccfbb6ef6d933fa4a9e376589f6e8870462e694125c7679afaaedd17c834d61436273da0ffde5b80d338e510e811d62660e02b3924feded20f4e0ecfeaabd466cb5f4635148904014286b6106471e72a6d40e436562a7f1532fafdb383313279560dbfd5692ad9af905859ee872b868dbb49ff5b7ddf647dbaffadf7ecdadbc58ddeffed5ffeb5f9d8653ba98cf8653f2446a49e2c5c59dae5d6ec7b3b0e47d291926f346b3d1e1cc36c314b120464eec631d9a2806e4fd10431b5a1ff6f716cdcd2f7fe7eb281ffddc4f7db8ad205a38b8bf1cf9f9ebe5856bfac2b5fa9953bb7dece74bdbcc7c6c910354bc864322cd0e31c8e7dc587f4ba39402e7ed762f1296cb5508b1effbb6ed7ee3ff71a801dcfdaa466300c3304c1242339dcdbaedf6a296210a3df3b18f93e3dac9f5b66952d38d5637c3c88d54b80b230898d469f299684234d362e585175e8831b62932506bad350350980728971aaa868a563d554aaa52a4b5ae8b65ccb52f33599cdfb9e0d15a924678acfb2c839ed8c3e3f5bd9bbb4f2eef3c777cf9629bef916fd0edf2bc9423b2e33286e5ece4affff5bf2e218c360e3eaae8604579e2b5d5c3117e4e9349fc34179a27b38236804cc7c0c58633192f6779b77bfef9f38f3cfffc4f7ff8fcc3778ef62d7fec09fdf813f5e38fdba76ed90bd7ecf6b15f2cb06d2d472a81ae76be09d6980809bfb5097d05239d86888410168b8529863ef7fbb16d67ccbf21e76b1a8f36fb47df44094d8c65e8235b19b65da08e28667bc7ebde387319d6fb719b016eda99b461641f034a6215aa34b55c122b8dfb9e88c692dff296b7f47d6fea210481048e444260357309c5d5222aaca0166467ed73bfebb749522b331a1bdff18c66186a43d28638eafe422f8665be2df71f9e0ef78ef7dffe9ffee9bb695c07db83fb014c8d5a6967e9affe1ffe5a81214898a72a6ea2c6d5b9125cdce4e050cb13c89b28a1808b74614e95ea30ce23376c73d4a57ab72d4743788a4e4f77737f7e0c2f9eaab8b50607c6e0dbd6fbe435c2e0b0e938d4895735095afe171b4494730e5485e82bbee22b3ef1d10f0efd39bd4295f9f5c31ed5d5d37b2237907fddd77d4dce430c0cb3b66986b26f0365d5d6687bffa26916d76727fb210fc8a1915a0b1c22d14d912d526c29f93e6fefad4fc2ca48722e29aec66ae40e672d803833573309b1a83632c99f54581c2a41c85c28266beb40a026f4d436b3b18c4e639b5235cda0346bd77994b9ae6ddc3d51ee97f3c8cbc54897c3a6fa7a1cb7cd2a6ccd4b29402006880fa6aaaf2a46a609986acfae59b851bfcd92a46be7639f53a1467949cdca936c2979431edd389ccfab389a6a4c54d97284025eaf20c62b431e27723f1c18f339c754fbfefa2cec353f21c3e18855006066e1e05a636cf6fb3d0c5a2b5ce7f36e32e3733833ab9a8810b199919904365375152190774de36a4c80c0ca90002db5059135b2d17949bbf3a13d0a2418b7c3f1f16ad052c77c38acac70acb6a0c565ad5258420b128ec907674eacca24c56166cc419d1d521442918989ccea1890e062ea622d796c725ebf78773ebb3976f5b2df84ce03098dc29c98c39ecaed78ff3bfe2fdffebd7fed9fc4b13ebc43f3454a51ffb3ffe35f5dd3b9448ed6d6312761235c21108f6c5dcd3182b88bdd6eb347d0a669461d410c55e118b80dde968dc5a18935b6de408929847daa62980c8fa6d62e03c10e74e8479beea10ff1ef3e0ec00888c8cc488898fbbe7ff7bbbff6277ffc7d31366d23c3b067f85486a96a08a9947270370384a056c975365ffeb62ffbe203617b5ad664e4268e686c054734bfffccbda7bff84d7777f789eaad6b37efdf7dc8c95bf05cda58a9d3d828df7fee2ef550c37cb634975a0c1c89d8bc323041ef4a137c7fe0fb1e041c64a042708290b3d4d060112f7b7a90d967abd5a9ea9e0369258a54c97de6db76f769fad4bfff7ffe5dd7d647fff4bffe277fee0f7ed7b5d9f2a5e5a7aff3a2e929554ad60cfba19bb7d933088ec97017079918d9769b17cbe39acb500788a99b48244be38e66b5fb81ef7bdf0a375b9e63301dfbd92c86e98066c5545b82dc4427f2c0ab56e76127365cb92d7d9ee38a41f1ea892622929c87591bdaa3937177f19ef77cfd4ffde48f0f7d9e228188f8e4745172606666578d31963292d7d572feae2ffda24626e3d00949353b181a02ce5cfced4fbf63f3cc076f7ff0795af2e9c9cc3ed3bf6e79526a65e6fee17e1557972f3ee8073ba605b9a4787472ed09976e50478af560a7e37c20f10490b98747ef9f31b194264739228b308e653edb69bdb73b6d1f27723d4a97c3590ad1c40a6ae9ca7a589f3cb6ac279bedeecebbffafefba8d4fdfdd395d7f5bbd5ca53b78926fca10978bc558860930ac0c80c41c64ecc51042d315d5425982ab97945a1be05916f166d4d360c7658cb172125e1c37fd6ecd8f8c5f9527fee3445077f1ab9ed9bfcba0df2ced2ea5cce7f3fd7e8053dbcee0fc455ff44500526a9964bbdd364d937366e6c070d5c034ec77029bb7cd6ffff2773541843159d95e89e4cc0807d34e0b3cc8bbdefa2eba805c50ffdc7a787e7df9d13bf3b59c7decdef6b9edf8e24e36724c27b493f1d24e4f1e5f2c4f9da253742233834c3d5f3ce2acfdbaf4cf70a0444cb18f5295b49d771747f1f6fc89fcfac5e5f14d7a228e9133a0e873dfced3999fdd6f1e3c979e3f7beafcf9a3e7ef5cbbf373e7bf7027dccfcb3a48d90d3b557535679b5c95edaac73b554d2985b10e147c726bf7d11b9fcdfcb42d47fff41fbe77c6d7d867f040c2e3d853b080c95c9541579d85577f0a7b65f902bf8522f8371eaada344d1e6b8c711cc7c80aab376fdefac66ffc3de717f77ff5977e71b95c0efbbe494173197249a1a9a50afbd7befbab9bc42c9e738e14cd8d018519bd8aa480ff5f6bd7d262571184ebd1e7749fc79d7b3333799904352a067f40884b83c4d7c6bdbfcba52b372242881037218a1b41100441105c051271268933f7ce3dcfeeaa7271ee9d51c18560ff81eeeaaf1f55d4f755310253026bd2cd376efefceb4f599e49ea81f4e897830239cf2a58138fa1eb60569ebb7efd4571c5283488203b355395696a9c9a5d4c6f83a122b94d2f542698ea244f752c15c11cf0c562efe9b343d7e4fd1fddde2b97a3b43bf5fcb039a4c039e7b195cad521cf1bb76ad080a3d51e077d9ed67be1bc4557ef56d2a52cf8a81d9cc910008c271fab694e8aaa4c102d09459885453c62eac3fdcf1f94fdc212636462ee86d1678e911ceb164204b33398a714c629baff23b4d320a2945296911910399154f8d0750d82cce7f3dbb7df6ebb13896359856fbf7ef8ce9d3b8c3474edfefe6ed7ae348d79e6caba582e97de1702baa5f54e3b4200844a80440a59ee5fbf76e3e0f0713f1ab1d6be1a44fbc688bdf79524bc74e5655fd48d519f4c811ce7712afb88221a19dd198d6593eadeb44d0400fc8b4e9040c1a85936e7fc6e8ac5b0ae7efbe191bb04d9e570fde2ab47c727f93c7bd61e09c5ace0f37c054e2460703d65e2fb237a7cf0eceae26adfa8f5632832649c147eb4fd1627db7c6632748a125ce1b8d025cd65efe1bdefab7e87fb32571f423d0c435d17c330a471c4f73ffe6cc33adf02b9a13c132a826d9567a7c52d6d43c9520005134061530071284ccaa80889cd10050d0823a1204407c2a8048940589518641c767666fd7a4918eb2207e925b68ecde7b86e8eab50b0838ca9694fbc634244b332e427ab639fa123028b6ab12caa18450922a992c9f4921981399785768c09d01ca013620d0e88b5efbb27074fe7fb979403e4a5cb3d01377d0f218c40111cb08fa06aa3639351322a05391209921a90ba3c522e948dc062a86809599822bac49658129350a03c4a676168e858ca6ec8db0bd7f63beeba7c4d3337dab83a6ecfe15ec042c466bd9fff5eac7f3cac9fbb8fdefb10b4331a466801d3160e02004102480e154d87983c566e982df4c2fd4fbef127f359dcf3ba20cd145c9414559d738e73479b04eea9fc17782b06fdc7a59d18d168ff1a29fda791e7f96ab59a57451c651c47d45886a03288a4fdfdfda1ed106dbd5ed7b36a68d6be2c50b46dd7de65cc46a048c8ca71e881b2e95c2afc6dcdc310832fda94142de76cb57eeeaa20dd1872ffe20b2f75c0ad22805baebbbaa8d98756401daa514c11c9901024651943dae4b53761e899ed646078ea726e6f393313386d2c70a5ad03b4b635ccf1d6ad371b5eeb221dc9d217fe913d796df706a51c9976b45eec8607df7d3973f5bdbb5f7df0ee5bd5bc48430f5baf1d000cc89000092d8d7d5bd58bd462c5d5179fde9d8d176bda29acd44ed8074d42487528fb9800dc9ff6154b0143fd23520000000049454e44ae426082', true, '2026-12-29 17:46:09.117786+00');



INSERT INTO public.reconciler (swept_at, server_started_at, grace_until) VALUES ('2026-12-29 17:46:14.210021+00', '2026-12-29 17:45:50.40163+00', NULL);

INSERT INTO public.robots_files (origin, rules, delay_s, expires_at) VALUES ('https://videos.example.org', '', 0, '2026-12-30 17:45:58.390215+00');

INSERT INTO public.schema_migrations (name, applied_at) VALUES ('001_initial', '2026-12-29 17:45:50.504193+00');
INSERT INTO public.schema_migrations (name, applied_at) VALUES ('002_video_identity', '2026-12-29 17:45:50.893033+00');
INSERT INTO public.schema_migrations (name, applied_at) VALUES ('003_web', '2026-12-29 17:45:50.935741+00');
INSERT INTO public.schema_migrations (name, applied_at) VALUES ('004_copies', '2026-12-29 17:45:50.948063+00');
INSERT INTO public.schema_migrations (name, applied_at) VALUES ('005_storage', '2026-12-29 17:45:50.960524+00');
INSERT INTO public.schema_migrations (name, applied_at) VALUES ('006_job_kinds', '2026-12-29 17:45:50.971431+00');
INSERT INTO public.schema_migrations (name, applied_at) VALUES ('007_politeness', '2026-12-29 17:45:50.988948+00');
INSERT INTO public.schema_migrations (name, applied_at) VALUES ('008_search', '2026-12-29 17:45:50.999806+00');
INSERT INTO public.schema_migrations (name, applied_at) VALUES ('009_lists_and_speech', '2026-12-29 17:45:51.068065+00');
INSERT INTO public.schema_migrations (name, applied_at) VALUES ('010_curation', '2026-12-29 17:45:51.107495+00');
INSERT INTO public.schema_migrations (name, applied_at) VALUES ('011_export_jobs', '2026-12-29 17:45:51.138673+00');
INSERT INTO public.schema_migrations (name, applied_at) VALUES ('012_gallery', '2026-12-29 17:45:51.146778+00');
INSERT INTO public.schema_migrations (name, applied_at) VALUES ('013_outbox', '2026-12-29 17:45:51.1536+00');
INSERT INTO public.schema_migrations (name, applied_at) VALUES ('014_renewals', '2026-12-29 17:45:51.194661+00');

INSERT INTO public.shots (extraction_id, shot, start_s, end_s) VALUES (1, 0, 0, 0.6);
INSERT INTO public.shots (extraction_id, shot, start_s, end_s) VALUES (1, 1, 0.6, 1.2);
INSERT INTO public.shots (extraction_id, shot, start_s, end_s) VALUES (1, 2, 1.2, 1.8);
INSERT INTO public.shots (extraction_id, shot, start_s, end_s) VALUES (2, 0, 0, 0.6);
INSERT INTO public.shots (extraction_id, shot, start_s, end_s) VALUES (2, 1, 0.6, 1.2);
INSERT INTO public.shots (extraction_id, shot, start_s, end_s) VALUES (2, 2, 1.2, 1.8);
INSERT INTO public.shots (extraction_id, shot, start_s, end_s) VALUES (3, 0, 0, 0.6);
INSERT INTO public.shots (extraction_id, shot, start_s, end_s) VALUES (4, 0, 0, 0.6);
INSERT INTO public.shots (extraction_id, shot, start_s, end_s) VALUES (5, 0, 0, 0.6);
INSERT INTO public.shots (extraction_id, shot, start_s, end_s) VALUES (5, 1, 0.6, 1.2);
INSERT INTO public.shots (extraction_id, shot, start_s, end_s) VALUES (5, 2, 1.2, 1.8);
INSERT INTO public.shots (extraction_id, shot, start_s, end_s) VALUES (6, 0, 0.7, 1.2);
INSERT INTO public.shots (extraction_id, shot, start_s, end_s) VALUES (7, 0, 0.7, 1.2);
INSERT INTO public.shots (extraction_id, shot, start_s, end_s) VALUES (8, 0, 0, 0.6);
INSERT INTO public.shots (extraction_id, shot, start_s, end_s) VALUES (8, 1, 0.6, 1.2);
INSERT INTO public.shots (extraction_id, shot, start_s, end_s) VALUES (8, 2, 1.2, 1.8);

INSERT INTO public.split_draws (video_ref, draw, drawn_at) VALUES (2, 0.75, '2026-12-29 17:46:13.67393+00');
INSERT INTO public.split_draws (video_ref, draw, drawn_at) VALUES (1, 0.75, '2026-12-29 17:46:13.67393+00');

INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (19, 'platform.done', 'web', 250, 2, 392);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (6, 'download.done', 'feed', 500, 2, 668);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (31, 'extract.done', 'web', 100, 1, 76);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (7, 'platform.done', 'feed', 5000, 1, 2668);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (8, 'extract.done', 'feed', 1000, 1, 735);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (13, 'download.done', 'web', 2500, 1, 1701);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (14, 'platform.done', 'web', 2500, 1, 1829);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (15, 'extract.done', 'web', 2500, 1, 1136);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (1, 'platform.start', 'feed', 'Infinity', 3, 0);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (2, 'download.start', 'feed', 'Infinity', 5, 0);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (17, 'download.failed', 'web', 'Infinity', 1, 0);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (18, 'platform.error', 'web', 'Infinity', 1, 0);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (20, 'platform.start', 'peertube', 'Infinity', 1, 0);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (21, 'download.start', 'peertube', 'Infinity', 1, 0);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (22, 'download.ok', 'peertube', 'Infinity', 1, 0);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (23, 'download.done', 'peertube', 500, 1, 287);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (24, 'platform.done', 'peertube', 500, 1, 453);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (25, 'extract.done', 'local', 250, 1, 147);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (5, 'download.ok', 'feed', 'Infinity', 3, 0);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (26, 'platform.done', 'feed', 1000, 1, 619);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (3, 'download.done', 'feed', 250, 3, 548);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (4, 'download.failed', 'feed', 'Infinity', 2, 0);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (32, 'platform.done', 'feed', 500, 1, 350);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (27, 'platform.done', 'web', 500, 1, 277);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (28, 'extract.done', 'web', 250, 2, 231);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (9, 'extract.done', 'feed', 500, 3, 925);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (29, 'index.done', 'web', 2500, 1, 1750);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (30, 'index.done', 'feed', 2500, 1, 1299);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (10, 'platform.start', 'web', 'Infinity', 4, 0);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (11, 'download.start', 'web', 'Infinity', 4, 0);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (12, 'download.ok', 'web', 'Infinity', 3, 0);
INSERT INTO public.stage_totals (id, stage, platform, up_to_ms, times, elapsed_ms) OVERRIDING SYSTEM VALUE VALUES (16, 'download.done', 'web', 250, 3, 444);

INSERT INTO public.still_vectors (id, extraction_id, model, positions, first, stills, vectors) OVERRIDING SYSTEM VALUE VALUES (1, 7, 'siglip2-base-patch16-224-int8-1', '{0}', 0, 1, '\xe9578f3b010c06ff04040401fffd04fefffbff01fe05fff100f902fffdfefbff0300fd00f0ff000304fa0001f603f7e202ff0200f30301fd000100fdfd040202030503fe01f4feff01fc0c0c040406fe020201020104f90002fcf902080007fefc01fb0402fafeff02fc0803fefd040300020400fcfe050003fffe020000ed010b02f9020802fffe0101f9fefcfe00020cfe00fd04ff0bff03fc0204fff9fefff0120100fffcfdfc0301fffdfdfd01fa0002fb00fdf900fffff900fffd0408f90002fefc02fefc03fd000705f3fe020106fc010609fff606fe0dfe750303020502feffff08fe0101fffa0bfb0d0003fe07f9fffdfffe7f04f9fc020301ff04050105ff01fbfc08000501fefa0706fb07eefe0d090400fe03fc03fc01000101f701fdfefd01fc03fd000202fefb000003ff01fe03faffff04ec00fa01ff06ff040105041e00fbfafcfcff04fbfbfefdfd08fffe02fe01fefdfc02fbfe00190201fe0300ffff02fdfd02f0060000ff0bfe06fe020100fffbfd090102ff040000fbfbfc05fef60003fd04050307020502020300000408120105030607001403ff02fff801010106fffe090101ff00ff0206fc01fd0601fb03fffcff0300fa020100f70202f8ff01fc040505010100fc00010300f7f6fffd01fefffe050407010002fe03f305fc0408fefb090802f80a040100fffd0001fffe0300ff0000fffc03fffdff04fc02fdf80002f7fffdf9fb050200fe0101fbff01ffff0202070003fc010301020203fd0dfffee60200fe00fcf7edfe020100f9fa0200fd06fdfd0104fc01fe02fc0601010601fc06fd00fbfbfd02020604fcfffe020500ff01010003fdfe01fd03ff01f902eb04fd01fdff04fdff070003fffffdfc00fd1c0001f9fffe010407010602f800f80a01fcfdfe0304fdf9ff0301fe00fefefffc02fefcff05edfffcfc04fdff030102010503ff01fdff020104f602180103ff1c05fdfef7fd00000303fcfbf902fdfe0005fcfcfe0c03fbfffefcfcfc0107f6fa0106030103fffa04fe00fefbfbfd0001040500fb02fefefd020f07040506fb06fbff010201f90ffe05');
INSERT INTO public.still_vectors (id, extraction_id, model, positions, first, stills, vectors) OVERRIDING SYSTEM VALUE VALUES (2, 7, 'dinov2-small-int8-1', '{0}', 0, 1, '\x49cab03af41cf4e0e308d725333f01222813f0e1e1ddec0d34dd21f71c001ffd31f4c9073410ebd4b9c60a2508eac74aed0822393b2c14410fcde212f408f0d906f0fb1eee351924e61ee219f4e3f01f3808d2cc11afef12e0e014cbdb1e3bf734e233f524fd0ecad141e73df71dc829632ccbdbc1fcf4f41bff0726f218eafedfe8e842271a0cff05e71c2a15182b022e3a0f13ee171bf8e216e6e81ff6efaafa0f2406c4d2ec2a2011fffcd2e63f150c1a11f7ec0a032300d5e3470ae2c208c1fafeda1cde091b48d0d3f306dd31021536f795461a00e0fafdea3c17a30b10d7d022fee43101f724f707d85f15ebc941f63ab73ce4d5fcf70a3f45aeaf221acd3ec60f1b0b2e13c6d542c135e0e9f054070dd6e8cacafbf9c703a428c9ccba0619fae88110b50726f71bf5f6f524f2fd311d0f08082a080618e4e829daf808e90ab3f7113dfaf987f13e08d8dff4ef1bf006f64ae5fa0dd10bf116180c11f62034fa0305170a061e2810531cccef1615de131af52d0f04f64918e918f2f9f9bd1de319');
INSERT INTO public.still_vectors (id, extraction_id, model, positions, first, stills, vectors) OVERRIDING SYSTEM VALUE VALUES (3, 8, 'siglip2-base-patch16-224-int8-1', '{0,1,2}', 0, 3, '\xee968e3b020a04ff0405040200ff02fefff9fc04fc05fef5fff80200fefcfefc0300fd01f2ff010203fbff02f504f6de010100fef10702fefffefff9ff030203030404fe02f2ff0203fe0e0e040709ff00010203ff03fa0103fdf90209ff05fefb00fd0304f6fe0002fe0501fbff050201020501fefe03ff0200fd050100eb020b00fbfe0703fefe01fffa00fdfe01030b0100fd01ff0bfe02f80003f9f8fdfff21100ff00fbfcfe040100fffafd00fdfe03fdfffcfc01fffefb0001fd0506fb0003fefd01fefc02f9010605f4ff020707fc020607fef605000c0074030200070200fdfb0bfc0301fdfd0bfb0dfe00ff08fafefdfcfc7f09fbfc000401ff030503040001fbfc03ff040000fc0604fc06ecff0a070302ff02f8fffc00fe0000f702fefdfd00fbfffa000202fefc0500050002fd01faff0003ef00fa000005fe030209021dfdfcfcfcfdff03f5fafefafb0800fd020203fefeff03fdffff1803020201ff010002fefc02f506ffff000eff01fd0201fefcfbfe07010200fffe00fafcfd05fef60002ff04050406000403010502ff0208130104030709011002030102fd00fe0007fdfd0bff00fe00010105fffffe0501fa04fffc010400fb010300fa0503f700fcfd0408050201fffa010004fef9f800fd00fcff02040408020203fd04f305fc050300fc0d0603f8060302fffffb02ff00fc0400fdfefff8fa0101ffff07fd02fef9fd02f800fcfafb0808fdfe0101fffdfeffff0301070003fdff0301010104fa0efcfee90300fdfafbfbeb01ff0202faff0301fc06fcfbff07fd01fdfffe0700030701fe05fcfffcfb0001010705fcfe000005fffe01020002fdfdfdff00ff03fa01eb05fe01fdfd06fdfd07020200fffcfb03ff1eff02f800fdff0405000701fafff90a02fcfffc000100f8fd0101fe02fefe01fb00fffd0105ecfdfdfc02fd000503010102030101fbfb000203f502170101ff1c03fe00f7fc03010303faf7fb0101fc0104fcfcfe0b04fbfe00fafffb0106f6fb010b030102fff805fdff00faf9feff00000500fb03fc00fc011106020709fc05f9ff030101f50efc034ebc933b020704fe02050201ff0002fffff9fc03fc0500f500fa01fefdfdfbfd03fefe03f7ff000103f90003f7fdf9e400ff00fef60800fdfffffffcff040205050606fffef301fe03ff0a0c05060afe000202010005fb0004fbf80205ff0300fd02fd0502fb01fe03fa0b02fcfe02000302050000fd01ff02fe03040002ec030a02fb020800fe000201fdfcfeff01040aff000101ff0ffe00fe0003fdf9fe01f110fffefefdfefc04fe02fdfbfd02fc0003fd00fdfcfdfffef90000000606f9ff03fdfd01fffdfffeff0705f5fe050108fd030805fff608ff09fd740301040700fefefe06fc0202fff90dfb0c00060009fa0000fbfe7f04fbfa020100fe020400030002fcff05fe02fe01fc0605f907e9fe09070401fe06fb04fd0200ff01f80100fefbfff800fdfe0202fdfd030105fe01fa03f9000203eb02f9ff0105fd05fe040319fefcfafefcfe02fbf900fcfd04fffd00fd03fefffd03fcfdff150201030400fefefffcff02f509ff00fe04fe02fe0202fffffbfc05030304ff0101fcfffc05fef90104fe05050605050104030301010307130001050805031201ff0201fc01ffff06fdfd070100fefeff000301fffc0201fc03fffc000100fa0103fffb0502fa00fffe040804020403fc02ff0401f7fdfdfcfefefcff050304020103fe03f804fb040500f90b0602fa0303000000fc01fffffd0000fafd00fffc0400fefc04fa02fffdfd01f601fafefa040800fefefdfefeff01fb010008ff02fd020200ff0400fc0d00fee902fdfffdfbfaf2fd020200f9fb0301fd06fdfdff04fe03fc01fd07000005fefd08fbfefcfbfe02000204fe00fd000400ff01000000feffff0004fe00f700ec05ff05fffd06fdfd09010100fffdfc02fd1f0000f7fffbff0506ff0503fafff90700fdfd01ff0400f8ff06000103fefffff900feff0402f501fbfe02ff01040101030404ff02fcfc030102f7001403010118040003fbfd02030304fdfbfd0200fe0102f9fbff0801fcfe01fbfdfcff04f6fb000401000400f903fe01fffafbfaffff040501fd02fcfefc030c06020605fd03f7ff0103fff90dfc04a8c5923b0108040005030400feff02fd01fbfd05ff07fef1fef8ff01fbfdf9ff0501fe01f2fe000303fc0001f601f9e502000101f20300fdfeffffffff050104040503fffef5fffe01fe0a0b050609fc020102000004f6ff04fbf700060007fffe01fb0302fcfeff01fe0803fd00060101030700fffb01fe03fe01030001ee010a00fa0006020000ff02fcfdfe00ff010bfe00fc01fe0cff0101ff06fef8ff00f1100001fefffcfe0301fffefcfe01faff02fffffcf70000fefb01ff000508fa0102feff03fefcfffdff0605f6ff020305fc030704fef508000a00730304030603fffdff08fd0101fffa0cfa0bff02ff08faff00f9fe7f04fafc020300ff0304ff040100fcfe06fe0400fdfc0305fe06f1ff0b070302fe02fa02feff030000f700fcfefc00fd02fcff0204fffb030101fe01fd03fcff0102ec00fa01010600040206031700fffafcfc0002f9fcfffbfd05fefc03fd01fffefc01fefe011803020400ff010001fcff03f108ff00fe07fe02ff0201fefefcfd0201020300fe00fbfffc05fef60003ff040403060502010504010002060d0205020808021503ff0300faffff0005fffb080202ff00fd0005fe00000400fc03fffd000100f8000102f90402f80202fd0306050103fffa03000601f7f600fcfffefffe030305010104fd04f106fb0704fff80a0802f908030201fffbff0000fe02fefdfe0100fe01fffe0003fc00fdfbfe02f601fdf8fd0708fffefefefeff01fefd010109ff02fa03030000ff00fc0ffffee803ff00fefdfbedfe010100f9fb0300fe05fdfeff04fc04fc01fd07ff0408fffd09fdfefbfdff00010404fdfefd020301fe01030001fdfdfeff03fc02f900eb07fe02fdfd05fdfe0802020100fef901fd1c0001fa01fcff0408ff0602fa01fa0700fbfefe0104fcfaff0500ff02fdff01f7ffffff0205f200fcfd01fc010401030105010002fdfe030303f603180001ff1905ff00f8fe02020403fbfdf903fdfc0006fafcfe0d03faff00fcfbfb0405f6fc010503010400f903fffe00fbfbfd00010106fefc03fffefd030f05040606fc06f9fe040200f90dfd08');
INSERT INTO public.still_vectors (id, extraction_id, model, positions, first, stills, vectors) OVERRIDING SYSTEM VALUE VALUES (4, 8, 'dinov2-small-int8-1', '{0,1,2}', 0, 3, '\x9911c23af822f0e90c07eb1e3272ff16230cf4fde9dedd2439e112eb000a26181ed9ce022d11f8f2dabb103301f0d128f10b0d4e283c15450ddfce24e90207eaf1fc1af7eb25000ad72f0003f6f5030f1e09c7d70ac3fd15e8ec1bc3e01a42021add21f132f325bdd740ec2c0e0edc184e24e5f4d5e8eae91114e618ff1be6f6e3ecee2811fff510f9f720271f071ef7ff45ec05d3060809d909d3140310ebc8081d1aeebddeee143210fdebe9021727f71d12f30706fffcfbc7d936f9d3de1ac7e2eef41ecb000f34dfd0ed07f325e614310db8511f0dd0111af13314a8ff0cdbe62ff6d12814fb0afb10f75ef0eadf26f423c144e3fafb07eb373fb9a4011bf745de091cf93948c4d832e91fc5e6f948ece6e1f2c7d8f8f9e10fdc10b8f5beeef4df0c8108b5d821de271802141ded16171de7120529e1f728eaca1edf001ee90dbee215271501a7fa45eeeaf202ee26f803e12addfdf7e90afb08190003fc1812fa0ae5151ef11f29202f12c51df61fdaf20af32e120eef440ae2030afdfeb018f72ae085c73ae41af2e8e510e225294e03071d06fcecebd0e61a29e117f515071f061ef7d9152600e9ddc7ca153304e3da40f6181f413941093113e0d818e70ffaed08fd040bfd231e1dee2ce60e04defc1125f1cee210c4f30de7f725bcd1163f0731ec21080b000ddbdb3ae830fa20d11a6131daf5d8f703f00df1f313e70be0e8ece9da2f100bfef8f2e31322180320052139120ced0618ece40cda0221f3dfc3fd1a1c04c6d3f824411c02ffe5f233080107f9fbeb17001403ced43d04d7d50ecff0dde40fd4ff1e44d4c4ecfde02eed252d08ac4a1fe8d50207dd360ea8f216f3e90dffe32f01000ffa1bf84001f2e43efa26b83fefd8fffcfe353dc8bb0d1df234e50819fc2c2fced93bc32feef6fc51f400e1e5c6bceaf4d702bb1edcf8c00007eaed81f7c0fb30df23ff07091beb0e321310141227f8211bf4eb1bd9fb09f007b5ed092dfb0ba4f337f7eff6f8f71feffffc43ebf708dbfbfe26130c11011a1deef3ed0f0bfe1e0f0f3025c3f31019e90916012208fbf93a25e11111fafcb520f120b628bb3af21af2d3d109e9242421fd1a1500fceef1c1de1e31f12200150624092ffdd90733ffd4c8c7ccff34fce9d047030f03362e430f2302f6dd16dd04dfcb07e80621f42532270720e51011ebe6033205cfddfebfe903eedd1ac1dc1d331533e132f5090104e9d72bdf3dfe14d9285b2ddfdad2f60dfa12f50123eb15e3def6f3e0501e00fffff9ec112c011635f53639001afe1b16ece50ce0ec35e4eabde9262210d7e0f1214110060be5f045ff1b13fdfde6160d2c11d3e14610e6de12c8fcf5d918eaf71c4adfd702e9cd1f061936fd831d29e5e4e107e52c1eaeee04d0cf1b04e728090218ecfce3431cf2c54f0020c03fe5c9f2eb11333ab2c10d03f428e1072c0c3413ccd241be2905f4f153f202dfe8bcb3fd09c3ffa620cfdfb6111602e592ffc11022ec23fa03fe20ed0736f4110d1527fb1e1000f811d707f9f20ebe0a034dd7f681e3441200fce5f307ec010f39f9ef1ce0fe00222b0c16030825ebea01242106231a194206d4d5211dd70b13f72d08f7fc4723e4060ff5f6cc1af11c');

INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (6, '', '', 'pending_extract', -1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (3, 'split', 'feed', 'sources', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (39, 'renewed', '', 'children_pending', 0);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (4, 'split', 'feed', 'videos_failed', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (5, 'split', 'feed', 'videos_done', 2);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (67, 'crawl-1d6243cf74f9', '', 'keyframes', 6);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (69, 'crawl-1d6243cf74f9', 'feed', 'videos_failed', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (9, 'split', '', 'children_pending', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (10, '', '', 'pending_extract', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (2, 'split', 'feed', 'videos_expected', 2);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (42, 'renewed', '', 'children_running', 0);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (50, 'extract-d3a39be94c91', '', 'children_pending', 0);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (7, 'split', '', 'children_pending', -1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (11, 'split', '', 'keyframes', 6);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (12, 'split', '', 'children_completed', 2);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (8, 'split', '', 'children_running', 0);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (13, '', '', 'pending_full', 0);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (14, 'whole', 'web', 'videos_expected', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (15, 'whole', 'web', 'sources', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (16, 'whole', 'web', 'videos_done', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (17, 'whole', 'web', 'extractions_done', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (18, 'whole', 'web', 'keyframes', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (63, 'crawl-1d6243cf74f9', 'feed', 'videos_expected', 2);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (20, 'failed', 'web', 'sources', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (21, 'failed', 'web', 'videos_failed', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (19, 'failed', 'web', 'videos_expected', 0);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (55, 'forgotten', 'web', 'videos_expected', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (56, 'forgotten', 'web', 'sources', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (22, 'crawl-only', 'peertube', 'sources', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (23, 'crawl-only', 'peertube', 'videos_expected', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (24, 'crawl-only', 'peertube', 'videos_done', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (58, 'forgotten', '', 'children_pending', 0);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (25, 'spoken', 'feed', 'sources', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (26, 'spoken', 'feed', 'videos_expected', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (27, 'spoken', 'feed', 'videos_done', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (1, '', '', 'pending_crawl', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (28, 'spoken', '', 'children_pending', 0);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (30, 'spoken', '', 'keyframes', 3);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (29, 'spoken', '', 'children_running', 0);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (31, 'spoken', '', 'children_completed', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (32, 'listed', 'web', 'sources', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (33, 'listed', 'web', 'videos_expected', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (34, 'listed', 'web', 'videos_done', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (60, 'forgotten', '', 'keyframes', 0);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (61, 'forgotten', '', 'children_completed', 0);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (35, 'listed', '', 'children_pending', 0);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (37, 'listed', '', 'keyframes', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (38, 'listed', '', 'children_completed', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (36, 'listed', '', 'children_running', 0);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (57, 'forgotten', 'web', 'videos_done', 0);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (40, 'renewed', 'web', 'videos_done', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (41, 'renewed', 'feed', 'videos_done', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (62, 'crawl-1d6243cf74f9', 'feed', 'sources', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (64, 'crawl-1d6243cf74f9', 'feed', 'videos_done', 2);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (65, 'crawl-1d6243cf74f9', '', 'children_pending', 0);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (47, 'extract-2b6d39ec02e5', '', 'children_pending', 0);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (43, 'renewed', '', 'keyframes', 4);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (44, 'renewed', '', 'children_completed', 2);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (49, 'extract-2b6d39ec02e5', '', 'children_running', 0);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (52, 'extract-2b6d39ec02e5', '', 'children_completed', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (45, 'renewed', '', 'grandchildren_pending', 0);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (46, '', '', 'pending_index', 0);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (54, 'extract-d3a39be94c91', '', 'children_completed', 1);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (53, 'extract-d3a39be94c91', '', 'children_running', 0);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (48, 'renewed', '', 'grandchildren_running', 0);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (51, 'renewed', '', 'grandchildren_completed', 2);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (59, 'forgotten', '', 'children_running', 0);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (66, 'crawl-1d6243cf74f9', '', 'children_running', 0);
INSERT INTO public.tallies (id, job_id, platform, name, amount) OVERRIDING SYSTEM VALUE VALUES (68, 'crawl-1d6243cf74f9', '', 'children_completed', 2);



INSERT INTO public.verdicts (video_ref, time_s, rejected, tags) VALUES (6, 0.2, true, '{}');
INSERT INTO public.verdicts (video_ref, time_s, rejected, tags) VALUES (6, 0.8, false, '{keep}');

INSERT INTO public.video_copies (video_ref, copy_group) VALUES (1, 7);
INSERT INTO public.video_copies (video_ref, copy_group) VALUES (2, 7);

INSERT INTO public.video_keys (digest, platform, kind, video_id) VALUES ('\xa93c440c9e505ff48c04c999880215e91455103eb2b51bdfd733db748f3bba2e', 'feed', 'entry', '568ed26a132dc9d34244');
INSERT INTO public.video_keys (digest, platform, kind, video_id) VALUES ('\x0b954545bfed179b3226ba9cc02895f68e37ee89f2303b0b8f09c188a2582c95', 'feed', 'entry', '8870e50909c1e89822e4');
INSERT INTO public.video_keys (digest, platform, kind, video_id) VALUES ('\x7e9246b9f14bb2c90bef8c3fb7416f14cdab0bb620c773698acba4de20a4470d', 'feed', 'entry', '0a485258ef1298aa28f8');
INSERT INTO public.video_keys (digest, platform, kind, video_id) VALUES ('\x6054bbd4d7a7615de97a401a44fbc5bd6519bb541f5609ac892373d5f7224583', 'feed', 'content', '568ed26a132dc9d34244');
INSERT INTO public.video_keys (digest, platform, kind, video_id) VALUES ('\xcebb1623ccb67ec50e372fc6913d600433266e5a4be623f88c676eeec1ce6c32', 'feed', 'content', '568ed26a132dc9d34244');
INSERT INTO public.video_keys (digest, platform, kind, video_id) VALUES ('\x639d7d162ab1043f778a016bab1519309c5d3d9c684dff5f102f99ed87bed5ef', 'feed', 'content', '8870e50909c1e89822e4');
INSERT INTO public.video_keys (digest, platform, kind, video_id) VALUES ('\xa13cec21fa18cc6fd1c0d05973886f8a4710ba3f4efc188a3fb01de1459d7a3d', 'feed', 'content', '8870e50909c1e89822e4');
INSERT INTO public.video_keys (digest, platform, kind, video_id) VALUES ('\x66f5a60d6fdafcbf71601ac668868306d18d5c1129d3977f930ba5a66b079762', 'web', 'content', '0a05d69eeb69416a6e64');
INSERT INTO public.video_keys (digest, platform, kind, video_id) VALUES ('\x459c2341e3c0a8d88a3d56f993abb10be85c56fadbbd8630f53a8811cbaf6a6c', 'peertube', 'content', '00000000-0000-0000-0000-000000000001');
INSERT INTO public.video_keys (digest, platform, kind, video_id) VALUES ('\xbf966a27f18a4dc4ca139e88d8185cfdf4a85238693f0efa45d74ca1a308c0a0', 'feed', 'entry', 'b36c83f44014e65a7b5d');
INSERT INTO public.video_keys (digest, platform, kind, video_id) VALUES ('\x1f962bff5c69e5037c5de7f1d88bb5d7ff2cae55716efce7c4160bc1057475fe', 'feed', 'content', 'b36c83f44014e65a7b5d');
INSERT INTO public.video_keys (digest, platform, kind, video_id) VALUES ('\x2f94b2dc21e9278bdb346ab846f61cb613f4e5ab61f468ade38a3321a15ebb3a', 'feed', 'content', 'b36c83f44014e65a7b5d');
INSERT INTO public.video_keys (digest, platform, kind, video_id) VALUES ('\x8dda18e4d7fcfb14d0ed993bfa6572fafb1822c5062ea2789f2925857efe7fc2', 'web', 'content', 'cf52141d8a7bc0c5aa29');
INSERT INTO public.video_keys (digest, platform, kind, video_id) VALUES ('\x6b7b5a0bf065cd976821cd95ca61191aedaf0f7bb317e3ff71d1c608eb4709e2', 'web', 'content', 'f4fecf71464252ddcc55');

INSERT INTO public.video_texts (video_ref, title, description, words) VALUES (1, NULL, NULL, NULL);
INSERT INTO public.video_texts (video_ref, title, description, words) VALUES (2, NULL, NULL, NULL);
INSERT INTO public.video_texts (video_ref, title, description, words) VALUES (3, NULL, NULL, NULL);
INSERT INTO public.video_texts (video_ref, title, description, words) VALUES (4, NULL, NULL, NULL);
INSERT INTO public.video_texts (video_ref, title, description, words) VALUES (5, NULL, NULL, NULL);
INSERT INTO public.video_texts (video_ref, title, description, words) VALUES (6, NULL, NULL, NULL);
INSERT INTO public.video_texts (video_ref, title, description, words) VALUES (7, NULL, NULL, NULL);

INSERT INTO public.videos (id, platform, video_id, title, url, creator, license, license_text, view_count, duration_s, published_at, retrieved_at, path, user_path, origin, size_bytes, address, host, content_hash, width, height, enlarged_to, partial, notes, uploaded, ai_opt_out, description, keywords, file_duration_s, has_sound, subtitles, original_subtitles) OVERRIDING SYSTEM VALUE VALUES (2, 'feed', '8870e50909c1e89822e4', 'copy.mp4', 'https://videos.example.org/copy.mp4', 'Test feed', 'CC-BY-4.0', 'https://creativecommons.org/licenses/by/4.0/', NULL, 1.8, '2026-12-29 17:45:51+00', '2026-12-29 17:45:58.999459+00', 'feed/8870e50909c1e89822e4-56950ad755.mp4', NULL, '{"url": "https://videos.example.org/copy.mp4", "title": "copy.mp4", "direct": true, "offers": [], "creator": "Test feed", "video_id": "8870e50909c1e89822e4", "listed_on": "videos.example.org", "media_url": "https://videos.example.org/copy.mp4", "duration_s": 1.8, "entry_keys": ["9b45e0adc2a40b490de1"], "resolution": 720, "license_text": "https://creativecommons.org/licenses/by/4.0/", "published_at": "2026-12-29T17:45:51Z"}', 14428, 'https://videos.example.org/copy.mp4', 'videos.example.org', '97bb588756d42bf9d842bae25f551bad93af2fc2bc3eb86ecfa0d1482e3aa580', 160, 96, NULL, false, '{}', false, false, NULL, '{}', 1.8, false, '{}', NULL);
INSERT INTO public.videos (id, platform, video_id, title, url, creator, license, license_text, view_count, duration_s, published_at, retrieved_at, path, user_path, origin, size_bytes, address, host, content_hash, width, height, enlarged_to, partial, notes, uploaded, ai_opt_out, description, keywords, file_duration_s, has_sound, subtitles, original_subtitles) OVERRIDING SYSTEM VALUE VALUES (3, 'web', '0a05d69eeb69416a6e64', 'whole', 'https://videos.example.org/whole.mp4', NULL, 'unknown', NULL, NULL, 0.6, NULL, '2026-12-29 17:46:04.496424+00', 'web/0a05d69eeb69416a6e64-08ecab2a03.mp4', NULL, '{"url": "https://videos.example.org/whole.mp4", "title": "whole", "direct": true, "video_id": "0a05d69eeb69416a6e64", "duration_s": 0.6, "resolution": 720}', 7199, 'https://videos.example.org/whole.mp4', 'videos.example.org', '9fc8b3234373743d8afd659c70fe6d5c00f2a05fa1e875fc6c6534ab58483027', 160, 96, NULL, false, '{}', false, false, NULL, '{}', 0.6, false, '{}', NULL);
INSERT INTO public.videos (id, platform, video_id, title, url, creator, license, license_text, view_count, duration_s, published_at, retrieved_at, path, user_path, origin, size_bytes, address, host, content_hash, width, height, enlarged_to, partial, notes, uploaded, ai_opt_out, description, keywords, file_duration_s, has_sound, subtitles, original_subtitles) OVERRIDING SYSTEM VALUE VALUES (4, 'peertube', '00000000-0000-0000-0000-000000000001', 'espresso', 'https://videos.example.org/videos/watch/00000000-0000-0000-0000-000000000001', NULL, 'CC-BY-4.0', NULL, NULL, 2, NULL, '2026-12-29 17:46:06.812665+00', 'peertube/00000000-0000-0000-0000-000000000001-a4f6414c0b.mp4', NULL, '{"url": "https://videos.example.org/videos/watch/00000000-0000-0000-0000-000000000001", "spdx": "CC-BY-4.0", "title": "espresso", "video_id": "00000000-0000-0000-0000-000000000001", "duration_s": 2.0, "resolution": 720}', 6860, 'https://videos.example.org/videos/watch/00000000-0000-0000-0000-000000000001', 'videos.example.org', '50986b5e1eac5b3e3023eee51bf18d8e8c841aeb8673315c28673f7d0b59e591', 160, 96, NULL, false, '{}', false, false, NULL, '{}', 0.6, false, '{}', NULL);
INSERT INTO public.videos (id, platform, video_id, title, url, creator, license, license_text, view_count, duration_s, published_at, retrieved_at, path, user_path, origin, size_bytes, address, host, content_hash, width, height, enlarged_to, partial, notes, uploaded, ai_opt_out, description, keywords, file_duration_s, has_sound, subtitles, original_subtitles) OVERRIDING SYSTEM VALUE VALUES (5, 'local', 'b6027bd490331339ba4d91107271cf5ad3d8386a2c56154ac0229c447d20bff5', 'holiday.mp4', NULL, NULL, 'unknown', NULL, NULL, 0.6, NULL, '2026-12-29 17:46:06.982511+00', NULL, '/saved-folder/own/holiday.mp4', NULL, 6900, NULL, NULL, NULL, 160, 96, NULL, false, '{}', false, false, NULL, '{}', NULL, NULL, '{}', NULL);
INSERT INTO public.videos (id, platform, video_id, title, url, creator, license, license_text, view_count, duration_s, published_at, retrieved_at, path, user_path, origin, size_bytes, address, host, content_hash, width, height, enlarged_to, partial, notes, uploaded, ai_opt_out, description, keywords, file_duration_s, has_sound, subtitles, original_subtitles) OVERRIDING SYSTEM VALUE VALUES (7, 'web', 'cf52141d8a7bc0c5aa29', 'row', 'https://videos.example.org/row.mp4', NULL, 'unknown', NULL, NULL, 1.2, NULL, '2026-12-29 17:46:08.645851+00', 'web/cf52141d8a7bc0c5aa29-c3c0c4bb5d.mp4', NULL, '{"url": "https://videos.example.org/row.mp4", "title": "row", "direct": true, "video_id": "cf52141d8a7bc0c5aa29", "duration_s": 1.2, "resolution": 720}', 14692, 'https://videos.example.org/row.mp4', 'videos.example.org', 'd214735a8abf35f76df05dab9e018ab65defe060b1857d820cd0681e30c3a72d', 160, 96, NULL, false, '{"Subtitles: there are none."}', false, false, NULL, '{}', 1.2, false, '{}', NULL);
INSERT INTO public.videos (id, platform, video_id, title, url, creator, license, license_text, view_count, duration_s, published_at, retrieved_at, path, user_path, origin, size_bytes, address, host, content_hash, width, height, enlarged_to, partial, notes, uploaded, ai_opt_out, description, keywords, file_duration_s, has_sound, subtitles, original_subtitles) OVERRIDING SYSTEM VALUE VALUES (6, 'feed', 'b36c83f44014e65a7b5d', 'talk.mp4', 'https://videos.example.org/talk.mp4', 'Test feed', 'CC-BY-4.0', 'https://creativecommons.org/licenses/by/4.0/', NULL, 1.8, '2026-12-29 17:45:51+00', '2026-12-29 17:46:07.899871+00', 'feed/b36c83f44014e65a7b5d-46195ae481.mp4', NULL, '{"url": "https://videos.example.org/talk.mp4", "title": "talk.mp4", "direct": true, "offers": [{"url": "https://videos.example.org/talk.vtt", "language": "en"}], "creator": "Test feed", "video_id": "b36c83f44014e65a7b5d", "listed_on": "videos.example.org", "media_url": "https://videos.example.org/talk.mp4", "duration_s": 1.8, "entry_keys": ["6557852c600a68380049"], "resolution": 720, "license_text": "https://creativecommons.org/licenses/by/4.0/", "published_at": "2026-12-29T17:45:51Z"}', 18313, 'https://videos.example.org/talk.mp4', 'videos.example.org', 'eb767c1d5fc6f9277624ad709c803af2420512ae77b468c2886571be2f7a2786', 160, 96, NULL, false, '{}', false, false, NULL, '{}', 1.8, false, '{en}', NULL);
INSERT INTO public.videos (id, platform, video_id, title, url, creator, license, license_text, view_count, duration_s, published_at, retrieved_at, path, user_path, origin, size_bytes, address, host, content_hash, width, height, enlarged_to, partial, notes, uploaded, ai_opt_out, description, keywords, file_duration_s, has_sound, subtitles, original_subtitles) OVERRIDING SYSTEM VALUE VALUES (1, 'feed', '568ed26a132dc9d34244', 'Café ''première''', 'https://videos.example.org/first.mp4', 'Test feed', 'CC-BY-4.0', 'https://creativecommons.org/licenses/by/4.0/', NULL, 1.8, '2026-12-29 17:45:51+00', '2026-12-29 17:45:59.004831+00', 'feed/568ed26a132dc9d34244-39b05015e2.mp4', NULL, '{"url": "https://videos.example.org/first.mp4", "title": "Café ''première''", "direct": true, "offers": [], "creator": "Test feed", "video_id": "568ed26a132dc9d34244", "listed_on": "videos.example.org", "media_url": "https://videos.example.org/first.mp4", "duration_s": 1.8, "entry_keys": ["2883effa6ed83e6424de"], "resolution": 720, "license_text": "https://creativecommons.org/licenses/by/4.0/", "published_at": "2026-12-29T17:45:51Z"}', 18698, 'https://videos.example.org/first.mp4', 'videos.example.org', '2b06227a1aa0e31aa6bf8aa7eba2b0a3a7b0ef986f129e8ba4322cd239a62ae8', 160, 96, NULL, false, '{}', false, false, NULL, '{}', 1.8, false, '{}', NULL);

INSERT INTO public.watches (name, request, every_s, paused, due_at, created_at) VALUES ('weekly', '{"urls": ["https://videos.example.org/feed.rss"], "audio": false, "index": null, "match": null, "order": "newest", "split": true, "job_id": null, "source": null, "exclude": {"words": [], "creators": []}, "queries": [], "webhook": null, "job_type": "full", "licenses": [], "metadata": {}, "new_only": false, "keyframes": {"sheet": false, "format": "jpg", "ranges": [], "every_s": null, "quality": 92, "max_side": null, "crop_bars": false, "max_frames": null, "sensitivity": 0.5}, "platforms": [], "subtitles": [], "collection": "weekly", "num_videos": 10, "resolution": 720, "query_extra": {}, "recency_days": null, "max_duration_s": null, "min_duration_s": null, "platform_queries": {}}', 604800, true, '2027-01-05 17:46:13.012007+00', '2026-12-29 17:46:13.012007+00');





SELECT pg_catalog.setval('public.copy_groups', 16, true);

SELECT pg_catalog.setval('public.crawl_items_id_seq', 14, true);

SELECT pg_catalog.setval('public.crawl_jobs_serial_seq', 23, true);

SELECT pg_catalog.setval('public.crawl_sources_id_seq', 8, true);

SELECT pg_catalog.setval('public.extractions_id_seq', 9, true);

SELECT pg_catalog.setval('public.matches_id_seq', 1, true);

SELECT pg_catalog.setval('public.phrases_id_seq', 1, false);

SELECT pg_catalog.setval('public.stage_totals_id_seq', 32, true);

SELECT pg_catalog.setval('public.still_vectors_id_seq', 4, true);

SELECT pg_catalog.setval('public.tallies_id_seq', 69, true);

SELECT pg_catalog.setval('public.videos_id_seq', 8, true);

SELECT pg_catalog.setval('public.webhooks_id_seq', 2, true);

ALTER TABLE ONLY public.pending_files
    ADD CONSTRAINT arrivals_pkey PRIMARY KEY (store, path);

ALTER TABLE ONLY public.blocks
    ADD CONSTRAINT blocks_platform_video_id_key UNIQUE (platform, video_id);

ALTER TABLE ONLY public.collection_videos
    ADD CONSTRAINT collection_videos_pkey PRIMARY KEY (collection, video_ref);

ALTER TABLE ONLY public.confirmed_copies
    ADD CONSTRAINT confirmed_copies_pkey PRIMARY KEY (extraction_id, "position", of_extraction_id, of_position);

ALTER TABLE ONLY public.crawl_items
    ADD CONSTRAINT crawl_items_job_id_platform_video_id_key UNIQUE (job_id, platform, video_id);

ALTER TABLE ONLY public.crawl_items
    ADD CONSTRAINT crawl_items_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.crawl_jobs
    ADD CONSTRAINT crawl_jobs_pkey PRIMARY KEY (job_id);

ALTER TABLE ONLY public.crawl_jobs
    ADD CONSTRAINT crawl_jobs_serial_key UNIQUE (serial);

ALTER TABLE ONLY public.crawl_matches
    ADD CONSTRAINT crawl_matches_pkey PRIMARY KEY (source_id, item_id);

ALTER TABLE ONLY public.crawl_platforms
    ADD CONSTRAINT crawl_platforms_pkey PRIMARY KEY (job_id, platform);

ALTER TABLE ONLY public.crawl_sources
    ADD CONSTRAINT crawl_sources_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.cues
    ADD CONSTRAINT cues_pkey PRIMARY KEY (video_ref, language, start_s, "position");

ALTER TABLE ONLY public.event_stream
    ADD CONSTRAINT event_stream_pkey PRIMARY KEY (one);

ALTER TABLE ONLY public.export_jobs
    ADD CONSTRAINT export_jobs_pkey PRIMARY KEY (job_id);

ALTER TABLE ONLY public.exported_frames
    ADD CONSTRAINT exported_frames_pkey PRIMARY KEY (extraction_id, scope, "position");

ALTER TABLE ONLY public.extractions
    ADD CONSTRAINT extractions_key_key UNIQUE (key);

ALTER TABLE ONLY public.extractions
    ADD CONSTRAINT extractions_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.extractions
    ADD CONSTRAINT extractions_video_ref_recipe_key UNIQUE (video_ref, recipe);

ALTER TABLE ONLY public.fingerprints
    ADD CONSTRAINT fingerprints_pkey PRIMARY KEY (extraction_id, "position");

ALTER TABLE ONLY public.frame_copies
    ADD CONSTRAINT frame_copies_pkey PRIMARY KEY (extraction_id, "position");

ALTER TABLE ONLY public.frames
    ADD CONSTRAINT frames_pkey PRIMARY KEY (extraction_id, "position");

ALTER TABLE ONLY public.holds
    ADD CONSTRAINT holds_pkey PRIMARY KEY (name, seat);

ALTER TABLE ONLY public.host_turns
    ADD CONSTRAINT host_turns_pkey PRIMARY KEY (host);

ALTER TABLE ONLY public.job_attempts
    ADD CONSTRAINT job_attempts_pkey PRIMARY KEY (job_id, attempt);

ALTER TABLE ONLY public.list_rows
    ADD CONSTRAINT list_rows_video_ref_collection_start_s_end_s_key UNIQUE (video_ref, collection, start_s, end_s);

ALTER TABLE ONLY public.matches
    ADD CONSTRAINT matches_extraction_id_position_job_id_wanted_key UNIQUE (extraction_id, "position", job_id, wanted);

ALTER TABLE ONLY public.matches
    ADD CONSTRAINT matches_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.mounts
    ADD CONSTRAINT mounts_pkey PRIMARY KEY (folder);

ALTER TABLE ONLY public.pauses
    ADD CONSTRAINT pauses_pkey PRIMARY KEY (platform, host);

ALTER TABLE ONLY public.phrase_matches
    ADD CONSTRAINT phrase_matches_pkey PRIMARY KEY (phrase_id, extraction_id, "position");

ALTER TABLE ONLY public.phrases
    ADD CONSTRAINT phrases_phrase_key UNIQUE (phrase);

ALTER TABLE ONLY public.phrases
    ADD CONSTRAINT phrases_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.pictures
    ADD CONSTRAINT pictures_pkey PRIMARY KEY (picture_id);

ALTER TABLE ONLY public.robots_files
    ADD CONSTRAINT robots_files_pkey PRIMARY KEY (origin);

ALTER TABLE ONLY public.schema_migrations
    ADD CONSTRAINT schema_migrations_pkey PRIMARY KEY (name);

ALTER TABLE ONLY public.shots
    ADD CONSTRAINT shots_pkey PRIMARY KEY (extraction_id, shot);

ALTER TABLE ONLY public.split_draws
    ADD CONSTRAINT split_draws_pkey PRIMARY KEY (video_ref);

ALTER TABLE ONLY public.stage_totals
    ADD CONSTRAINT stage_totals_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.still_vectors
    ADD CONSTRAINT still_vectors_extraction_id_first_model_id_stills_key UNIQUE (extraction_id, first, model) INCLUDE (id, stills);

ALTER TABLE ONLY public.still_vectors
    ADD CONSTRAINT still_vectors_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.tallies
    ADD CONSTRAINT tallies_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.unmarked_extractions
    ADD CONSTRAINT unmarked_extractions_pkey PRIMARY KEY (extraction_id);

ALTER TABLE ONLY public.verdicts
    ADD CONSTRAINT verdicts_pkey PRIMARY KEY (video_ref, time_s);

ALTER TABLE ONLY public.video_copies
    ADD CONSTRAINT video_copies_pkey PRIMARY KEY (video_ref);

ALTER TABLE ONLY public.video_keys
    ADD CONSTRAINT video_keys_pkey PRIMARY KEY (digest, platform);

ALTER TABLE ONLY public.video_texts
    ADD CONSTRAINT video_texts_pkey PRIMARY KEY (video_ref);

ALTER TABLE ONLY public.videos
    ADD CONSTRAINT videos_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.videos
    ADD CONSTRAINT videos_platform_video_id_key UNIQUE (platform, video_id);

ALTER TABLE ONLY public.watches
    ADD CONSTRAINT watches_pkey PRIMARY KEY (name);

ALTER TABLE ONLY public.web_sessions
    ADD CONSTRAINT web_sessions_pkey PRIMARY KEY (digest);

ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (worker_id);

CREATE UNIQUE INDEX blocked_creators ON public.blocks USING btree (platform, creator, COALESCE(host, ''::text)) WHERE (video_id IS NULL);

CREATE INDEX blocks_by_address ON public.blocks USING hash (address);

CREATE INDEX collections_by_video ON public.collection_videos USING btree (video_ref);

CREATE INDEX confirmed_by_kept_still ON public.confirmed_copies USING btree (of_extraction_id, of_position);

CREATE INDEX cues_by_word ON public.cues USING gin (words);

CREATE INDEX downloads_by_time ON public.recent_downloads USING btree (platform, started_at);

CREATE INDEX events_by_age ON public.outbox USING btree (sent_at) WHERE (sent_at IS NOT NULL);

CREATE INDEX events_by_entry ON public.outbox USING btree (stream, entry_id) WHERE (entry_id IS NOT NULL);

CREATE INDEX events_due ON public.outbox USING btree (id) WHERE ((status = 'sending'::text) AND (url = ''::text));

CREATE INDEX exports_by_expiry ON public.export_jobs USING btree (expires_at) WHERE (path IS NOT NULL);

CREATE INDEX frames_by_brightness ON public.frames USING btree (brightness, extraction_id, "position");

CREATE INDEX frames_by_copy_group ON public.frame_copies USING btree (copy_group);

CREATE INDEX frames_by_look ON public.frames USING btree (extraction_id, look, standing) WHERE (look IS NOT NULL);

CREATE INDEX frames_by_sharpness ON public.frames USING btree (sharpness, extraction_id, "position");

CREATE INDEX frames_by_tag ON public.frames USING gin (tags) WHERE (tags <> '{}'::text[]);

CREATE INDEX frames_by_text_card ON public.frames USING btree (text_card, extraction_id, "position");

CREATE INDEX items_by_extraction ON public.crawl_items USING btree (extraction_id) WHERE (extraction_id IS NOT NULL);

CREATE INDEX items_by_video ON public.crawl_items USING btree (video_ref) WHERE (video_ref IS NOT NULL);

CREATE INDEX items_done ON public.crawl_items USING btree (job_id, platform, id) WHERE (state = 'done'::text);

CREATE INDEX items_failed ON public.crawl_items USING btree (job_id, id) WHERE (error_type IS NOT NULL);

CREATE INDEX items_not_extracted ON public.crawl_items USING btree (job_id, ended_at) WHERE ((state = 'done'::text) AND (extraction_id IS NULL) AND (error_type IS NULL));

CREATE INDEX jobs_by_extraction ON public.crawl_jobs USING btree (extraction_id) WHERE (extraction_id IS NOT NULL);

CREATE INDEX jobs_by_first_child ON public.crawl_jobs USING btree (child_job_id) WHERE (child_job_id IS NOT NULL);

CREATE INDEX jobs_by_grandparent ON public.crawl_jobs USING gin (grandparents) WHERE (grandparents IS NOT NULL);

CREATE INDEX jobs_by_kind ON public.crawl_jobs USING btree (job_type, status, ((parent_job_id IS NULL)), serial);

CREATE INDEX jobs_by_parent ON public.crawl_jobs USING btree (parent_job_id, serial);

CREATE INDEX jobs_by_video ON public.crawl_jobs USING btree (video_ref) WHERE (video_ref IS NOT NULL);

CREATE INDEX jobs_by_watch ON public.crawl_jobs USING btree (watch, serial) WHERE (watch IS NOT NULL);

CREATE INDEX jobs_failed ON public.crawl_jobs USING btree (parent_job_id, serial) WHERE (status = 'failed'::text);

CREATE INDEX jobs_pending ON public.crawl_jobs USING btree (job_type, urgent DESC, run_after) WHERE (status = 'pending'::text);

CREATE INDEX jobs_running ON public.crawl_jobs USING btree (job_type) WHERE (status = 'running'::text);

CREATE INDEX keys_by_video ON public.video_keys USING btree (platform, video_id);

CREATE INDEX matches_by_item ON public.crawl_matches USING btree (item_id);

CREATE INDEX matches_by_job ON public.matches USING btree (job_id, id);

CREATE UNIQUE INDEX one_child_per_video ON public.crawl_jobs USING btree (parent_job_id, job_type, video_ref, recipe) WHERE (parent_job_id IS NOT NULL);

CREATE INDEX outbox_by_job ON public.outbox USING btree (job_id, ((url = ''::text)), id);

CREATE UNIQUE INDEX outbox_by_message ON public.outbox USING btree (message_id);

CREATE INDEX outbox_by_video ON public.outbox USING btree (video_ref) WHERE (video_ref IS NOT NULL);

CREATE UNIQUE INDEX outbox_waiting ON public.outbox USING btree (job_id, md5(url), md5((metadata)::text)) WHERE (status = 'waiting'::text);

CREATE INDEX past_by_query ON public.past_sightings USING hash (query);

CREATE INDEX past_by_url ON public.past_sightings USING hash (found_in) WHERE named;

CREATE INDEX past_by_video ON public.past_sightings USING btree (video_ref);

CREATE INDEX phrase_matches_by_still ON public.phrase_matches USING btree (extraction_id, "position");

CREATE INDEX prints_by_high_third ON public.fingerprints USING btree (((hash >> 42)), extraction_id) INCLUDE (hash, "position") WHERE (hash IS NOT NULL);

CREATE INDEX prints_by_low_third ON public.fingerprints USING btree (((hash & (2097151)::bigint)), extraction_id) INCLUDE (hash, "position") WHERE (hash IS NOT NULL);

CREATE INDEX prints_by_middle_third ON public.fingerprints USING btree ((((hash >> 21) & (2097151)::bigint)), extraction_id) INCLUDE (hash, "position") WHERE (hash IS NOT NULL);

CREATE INDEX rejected_frames ON public.frames USING btree (extraction_id, "position") WHERE rejected;

CREATE INDEX rows_by_job ON public.list_rows USING btree (job_id, video_ref) WHERE (job_id IS NOT NULL);

CREATE INDEX sources_by_job ON public.crawl_sources USING btree (job_id, id);

CREATE INDEX sources_by_query ON public.crawl_sources USING hash (target) WHERE (kind = 'query'::text);

CREATE INDEX sources_by_url ON public.crawl_sources USING hash (target) WHERE (kind = 'video'::text);

CREATE INDEX sources_failed ON public.crawl_sources USING btree (job_id, id) WHERE (error_type IS NOT NULL);

CREATE INDEX sources_searched ON public.crawl_sources USING btree (job_id, id) WHERE (kind <> 'video'::text);

CREATE INDEX tallies_by_job ON public.tallies USING btree (job_id, platform, name);

CREATE INDEX texts_to_fold ON public.video_texts USING btree (video_ref) WHERE (title IS NULL);

CREATE INDEX totals_by_bucket ON public.stage_totals USING btree (stage, platform, up_to_ms);

CREATE INDEX videos_by_address ON public.videos USING hash (address);

CREATE INDEX videos_by_copy_group ON public.video_copies USING btree (copy_group);

CREATE INDEX videos_by_path ON public.videos USING hash (path);

CREATE INDEX videos_partial ON public.videos USING btree (id) WHERE partial;

CREATE INDEX webhooks_due ON public.outbox USING btree (next_try_at) WHERE ((status = 'sending'::text) AND (url <> ''::text));

CREATE TRIGGER await_folding AFTER INSERT OR UPDATE OF title, description, keywords ON public.videos FOR EACH ROW EXECUTE FUNCTION public.await_folding();

CREATE TRIGGER condemn_zip AFTER DELETE OR UPDATE OF path ON public.export_jobs FOR EACH ROW WHEN ((old.path IS NOT NULL)) EXECUTE FUNCTION public.condemn_zip();

CREATE TRIGGER drop_zips AFTER DELETE ON public.videos REFERENCING OLD TABLE AS old_rows FOR EACH STATEMENT EXECUTE FUNCTION public.drop_zips();

CREATE TRIGGER expect_ending AFTER UPDATE OF status ON public.crawl_jobs FOR EACH ROW WHEN (((new.status <> old.status) AND (new.status <> 'pending'::text))) EXECUTE FUNCTION public.expect_ending();

CREATE TRIGGER tally_deletes AFTER DELETE ON public.crawl_items REFERENCING OLD TABLE AS old_rows FOR EACH STATEMENT EXECUTE FUNCTION public.tally_crawl_items();

CREATE TRIGGER tally_deletes AFTER DELETE ON public.crawl_jobs REFERENCING OLD TABLE AS old_rows FOR EACH STATEMENT EXECUTE FUNCTION public.tally_crawl_jobs();

CREATE TRIGGER tally_deletes AFTER DELETE ON public.crawl_sources REFERENCING OLD TABLE AS old_rows FOR EACH STATEMENT EXECUTE FUNCTION public.tally_crawl_sources();

CREATE TRIGGER tally_inserts AFTER INSERT ON public.crawl_items REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION public.tally_crawl_items();

CREATE TRIGGER tally_inserts AFTER INSERT ON public.crawl_jobs REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION public.tally_crawl_jobs();

CREATE TRIGGER tally_inserts AFTER INSERT ON public.crawl_sources REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION public.tally_crawl_sources();

CREATE TRIGGER tally_updates AFTER UPDATE ON public.crawl_items REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION public.tally_crawl_items();

CREATE TRIGGER tally_updates AFTER UPDATE ON public.crawl_jobs REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION public.tally_crawl_jobs();

CREATE TRIGGER tally_updates AFTER UPDATE ON public.crawl_sources REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION public.tally_crawl_sources();

CREATE TRIGGER tally_updates AFTER UPDATE ON public.extractions FOR EACH ROW WHEN ((new.keyframe_count <> old.keyframe_count)) EXECUTE FUNCTION public.tally_extractions();

ALTER TABLE ONLY public.collection_videos
    ADD CONSTRAINT collection_videos_video_ref_fkey FOREIGN KEY (video_ref) REFERENCES public.videos(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.confirmed_copies
    ADD CONSTRAINT confirmed_copies_extraction_id_position_fkey FOREIGN KEY (extraction_id, "position") REFERENCES public.frames(extraction_id, "position") ON DELETE CASCADE;

ALTER TABLE ONLY public.confirmed_copies
    ADD CONSTRAINT confirmed_copies_of_extraction_id_of_position_fkey FOREIGN KEY (of_extraction_id, of_position) REFERENCES public.frames(extraction_id, "position") ON DELETE CASCADE;

ALTER TABLE ONLY public.crawl_items
    ADD CONSTRAINT crawl_items_extraction_id_fkey FOREIGN KEY (extraction_id) REFERENCES public.extractions(id);

ALTER TABLE ONLY public.crawl_items
    ADD CONSTRAINT crawl_items_job_id_fkey FOREIGN KEY (job_id) REFERENCES public.crawl_jobs(job_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.crawl_items
    ADD CONSTRAINT crawl_items_video_ref_fkey FOREIGN KEY (video_ref) REFERENCES public.videos(id);

ALTER TABLE ONLY public.crawl_jobs
    ADD CONSTRAINT crawl_jobs_child_job_id_fkey FOREIGN KEY (child_job_id) REFERENCES public.crawl_jobs(job_id);

ALTER TABLE ONLY public.crawl_jobs
    ADD CONSTRAINT crawl_jobs_extraction_id_fkey FOREIGN KEY (extraction_id) REFERENCES public.extractions(id);

ALTER TABLE ONLY public.crawl_jobs
    ADD CONSTRAINT crawl_jobs_parent_job_id_fkey FOREIGN KEY (parent_job_id) REFERENCES public.crawl_jobs(job_id);

ALTER TABLE ONLY public.crawl_jobs
    ADD CONSTRAINT crawl_jobs_video_ref_fkey FOREIGN KEY (video_ref) REFERENCES public.videos(id);

ALTER TABLE ONLY public.crawl_matches
    ADD CONSTRAINT crawl_matches_item_id_fkey FOREIGN KEY (item_id) REFERENCES public.crawl_items(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.crawl_matches
    ADD CONSTRAINT crawl_matches_source_id_fkey FOREIGN KEY (source_id) REFERENCES public.crawl_sources(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.crawl_platforms
    ADD CONSTRAINT crawl_platforms_job_id_fkey FOREIGN KEY (job_id) REFERENCES public.crawl_jobs(job_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.crawl_sources
    ADD CONSTRAINT crawl_sources_job_id_fkey FOREIGN KEY (job_id) REFERENCES public.crawl_jobs(job_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.cues
    ADD CONSTRAINT cues_video_ref_fkey FOREIGN KEY (video_ref) REFERENCES public.videos(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.export_jobs
    ADD CONSTRAINT export_jobs_job_id_fkey FOREIGN KEY (job_id) REFERENCES public.crawl_jobs(job_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.exported_frames
    ADD CONSTRAINT exported_frames_extraction_id_fkey FOREIGN KEY (extraction_id) REFERENCES public.extractions(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.extractions
    ADD CONSTRAINT extractions_video_ref_fkey FOREIGN KEY (video_ref) REFERENCES public.videos(id);

ALTER TABLE ONLY public.fingerprints
    ADD CONSTRAINT fingerprints_extraction_id_fkey FOREIGN KEY (extraction_id) REFERENCES public.extractions(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.frame_copies
    ADD CONSTRAINT frame_copies_extraction_id_position_fkey FOREIGN KEY (extraction_id, "position") REFERENCES public.frames(extraction_id, "position") ON DELETE CASCADE;

ALTER TABLE ONLY public.frames
    ADD CONSTRAINT frames_extraction_id_shot_fkey FOREIGN KEY (extraction_id, shot) REFERENCES public.shots(extraction_id, shot) ON DELETE CASCADE;

ALTER TABLE ONLY public.job_attempts
    ADD CONSTRAINT job_attempts_job_id_fkey FOREIGN KEY (job_id) REFERENCES public.crawl_jobs(job_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.list_rows
    ADD CONSTRAINT list_rows_job_id_fkey FOREIGN KEY (job_id) REFERENCES public.crawl_jobs(job_id) ON DELETE SET NULL;

ALTER TABLE ONLY public.list_rows
    ADD CONSTRAINT list_rows_video_ref_fkey FOREIGN KEY (video_ref) REFERENCES public.videos(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.matches
    ADD CONSTRAINT matches_extraction_id_position_fkey FOREIGN KEY (extraction_id, "position") REFERENCES public.frames(extraction_id, "position") ON DELETE CASCADE;

ALTER TABLE ONLY public.matches
    ADD CONSTRAINT matches_job_id_fkey FOREIGN KEY (job_id) REFERENCES public.crawl_jobs(job_id) ON DELETE CASCADE;

ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_video_ref_fkey FOREIGN KEY (video_ref) REFERENCES public.videos(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.past_sightings
    ADD CONSTRAINT past_sightings_video_ref_fkey FOREIGN KEY (video_ref) REFERENCES public.videos(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.phrase_matches
    ADD CONSTRAINT phrase_matches_extraction_id_position_fkey FOREIGN KEY (extraction_id, "position") REFERENCES public.frames(extraction_id, "position") ON DELETE CASCADE;

ALTER TABLE ONLY public.phrase_matches
    ADD CONSTRAINT phrase_matches_phrase_id_fkey FOREIGN KEY (phrase_id) REFERENCES public.phrases(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.shots
    ADD CONSTRAINT shots_extraction_id_fkey FOREIGN KEY (extraction_id) REFERENCES public.extractions(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.split_draws
    ADD CONSTRAINT split_draws_video_ref_fkey FOREIGN KEY (video_ref) REFERENCES public.videos(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.still_vectors
    ADD CONSTRAINT still_vectors_extraction_id_first_fkey FOREIGN KEY (extraction_id, first) REFERENCES public.frames(extraction_id, "position") ON DELETE CASCADE;

ALTER TABLE ONLY public.unmarked_extractions
    ADD CONSTRAINT unmarked_extractions_extraction_id_fkey FOREIGN KEY (extraction_id) REFERENCES public.extractions(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.verdicts
    ADD CONSTRAINT verdicts_video_ref_fkey FOREIGN KEY (video_ref) REFERENCES public.videos(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.video_copies
    ADD CONSTRAINT video_copies_video_ref_fkey FOREIGN KEY (video_ref) REFERENCES public.videos(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.video_texts
    ADD CONSTRAINT video_texts_video_ref_fkey FOREIGN KEY (video_ref) REFERENCES public.videos(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT webhooks_job_id_fkey FOREIGN KEY (job_id) REFERENCES public.crawl_jobs(job_id) ON DELETE CASCADE;
