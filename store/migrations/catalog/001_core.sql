-- One row. The id ties shards and views to this catalog. The standing is empty unless the catalog is moving, or has moved.
CREATE TABLE IF NOT EXISTS deployment (
  singleton {{.Bigint}} PRIMARY KEY,
  id {{.Text 64}} NOT NULL,
  map_version BIGINT NOT NULL,
  shard_map {{.Blob}} NOT NULL,
  standing {{.Text 64}} NOT NULL
);

-- Ids are handed out here, without gaps, because a data_id has few bits for them.
CREATE TABLE IF NOT EXISTS sequences (
  name {{.Text 64}} PRIMARY KEY,
  last_id BIGINT NOT NULL
);

CREATE TABLE IF NOT EXISTS leases (
  name {{.Text 200}} PRIMARY KEY,
  holder {{.Text 200}} NOT NULL,
  expires_at BIGINT NOT NULL
);

CREATE TABLE IF NOT EXISTS schools (
  id {{.Bigint}} PRIMARY KEY,
  code {{.Text 64}} NOT NULL UNIQUE,
  name {{.Text 100}} NOT NULL,
  region {{.Text 100}} NOT NULL
);

CREATE TABLE IF NOT EXISTS students (
  id {{.Bigint}} PRIMARY KEY,
  national_no {{.Text 64}} UNIQUE,
  local_no {{.Text 64}},
  name {{.Text 100}} NOT NULL,
  school_id INTEGER NOT NULL,
  school_since INTEGER NOT NULL,
  erased BOOLEAN NOT NULL
);
CREATE UNIQUE INDEX students_by_local_no ON students (school_id, local_no);
CREATE INDEX students_by_school ON students (school_id, id);

CREATE TABLE IF NOT EXISTS items (
  id {{.Bigint}} PRIMARY KEY,
  code {{.Text 64}} NOT NULL UNIQUE,
  unit {{.Text 64}} NOT NULL,
  derived BOOLEAN NOT NULL
);

CREATE TABLE IF NOT EXISTS standards (
  name {{.Text 64}} NOT NULL,
  version INTEGER NOT NULL,
  definition {{.Blob}} NOT NULL,
  PRIMARY KEY (name, version)
);

CREATE TABLE IF NOT EXISTS campaigns (
  id {{.Bigint}} PRIMARY KEY,
  name {{.Text 100}} NOT NULL,
  campaign_date INTEGER NOT NULL,
  standard {{.Text 64}} NOT NULL,
  locked BOOLEAN NOT NULL,
  gate_version BIGINT NOT NULL
);
CREATE INDEX campaigns_by_date ON campaigns (campaign_date, id);

CREATE TABLE IF NOT EXISTS campaign_changes (
  campaign_id INTEGER NOT NULL,
  gate_version BIGINT NOT NULL,
  standard {{.Text 64}} NOT NULL,
  locked BOOLEAN NOT NULL,
  actor {{.Text 500}} NOT NULL,
  reason {{.Text 500}} NOT NULL,
  changed_at BIGINT NOT NULL,
  PRIMARY KEY (campaign_id, gate_version)
) {{.Clustered}};
