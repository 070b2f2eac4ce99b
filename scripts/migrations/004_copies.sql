BEGIN;

-- Stills that an export found to show one picture. A copy group only says that they may.
CREATE TABLE confirmed_copies (
    extraction_id    bigint NOT NULL,
    position         integer NOT NULL,
    of_extraction_id bigint NOT NULL,
    of_position      integer NOT NULL,
    PRIMARY KEY (extraction_id, position, of_extraction_id, of_position),
    FOREIGN KEY (extraction_id, position) REFERENCES frames ON DELETE CASCADE,
    FOREIGN KEY (of_extraction_id, of_position) REFERENCES frames ON DELETE CASCADE
);
CREATE INDEX confirmed_by_kept_still ON confirmed_copies (of_extraction_id, of_position);

INSERT INTO schema_migrations (name) VALUES ('004_copies');

COMMIT;
