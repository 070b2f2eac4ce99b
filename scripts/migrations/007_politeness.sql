BEGIN;

-- The site said `noai` or `noimageai`. Earlier downloads did not look.
ALTER TABLE videos ADD COLUMN ai_opt_out boolean NOT NULL DEFAULT false;

CREATE TABLE robots_files (
    origin     text PRIMARY KEY,
    rules      text,  -- null if the file could not be read
    delay_s    double precision,  -- null while a worker is reading it
    expires_at timestamptz NOT NULL
);

INSERT INTO schema_migrations (name) VALUES ('007_politeness');

COMMIT;
