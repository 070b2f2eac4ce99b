BEGIN;

ALTER TABLE videos
    ADD address      text,  -- where it was downloaded from, unsigned; null if a page has several
    ADD host         text,  -- where its creator's name belongs, on a platform of many hosts
    ADD content_hash text,  -- SHA-256 of the download
    ADD width        integer,
    ADD height       integer,
    ADD enlarged_to  integer,  -- its shorter side, once a larger format has replaced the first
    ADD partial      boolean NOT NULL DEFAULT false,
    ADD notes        text[] NOT NULL DEFAULT '{}';  -- what the download left out
CREATE INDEX videos_by_address ON videos USING hash (address);
CREATE INDEX videos_partial ON videos (id) WHERE partial;

ALTER TABLE extractions ADD notes text[] NOT NULL DEFAULT '{}';

ALTER TABLE blocks ADD host text;  -- of the creator; null for every host
DROP INDEX blocked_creators;
CREATE UNIQUE INDEX blocked_creators ON blocks (platform, creator, coalesce(host, ''))
    WHERE video_id IS NULL;

-- What else a video is known by. Rows outlive the video, so that its block holds under each of
-- them, and are hashes, so that they tell nothing about it.
CREATE TABLE video_keys (
    digest   bytea NOT NULL,
    platform text NOT NULL,
    kind     text NOT NULL CHECK (kind IN ('address', 'entry', 'content')),
    video_id text NOT NULL,
    PRIMARY KEY (digest, platform)
);
CREATE INDEX keys_by_video ON video_keys (platform, video_id);

CREATE FUNCTION key_digest(key text) RETURNS bytea LANGUAGE sql IMMUTABLE AS $$
    SELECT sha256(convert_to(key, 'UTF8'))
$$;

-- The rest fills the above for stored rows, none of which changes its id.

CREATE FUNCTION pg_temp.unsigned(url text) RETURNS text LANGUAGE sql STRICT AS $$
    WITH pairs AS (
        SELECT pair, place, lower(split_part(pair, '=', 1)) AS name
          FROM unnest(string_to_array(substring(url FROM '^[^?#]*\?([^#]*)'), '&'))
               WITH ORDINALITY AS query (pair, place)
    ), signing AS (
        SELECT members FROM (VALUES
               ('{x-amz-signature}'::text[], 'x-amz-.+|x-id'),
               ('{x-goog-signature}', 'x-goog-.+'),
               ('{x-oss-signature}', 'x-oss-(?!process).+'),
               ('{q-signature}', 'q-.+|x-cos-security-token'),
               ('{signature,expires|policy}', 'signature|expires|policy|key-pair-id|keyname'
                   '|urlprefix|(aws|oss)accesskeyid|googleaccessid|(x-amz-)?security-token'),
               ('{sig,sv}', 'sig|s[eiprstv]|srt|spr|sip|sdd|ses|sk(oid|tid|[estv])'),
               ('{oh,oe}', 'o[eh]|_nc_.+'),
               ('{}', 'hdn(ts|tl|ea)|__token__|__gda__|wowzatoken.+')) schemes (signs, members)
         WHERE NOT EXISTS (SELECT FROM unnest(signs) sign WHERE NOT EXISTS (
                   SELECT FROM pairs WHERE name ~ ('^(' || sign || ')$')))
    )
    SELECT CASE WHEN url NOT LIKE '%=%' THEN url ELSE
           regexp_replace(substring(url FROM '^[^?#]*'),
                          '/(bcdn_token=|(hdntl=)?(st|exp)=[0-9]+~)[^/]*(?=/)', '', 'g')
           || coalesce('?' || nullif((
                  SELECT string_agg(pair, '&' ORDER BY place) FROM pairs WHERE NOT EXISTS (
                      SELECT FROM signing WHERE name ~ ('^(' || members || ')$'))), ''), '')
           || coalesce(substring(url FROM '#.*'), '') END
$$;

CREATE FUNCTION pg_temp.host_of(url text) RETURNS text LANGUAGE sql STRICT AS $$
    SELECT translate(regexp_replace(lower(substring(url FROM '://([^/?#]*)')),
                                    '\.?(:(80|443))?$', ''), '[]', '')
$$;

CREATE TEMP TABLE addressed ON COMMIT DROP AS
SELECT platform, video_id, coalesce(origin ->> 'media_url', origin ->> 'url') AS url,
       false AS blocked, retrieved_at AS since
  FROM videos WHERE origin IS NOT NULL AND origin ->> 'entry' IS NULL
 UNION ALL
SELECT platform, video_id, address, true, created_at FROM blocks WHERE address IS NOT NULL;

UPDATE videos v SET address = pg_temp.unsigned(a.url) FROM addressed a
 WHERE (a.platform, a.video_id, a.blocked) = (v.platform, v.video_id, false);
UPDATE blocks SET address = pg_temp.unsigned(address);

-- These ids were hashed from a signature, or from an escape that was read as a plain character.
-- The first kind of key leads to them; the second finds a file whose feed changes its token.
DELETE FROM addressed WHERE platform NOT IN ('feed', 'web') OR video_id !~ '^[0-9a-f]{20}$';
INSERT INTO video_keys
SELECT key_digest(key), platform, 'address', video_id FROM addressed, LATERAL (
       SELECT pg_temp.unsigned(url) AS key
        WHERE pg_temp.unsigned(url) <> url OR url ~* '^[^?#]*%(2F|3F|25(2F|3F|25))'
        UNION ALL
       SELECT split_part(url, '?', 1) || '?*'
        WHERE platform = 'feed'
          AND pg_temp.unsigned(url) ~* '^[^?]*\.(mp4|m4v|mov|webm|mkv|m3u8|mpd)\?\w*token=[^&]*$') k
 ORDER BY blocked DESC, since DESC ON CONFLICT DO NOTHING;
-- The address with the plain character still hashes to such an id, and so needs another.
INSERT INTO video_keys
SELECT key_digest(video_id), platform, 'address', video_id || '-2' FROM addressed
 WHERE url ~* '^[^?#]*%(2F|3F|25(2F|3F|25))' ON CONFLICT DO NOTHING;

UPDATE videos v SET host = pg_temp.host_of(coalesce(CASE platform WHEN 'feed' THEN (
       SELECT found_in FROM sightings WHERE video_ref = v.id AND found_in IS NOT NULL
        ORDER BY seen_at LIMIT 1) END, url))
 WHERE platform IN ('feed', 'web', 'peertube');

UPDATE videos v SET (width, height) = (
       SELECT f.width, f.height FROM extractions e JOIN frames f ON f.extraction_id = e.id
        WHERE e.video_ref = v.id AND e.options @> '{"max_side": null, "crop_bars": false}'
          AND f.position = 0 ORDER BY e.id DESC LIMIT 1);

UPDATE extractions SET notes = '{"The file is cut short, so the stills cover only its start."}'
 WHERE partial;
UPDATE videos SET partial = true WHERE id IN (SELECT video_ref FROM extractions WHERE partial);

DROP FUNCTION pg_temp.unsigned, pg_temp.host_of;

INSERT INTO schema_migrations (name) VALUES ('002_video_identity');

COMMIT;
