-- One row for each request to take over a student. A confirmed row is also the record that the scorecard has yet to move.
CREATE TABLE IF NOT EXISTS transfers (
  id {{.Bigint}} PRIMARY KEY,
  state {{.Text 64}} NOT NULL,
  campaign_id INTEGER NOT NULL,
  student_id INTEGER NOT NULL,
  national_no {{.Text 64}} NOT NULL,
  name {{.Text 100}} NOT NULL,
  from_school_id INTEGER NOT NULL,
  to_school_id INTEGER NOT NULL,
  class_name {{.Text 100}} NOT NULL,
  scorecard_only BOOLEAN NOT NULL,
  scorecard_moved BOOLEAN NOT NULL,
  request_id {{.Text 64}} NOT NULL,
  requester {{.Text 500}} NOT NULL,
  requested_at BIGINT NOT NULL,
  request_reason {{.Text 500}} NOT NULL,
  decider {{.Text 500}} NOT NULL,
  decided_at BIGINT NOT NULL,
  decide_reason {{.Text 500}} NOT NULL
);
CREATE INDEX transfers_by_student ON transfers (student_id, id);
CREATE INDEX transfers_by_from_school ON transfers (from_school_id, id);
CREATE INDEX transfers_by_to_school ON transfers (to_school_id, id);
CREATE INDEX transfers_by_state ON transfers (state, id);
