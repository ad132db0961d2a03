-- One row: which view shard this is, and its share of one version of the shard map.
CREATE TABLE IF NOT EXISTS view_state (
  singleton {{.Bigint}} PRIMARY KEY,
  deployment {{.Text 64}} NOT NULL,
  shard_id INTEGER NOT NULL,
  map_version BIGINT NOT NULL,
  owned {{.Blob}} NOT NULL,
  moving {{.Blob}} NOT NULL
);

-- One row: the newest move that has worked here. It is apart from the state, so that movers wait only for movers.
CREATE TABLE IF NOT EXISTS view_fence (
  singleton {{.Bigint}} PRIMARY KEY,
  epoch BIGINT NOT NULL
);

-- The scorecards that have changed while they are being copied to another shard.
CREATE TABLE IF NOT EXISTS view_changes (
  id {{.Serial}},
  destination SMALLINT NOT NULL,
  card_id BIGINT NOT NULL
) {{.Churning}};

-- The id starts with the campaign, so each index holds a campaign's rows as one range.
-- A tombstone has completion 0.
CREATE TABLE IF NOT EXISTS campaign_view (
  id {{.Bigint}} PRIMARY KEY,
  revision BIGINT NOT NULL,
  body {{.Blob}} NOT NULL,
  completion SMALLINT NOT NULL,
  school_id INTEGER NOT NULL,
  grade SMALLINT NOT NULL,
  class_name {{.Text 100}} NOT NULL,
  search_text {{.Text 300}} NOT NULL
);
CREATE INDEX campaign_view_by_school ON campaign_view (school_id, id);
CREATE INDEX campaign_view_by_class ON campaign_view (school_id, class_name, id);

CREATE TABLE IF NOT EXISTS student_view (
  id {{.Bigint}} PRIMARY KEY,
  revision BIGINT NOT NULL,
  body {{.Blob}} NOT NULL,
  completion SMALLINT NOT NULL,
  school_id INTEGER NOT NULL,
  student_id INTEGER NOT NULL,
  campaign_date INTEGER NOT NULL
);
CREATE INDEX student_view_by_student ON student_view (student_id, campaign_date, id);
