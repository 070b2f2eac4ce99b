BEGIN;

ALTER TABLE arrivals RENAME TO pending_files;
ALTER TABLE pending_files RENAME COLUMN shelf TO store;

INSERT INTO schema_migrations (name) VALUES ('006_pending_files');

COMMIT;
