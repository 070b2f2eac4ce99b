BEGIN;

ALTER TABLE collection_videos
    -- The recipe that `extract --collection` asked for, unless another request has come since.
    ADD renewal jsonb,
    -- The sets that it stays with when newer ones are made.
    ADD kept    bigint[] NOT NULL DEFAULT '{}';

CREATE OR REPLACE VIEW collection_extractions AS
SELECT DISTINCT ON (c.collection, c.video_ref, e.options -> 'ranges')
       c.collection, c.video_ref, e.id AS extraction_id
  FROM collection_videos c JOIN extractions e USING (video_ref)
 WHERE coalesce(e.options -> 'ranges', '[]') = ANY(c.ranges)
 ORDER BY c.collection, c.video_ref, e.options -> 'ranges',
          (c.renewal IS NOT NULL AND e.id = ANY(c.kept)) DESC,
          (e.options - 'ranges' = c.keyframes) IS TRUE DESC, e.id = ANY(c.kept) DESC, e.id DESC;

-- The stills that an unsplit job made of this video were superseded, and deleted.
ALTER TABLE crawl_items ADD stills_pruned boolean NOT NULL DEFAULT false;

INSERT INTO schema_migrations (name) VALUES ('014_renewals');

COMMIT;
