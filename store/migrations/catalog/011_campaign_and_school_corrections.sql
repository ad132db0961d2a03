-- state is 0 for a record in use, 1 for a hidden one and 2 for a deleted one. first_date is 0 until the date is corrected.
ALTER TABLE campaigns ADD COLUMN first_date INTEGER NOT NULL DEFAULT 0;
ALTER TABLE campaigns ADD COLUMN state SMALLINT NOT NULL DEFAULT 0;
ALTER TABLE schools ADD COLUMN state SMALLINT NOT NULL DEFAULT 0;
CREATE INDEX schools_by_state ON schools (state, id);
CREATE INDEX schools_by_region ON schools (region, id);

-- The region that a school has in one campaign. A school has rows here once its region has been changed or renamed.
CREATE TABLE IF NOT EXISTS campaign_regions (
  campaign_id INTEGER NOT NULL,
  school_id INTEGER NOT NULL,
  region {{.Text 100}} NOT NULL,
  PRIMARY KEY (campaign_id, school_id)
) {{.Clustered}};
CREATE INDEX campaign_regions_by_region ON campaign_regions (region);

-- The campaign or school that each request_id created.
CREATE TABLE IF NOT EXISTS creation_requests (
  subject {{.Text 64}} NOT NULL,
  request_id {{.Text 100}} NOT NULL,
  fingerprint {{.Blob}} NOT NULL,
  subject_id BIGINT NOT NULL,
  PRIMARY KEY (subject, request_id)
) {{.Clustered}};
