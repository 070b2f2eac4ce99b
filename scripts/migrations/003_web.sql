BEGIN;

-- Browsers that are signed in. A row gives away neither the cookie nor API_TOKEN.
CREATE TABLE web_sessions (
    digest     text PRIMARY KEY,
    expires_at timestamptz NOT NULL
);

INSERT INTO schema_migrations (name) VALUES ('003_web');

COMMIT;
