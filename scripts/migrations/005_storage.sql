BEGIN;

-- `prune` never deletes an upload. Earlier rows do not tell one from the copy of a user's file.
ALTER TABLE videos ADD COLUMN uploaded boolean NOT NULL DEFAULT false;
UPDATE videos SET uploaded = true WHERE platform = 'local' AND path IS NOT NULL;

-- The `file://` folders that have been marked. One that has lost its mark is not mounted.
CREATE TABLE mounts (
    folder text PRIMARY KEY
);

INSERT INTO schema_migrations (name) VALUES ('005_storage');

COMMIT;
