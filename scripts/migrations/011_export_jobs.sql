BEGIN;

CREATE TABLE export_jobs (
    job_id     text PRIMARY KEY REFERENCES crawl_jobs ON DELETE CASCADE,
    done       integer NOT NULL DEFAULT 0,
    total      integer,
    result     jsonb,
    path       text,  -- of its zip, on the store of stills; null once that is to go
    size_bytes bigint,
    video_refs bigint[],
    expires_at timestamptz
);
CREATE INDEX exports_by_expiry ON export_jobs (expires_at) WHERE path IS NOT NULL;

CREATE FUNCTION condemn_zip() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO pending_files VALUES ('frames', OLD.path, '') ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;
CREATE TRIGGER condemn_zip AFTER DELETE OR UPDATE OF path ON export_jobs
    FOR EACH ROW WHEN (OLD.path IS NOT NULL) EXECUTE FUNCTION condemn_zip();

-- A video that is forgotten must not stay on in a zip.
CREATE FUNCTION drop_zips() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE export_jobs SET path = NULL
     WHERE path IS NOT NULL AND video_refs && array(SELECT id FROM old_rows);
    RETURN NULL;
END $$;
CREATE TRIGGER drop_zips AFTER DELETE ON videos
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION drop_zips();

INSERT INTO schema_migrations (name) VALUES ('011_export_jobs');

COMMIT;
