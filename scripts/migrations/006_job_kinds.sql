BEGIN;

ALTER TABLE arrivals RENAME TO pending_files;
ALTER TABLE pending_files RENAME COLUMN shelf TO store;

-- A recipe is the options that are not at their defaults, so a new option changes none.
CREATE FUNCTION pg_temp.recipe_of(options jsonb) RETURNS jsonb LANGUAGE sql STRICT AS $$
    SELECT coalesce(jsonb_object_agg(key, value), '{}') FROM jsonb_each(options)
     WHERE NOT '{"sensitivity": 0.5, "every_s": null, "max_frames": null, "max_side": null,
                 "crop_bars": false, "format": "jpg", "quality": 92, "sheet": false}'
               @> jsonb_build_object(key, value)
$$;
UPDATE extractions SET options = pg_temp.recipe_of(options);
UPDATE collection_videos SET keyframes = pg_temp.recipe_of(keyframes);

CREATE OR REPLACE VIEW collection_extractions AS
SELECT DISTINCT ON (c.collection, c.video_ref) c.collection, c.video_ref, e.id AS extraction_id
  FROM collection_videos c JOIN extractions e USING (video_ref)
 ORDER BY c.collection, c.video_ref, (e.options = c.keyframes) IS TRUE DESC, e.id DESC;

-- The kinds of job are listed in the code, and a tree may have any depth.
ALTER TABLE crawl_jobs
    DROP CONSTRAINT crawl_jobs_job_type_check,
    DROP CONSTRAINT crawl_jobs_requested_type_check,
    DROP CONSTRAINT extract_has_a_video,
    DROP CONSTRAINT children_extract,
    ADD CONSTRAINT children_have_a_video CHECK (parent_job_id IS NULL OR video_ref IS NOT NULL),
    ADD recipe jsonb NOT NULL DEFAULT '{}',
    ADD grandparents text[];  -- every job above the parent, the root first; null if there is none
DROP INDEX one_child_per_video;
UPDATE crawl_jobs SET recipe = pg_temp.recipe_of(plan -> 'keyframes')
 WHERE pg_temp.recipe_of(plan -> 'keyframes') <> '{}';
CREATE UNIQUE INDEX one_child_per_video ON crawl_jobs (parent_job_id, job_type, video_ref, recipe)
    WHERE parent_job_id IS NOT NULL;
CREATE INDEX jobs_by_grandparent ON crawl_jobs USING gin (grandparents)
    WHERE grandparents IS NOT NULL;
DROP FUNCTION pg_temp.recipe_of;

CREATE OR REPLACE FUNCTION tallies_of(j crawl_jobs) RETURNS SETOF tally LANGUAGE sql STABLE AS $$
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

INSERT INTO schema_migrations (name) VALUES ('006_job_kinds');

COMMIT;
