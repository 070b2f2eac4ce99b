BEGIN;

-- A few stills to a row: the whole index is read in a tenth of the time that a row each would take.
CREATE TABLE still_vectors (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    extraction_id bigint NOT NULL,
    model         text NOT NULL,
    positions     integer[] NOT NULL,
    first         integer NOT NULL,
    stills        integer NOT NULL,
    vectors       bytea NOT NULL,  -- for each still a float32 scale, then a byte for each dimension
    UNIQUE (extraction_id, first, model) INCLUDE (id, stills),
    FOREIGN KEY (extraction_id, first) REFERENCES frames ON DELETE CASCADE
);
ALTER TABLE still_vectors ALTER vectors SET STORAGE EXTERNAL;  -- they do not compress

-- Pictures to search by. One that no job or watch has used is kept for a day.
CREATE TABLE pictures (
    picture_id text PRIMARY KEY,
    content    bytea NOT NULL,
    is_used    boolean NOT NULL DEFAULT false,
    stored_at  timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE matches (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job_id        text NOT NULL REFERENCES crawl_jobs ON DELETE CASCADE,  -- the root
    wanted        jsonb NOT NULL,
    extraction_id bigint NOT NULL,
    position      integer NOT NULL,
    score         double precision NOT NULL,
    box           integer[],
    announced_to  text[] NOT NULL DEFAULT '{}',  -- a hash of each webhook's URL
    UNIQUE (extraction_id, position, job_id, wanted),
    FOREIGN KEY (extraction_id, position) REFERENCES frames ON DELETE CASCADE
);
CREATE INDEX matches_by_job ON matches (job_id, id);

ALTER TABLE videos ADD description text, ADD keywords text[] NOT NULL DEFAULT '{}';

-- PostgreSQL's idea of letter case depends on its locale, so the next search folds the text.
CREATE TABLE video_texts (
    video_ref   bigint PRIMARY KEY REFERENCES videos ON DELETE CASCADE,
    title       text,  -- null until it is folded
    description text,
    words       tsvector  -- the title's have weight A
);
CREATE INDEX texts_to_fold ON video_texts (video_ref) WHERE title IS NULL;
INSERT INTO video_texts SELECT id FROM videos;

CREATE FUNCTION await_folding() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO video_texts VALUES (NEW.id) ON CONFLICT (video_ref) DO UPDATE SET title = NULL;
    RETURN NULL;
END
$$;
CREATE TRIGGER await_folding AFTER INSERT OR UPDATE OF title, description, keywords ON videos
    FOR EACH ROW EXECUTE FUNCTION await_folding();

-- An index job of its own is not how a video was found.
CREATE OR REPLACE VIEW sightings AS
SELECT i.video_ref, i.job_id, s.target AS query, NULL AS found_in, i.ended_at AS seen_at,
       false AS job_pruned
  FROM crawl_items i JOIN crawl_matches m ON m.item_id = i.id
  JOIN crawl_sources s ON s.id = m.source_id WHERE i.video_ref IS NOT NULL AND s.kind = 'query'
 UNION ALL
SELECT i.video_ref, i.job_id, NULL, s.target, i.ended_at, false
  FROM crawl_items i JOIN crawl_matches m ON m.item_id = i.id
  JOIN crawl_sources s ON s.id = m.source_id WHERE i.video_ref IS NOT NULL AND s.kind <> 'query'
 UNION ALL
SELECT video_ref, job_id, NULL, NULL, created_at, false
  FROM crawl_jobs WHERE video_ref IS NOT NULL AND parent_job_id IS NULL AND job_type = 'extract'
 UNION ALL
SELECT video_ref, job_id, query, found_in, seen_at, true FROM past_sightings;

INSERT INTO schema_migrations (name) VALUES ('008_search');

COMMIT;
