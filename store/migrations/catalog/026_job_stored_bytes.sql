-- stored_bytes is the size of a job's pieces, each with 64 bytes for its row. It is 0 for a job that has none.
ALTER TABLE jobs ADD COLUMN stored_bytes BIGINT NOT NULL DEFAULT 0;
UPDATE jobs SET stored_bytes = (SELECT SUM(LENGTH(body) + LENGTH(mentions) + 64) FROM job_pieces WHERE job_id = jobs.id)
  WHERE id IN (SELECT job_id FROM job_pieces);
CREATE INDEX jobs_by_stored_bytes ON jobs (stored_bytes, creator_id, school_id);
