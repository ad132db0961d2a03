-- A job for several schools has the smallest region that contains its creator's scope, if there is one.
-- limits has the creator's grants, and the schools and classes that the job is about. It is empty for most jobs.
ALTER TABLE jobs ADD COLUMN region {{.Text 100}} NOT NULL DEFAULT '';
ALTER TABLE jobs ADD COLUMN limits {{.Blob}} NOT NULL DEFAULT ('');
-- creator_id identifies the creator, whose name in the column creator may change.
ALTER TABLE jobs ADD COLUMN creator_id {{.Text 64}} NOT NULL DEFAULT '';
CREATE INDEX jobs_by_region ON jobs (region, id);
CREATE INDEX jobs_by_creator ON jobs (creator_id, id);

-- The region of an entry that is about no school, such as an officer's account. That region's officers see the entry.
ALTER TABLE audit_log ADD COLUMN region {{.Text 100}} NOT NULL DEFAULT '';
CREATE INDEX audit_log_by_region ON audit_log (region, id);

-- One row for each read of a student's data, and for each export of names, whose student_id is 0.
-- The id comes from the server's clock, so adding a row locks no sequence.
CREATE TABLE IF NOT EXISTS read_log (
  id {{.Bigint}} PRIMARY KEY,
  actor {{.Text 500}} NOT NULL,
  by_guardian BOOLEAN NOT NULL,
  subject {{.Text 64}} NOT NULL,
  student_id INTEGER NOT NULL,
  school_id INTEGER NOT NULL,
  campaign_id INTEGER NOT NULL,
  grade INTEGER NOT NULL,
  class_name {{.Text 100}} NOT NULL,
  job_id BIGINT NOT NULL,
  job_created_at BIGINT NOT NULL,
  parts {{.Blob}} NOT NULL
);
CREATE INDEX read_log_by_student ON read_log (student_id, school_id, id);
CREATE INDEX read_log_by_school ON read_log (school_id, id);
CREATE INDEX read_log_by_campaign ON read_log (campaign_id, id);
