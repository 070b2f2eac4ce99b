BEGIN;

-- What a user decided about one moment of a video. It outlasts every set of stills.
CREATE TABLE verdicts (
    video_ref bigint NOT NULL REFERENCES videos ON DELETE CASCADE,
    time_s    double precision NOT NULL,
    rejected  boolean NOT NULL,
    tags      text[] NOT NULL,
    PRIMARY KEY (video_ref, time_s)
);

ALTER TABLE frames
    -- The verdict on its moment, repeated here so that filters need no join.
    ADD rejected boolean NOT NULL DEFAULT false,
    ADD tags     text[] NOT NULL DEFAULT '{}',
    -- What a look at the file showed. All are null until its set has been assessed.
    ADD flaw     text CHECK (flaw IN ('blank', 'title_card', 'blurred')),
    ADD look     integer,  -- shared by the look-alikes of one set; null for a still with none
    ADD standing integer;  -- among those; the lowest is the best
CREATE INDEX rejected_frames ON frames (extraction_id, position) WHERE rejected;
CREATE INDEX frames_by_tag ON frames USING gin (tags) WHERE tags <> '{}';
CREATE INDEX frames_by_look ON frames (extraction_id, look, standing) WHERE look IS NOT NULL;

-- How many of its stills had a vector when the set was assessed; null if it has not been.
ALTER TABLE extractions ADD assessed_with integer;

-- The phrases that `about` was lately given, and the stills that confidently show them.
CREATE TABLE phrases (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    phrase  text NOT NULL UNIQUE,
    batches bytea NOT NULL DEFAULT '',  -- the ids in still_vectors that have been scored
    used_at timestamptz NOT NULL DEFAULT now()
);
CREATE TABLE phrase_matches (
    phrase_id     bigint NOT NULL REFERENCES phrases ON DELETE CASCADE,
    extraction_id bigint NOT NULL,
    position      integer NOT NULL,
    PRIMARY KEY (phrase_id, extraction_id, position),
    FOREIGN KEY (extraction_id, position) REFERENCES frames ON DELETE CASCADE
);
CREATE INDEX phrase_matches_by_still ON phrase_matches (extraction_id, position);

INSERT INTO schema_migrations (name) VALUES ('010_curation');

COMMIT;
