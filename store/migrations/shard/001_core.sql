-- One row: which shard this is, and its share of one version of the shard map.
CREATE TABLE IF NOT EXISTS shard_state (
  singleton {{.Bigint}} PRIMARY KEY,
  deployment {{.Text 64}} NOT NULL,
  shard_id INTEGER NOT NULL,
  map_version BIGINT NOT NULL,
  owned {{.Blob}} NOT NULL,
  moving {{.Blob}} NOT NULL
);

-- One row: the newest move that has worked here. It is apart from the state, so that movers wait only for movers.
CREATE TABLE IF NOT EXISTS shard_fence (
  singleton {{.Bigint}} PRIMARY KEY,
  epoch BIGINT NOT NULL
);

-- The scorecards that have changed while they are being copied to another shard.
CREATE TABLE IF NOT EXISTS shard_changes (
  id {{.Serial}},
  destination SMALLINT NOT NULL,
  card_id BIGINT NOT NULL
) {{.Churning}};

-- The shard's copy of what a write must know about its campaign.
CREATE TABLE IF NOT EXISTS campaign_gates (
  campaign_id {{.Bigint}} PRIMARY KEY,
  standard {{.Text 64}} NOT NULL,
  locked BOOLEAN NOT NULL,
  gate_version BIGINT NOT NULL
);

CREATE TABLE IF NOT EXISTS scorecards (
  id {{.Bigint}} PRIMARY KEY,
  bucket SMALLINT NOT NULL,
  revision BIGINT NOT NULL,
  body {{.Blob}} NOT NULL
);
CREATE INDEX scorecards_by_bucket ON scorecards (bucket, id);

-- The body holds only the results that changed in that revision.
CREATE TABLE IF NOT EXISTS history (
  card_id BIGINT NOT NULL,
  revision BIGINT NOT NULL,
  changed_at BIGINT NOT NULL,
  actor {{.Text 500}} NOT NULL,
  cause SMALLINT NOT NULL,
  reason {{.Text 500}} NOT NULL,
  body {{.Blob}} NOT NULL,
  PRIMARY KEY (card_id, revision)
) {{.Clustered}};

-- Outcomes of writes that may be retried. They are kept by scorecard, and so move with its bucket.
CREATE TABLE IF NOT EXISTS requests (
  card_id BIGINT NOT NULL,
  request_id {{.Text 100}} NOT NULL,
  created_at BIGINT NOT NULL,
  outcome {{.Blob}} NOT NULL,
  PRIMARY KEY (card_id, request_id)
) {{.Clustered}};
CREATE INDEX requests_by_age ON requests (created_at);

-- Rows are only inserted and deleted. The id is no cursor: a lower one may commit later.
CREATE TABLE IF NOT EXISTS outbox (
  id {{.Serial}},
  lane INTEGER NOT NULL,
  campaign_id INTEGER NOT NULL,
  cards INTEGER NOT NULL,
  created_at BIGINT NOT NULL,
  payload {{.Blob}} NOT NULL
) {{.Churning}};
CREATE INDEX outbox_by_lane ON outbox (lane, id, campaign_id, cards, created_at);

CREATE TABLE IF NOT EXISTS parked_events (
  id {{.Serial}},
  lane INTEGER NOT NULL,
  campaign_id INTEGER NOT NULL,
  cards INTEGER NOT NULL,
  created_at BIGINT NOT NULL,
  payload {{.Blob}} NOT NULL,
  parked_at BIGINT NOT NULL,
  problem {{.Text 500}} NOT NULL
);
