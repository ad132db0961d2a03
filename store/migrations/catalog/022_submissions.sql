-- A school's state in a campaign. It has no row until it first submits.
-- gate_version is the campaign's gate_version with which the school was last closed or opened.
CREATE TABLE IF NOT EXISTS submissions (
  campaign_id INTEGER NOT NULL,
  school_id INTEGER NOT NULL,
  step INTEGER NOT NULL,
  state {{.Text 64}} NOT NULL,
  submission_no INTEGER NOT NULL,
  actor {{.Text 500}} NOT NULL,
  reason {{.Text 500}} NOT NULL,
  changed_at BIGINT NOT NULL,
  submitted_at BIGINT NOT NULL,
  scorecards INTEGER NOT NULL,
  results INTEGER NOT NULL,
  gate_version BIGINT NOT NULL,
  PRIMARY KEY (campaign_id, school_id)
) {{.Clustered}};
CREATE INDEX submissions_by_version ON submissions (campaign_id, gate_version);
CREATE INDEX submissions_by_state ON submissions (state, campaign_id);
CREATE INDEX submissions_by_school ON submissions (school_id);

-- The row of submissions as each step left it.
CREATE TABLE IF NOT EXISTS submission_steps (
  campaign_id INTEGER NOT NULL,
  school_id INTEGER NOT NULL,
  step INTEGER NOT NULL,
  state {{.Text 64}} NOT NULL,
  submission_no INTEGER NOT NULL,
  actor {{.Text 500}} NOT NULL,
  reason {{.Text 500}} NOT NULL,
  changed_at BIGINT NOT NULL,
  submitted_at BIGINT NOT NULL,
  scorecards INTEGER NOT NULL,
  results INTEGER NOT NULL,
  gate_version BIGINT NOT NULL,
  PRIMARY KEY (campaign_id, school_id, step)
) {{.Clustered}};
