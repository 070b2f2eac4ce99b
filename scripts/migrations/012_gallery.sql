BEGIN;

-- The gallery's orders.
CREATE INDEX frames_by_sharpness ON frames (sharpness, extraction_id, position);
CREATE INDEX frames_by_brightness ON frames (brightness, extraction_id, position);
CREATE INDEX frames_by_text_card ON frames (text_card, extraction_id, position);

INSERT INTO schema_migrations (name) VALUES ('012_gallery');

COMMIT;
