BEGIN;

ALTER TABLE crawl_jobs ADD metadata jsonb NOT NULL DEFAULT '{}';

-- One table for webhooks and for the event stream, whose rows have an empty url.
ALTER TABLE webhooks RENAME TO outbox;
ALTER TABLE outbox
    ALTER job_id DROP NOT NULL,  -- a rejected request has no job
    ADD type text NOT NULL DEFAULT 'job.finished',
    ADD metadata jsonb NOT NULL DEFAULT '{}',  -- of a request that added to another's tree
    ADD video_ref bigint REFERENCES videos ON DELETE CASCADE,
    -- Where an event went. It is kept for a while, in case Redis loses it.
    ADD stream text,
    ADD entry_id bigint[],
    ADD sent_at timestamptz,
    DROP CONSTRAINT due_means_written,
    ADD CONSTRAINT due_means_written CHECK (status <> 'sending' OR body IS NOT NULL);
UPDATE outbox SET body = NULL WHERE status IN ('delivered', 'failed');

DROP INDEX webhooks_by_job, webhooks_waiting, webhooks_sending;
CREATE INDEX outbox_by_job ON outbox (job_id, (url = ''), id);
CREATE INDEX outbox_by_video ON outbox (video_ref) WHERE video_ref IS NOT NULL;
CREATE UNIQUE INDEX outbox_by_message ON outbox (message_id);
CREATE UNIQUE INDEX outbox_waiting ON outbox (job_id, md5(url), md5(metadata::text))
    WHERE status = 'waiting';
CREATE INDEX webhooks_due ON outbox (next_try_at) WHERE status = 'sending' AND url <> '';
CREATE INDEX events_due ON outbox (id) WHERE status = 'sending' AND url = '';
CREATE INDEX events_by_entry ON outbox (stream, entry_id) WHERE entry_id IS NOT NULL;
CREATE INDEX events_by_age ON outbox (sent_at) WHERE sent_at IS NOT NULL;

-- It has a row while events are wanted, so that a process without EVENT_STREAM writes them too.
CREATE TABLE event_stream (
    one       boolean PRIMARY KEY DEFAULT true CHECK (one),
    wanted_at timestamptz NOT NULL DEFAULT now()
);

-- Whatever starts or ends a job leaves a job.finished waiting for its tree. That row also has the
-- tree's other events written. The lock keeps it from being written up from the tree as it was.
CREATE FUNCTION expect_ending() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    root_id text := coalesce(NEW.grandparents[1], NEW.parent_job_id, NEW.job_id);
BEGIN
    WHILE EXISTS (SELECT FROM event_stream) LOOP
        PERFORM FROM outbox
          WHERE job_id = root_id AND md5(url) = md5('') AND metadata = '{}' AND status = 'waiting'
            FOR KEY SHARE;
        EXIT WHEN FOUND;
        INSERT INTO outbox (job_id, url) VALUES (root_id, '') ON CONFLICT DO NOTHING;
        EXIT WHEN FOUND;
    END LOOP;
    RETURN NULL;
END $$;
CREATE TRIGGER expect_ending AFTER UPDATE OF status ON crawl_jobs FOR EACH ROW
    WHEN (NEW.status NOT IN (OLD.status, 'pending')) EXECUTE FUNCTION expect_ending();

INSERT INTO schema_migrations (name) VALUES ('013_outbox');

COMMIT;
