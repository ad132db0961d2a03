-- A job's id can recur after the catalog is restored, so its creation time is part of its name.
-- school_id is -1 in rows that format 1 wrote, until Shard.IndexOldHistory has filled in these columns.
ALTER TABLE history ADD COLUMN job_id BIGINT NOT NULL DEFAULT 0;
ALTER TABLE history ADD COLUMN job_created_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE history ADD COLUMN school_id INTEGER NOT NULL DEFAULT -1;
ALTER TABLE history ADD COLUMN campaign_id INTEGER NOT NULL DEFAULT 0;
CREATE INDEX history_by_job ON history (job_id, card_id);
CREATE INDEX history_by_school ON history (school_id, changed_at, card_id, revision);
CREATE INDEX history_by_campaign ON history (campaign_id, changed_at, card_id, revision);
