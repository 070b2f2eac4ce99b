BEGIN;

ALTER TABLE crawl_sources ADD rows jsonb;  -- those of a list that name it; null if they add nothing

-- What lists say about a video: once for the job that read them, and once for each collection.
CREATE TABLE list_rows (
    video_ref  bigint NOT NULL REFERENCES videos ON DELETE CASCADE,
    job_id     text REFERENCES crawl_jobs ON DELETE SET NULL,  -- labels outlive a pruned job
    collection text,
    start_s    double precision NOT NULL,
    end_s      double precision NOT NULL,
    extra      jsonb NOT NULL,
    UNIQUE (video_ref, collection, start_s, end_s)
);
CREATE INDEX rows_by_job ON list_rows (job_id, video_ref) WHERE job_id IS NOT NULL;

-- The columns of the rows that hold a moment: a collection's, a tree's, or else anyone's.
CREATE FUNCTION extra_at(video bigint, at_s double precision, in_collection text, in_tree text)
RETURNS jsonb LANGUAGE plpgsql STABLE AS $$ BEGIN RETURN (
    SELECT coalesce(jsonb_object_agg(key, joined), '{}') FROM (
           SELECT key, string_agg(DISTINCT value COLLATE "C", '; ') AS joined
             FROM list_rows, jsonb_each_text(extra)
            WHERE video_ref = video AND start_s <= at_s AND at_s < end_s
              AND CASE WHEN in_collection IS NOT NULL THEN collection = in_collection
                       ELSE in_tree IS NULL OR job_id = in_tree END
            GROUP BY key) columns);
END $$;

-- Each list of ranges that a collection wants stills of. An empty one is the whole video.
ALTER TABLE collection_videos ADD ranges jsonb[] NOT NULL DEFAULT '{[]}';

CREATE OR REPLACE VIEW collection_extractions AS
SELECT DISTINCT ON (c.collection, c.video_ref, e.options -> 'ranges')
       c.collection, c.video_ref, e.id AS extraction_id
  FROM collection_videos c JOIN extractions e USING (video_ref)
 WHERE coalesce(e.options -> 'ranges', '[]') = ANY(c.ranges)
 ORDER BY c.collection, c.video_ref, e.options -> 'ranges',
          (e.options - 'ranges' = c.keyframes) IS TRUE DESC, e.id DESC;

ALTER TABLE videos
    ADD file_duration_s    double precision,  -- duration_s may be only what a listing claimed
    ADD has_sound          boolean,  -- null for earlier downloads
    ADD subtitles          text[] NOT NULL DEFAULT '{}',  -- the language of `speech` comes first
    ADD original_subtitles text;

CREATE TABLE cues (
    video_ref bigint NOT NULL REFERENCES videos ON DELETE CASCADE,
    language  text NOT NULL,
    start_s   double precision NOT NULL,
    position  integer NOT NULL,
    end_s     double precision NOT NULL,
    text      text NOT NULL,
    -- A phrase may run on into the next cue, so these two hold that too; its words have weight B.
    folded    text NOT NULL,
    words     tsvector NOT NULL,
    PRIMARY KEY (video_ref, language, start_s, position)
);
CREATE INDEX cues_by_word ON cues USING gin (words);

-- The words within a shot and 7.5 s of a moment. A cue that barely reaches in does not count.
CREATE FUNCTION speech_at(video bigint, spoken text, at_s double precision,
                          shot_start_s double precision, shot_end_s double precision)
RETURNS text LANGUAGE plpgsql STABLE STRICT AS $$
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

INSERT INTO schema_migrations (name) VALUES ('009_lists_and_speech');

COMMIT;
