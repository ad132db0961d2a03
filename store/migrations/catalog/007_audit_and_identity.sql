-- One row for each change to a student, school, campaign or token, written in the transaction of the change.
-- Students who are added together share one row: student_id is the last of subject_count consecutive ids.
CREATE TABLE IF NOT EXISTS audit_log (
  id {{.Bigint}} PRIMARY KEY,
  changed_at BIGINT NOT NULL,
  actor {{.Text 500}} NOT NULL,
  reason {{.Text 500}} NOT NULL,
  job_id BIGINT NOT NULL,
  job_created_at BIGINT NOT NULL,
  subject {{.Text 64}} NOT NULL,
  subject_id BIGINT NOT NULL,
  subject_count INTEGER NOT NULL,
  action {{.Text 64}} NOT NULL,
  student_id INTEGER NOT NULL,
  school_id INTEGER NOT NULL,
  former_school_id INTEGER NOT NULL,
  campaign_id INTEGER NOT NULL,
  changes {{.Blob}} NOT NULL
);
CREATE INDEX audit_log_by_job ON audit_log (job_id, id);
CREATE INDEX audit_log_by_student ON audit_log (student_id, id);
CREATE INDEX audit_log_by_school ON audit_log (school_id, id);
CREATE INDEX audit_log_by_former_school ON audit_log (former_school_id, id);
CREATE INDEX audit_log_by_campaign ON audit_log (campaign_id, id);

ALTER TABLE students ADD COLUMN identity_version BIGINT NOT NULL DEFAULT 0;
ALTER TABLE students ADD COLUMN name_by_hand BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE students ADD COLUMN number_by_hand BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE students ADD COLUMN school_by_hand BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE students ADD COLUMN withdrawn BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE students ADD COLUMN merged_into INTEGER NOT NULL DEFAULT 0;

-- The students whose changed identity has yet to reach all their scorecards, and who made the change.
CREATE TABLE IF NOT EXISTS identity_updates (
  student_id {{.Bigint}} PRIMARY KEY,
  identity_version BIGINT NOT NULL,
  changed_at BIGINT NOT NULL,
  actor {{.Text 500}} NOT NULL,
  job_id BIGINT NOT NULL,
  job_created_at BIGINT NOT NULL
) {{.Churning}};
