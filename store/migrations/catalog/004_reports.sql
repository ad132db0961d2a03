-- One row for each campaign that has ever changed. Its report is due while changes is above covered.
CREATE TABLE IF NOT EXISTS report_states (
  campaign_id {{.Bigint}} PRIMARY KEY,
  changes BIGINT NOT NULL,
  covered BIGINT NOT NULL,
  awaited BIGINT NOT NULL,
  short_at BIGINT NOT NULL,
  revisions BIGINT NOT NULL,
  published BIGINT NOT NULL,
  due_since BIGINT NOT NULL
);

-- Snapshots that are published, or were until lately and may still be paged through.
CREATE TABLE IF NOT EXISTS report_snapshots (
  campaign_id INTEGER NOT NULL,
  serial_no BIGINT NOT NULL,
  changes BIGINT NOT NULL,
  cells BIGINT NOT NULL,
  standards {{.Blob}} NOT NULL,
  bands {{.Blob}} NOT NULL,
  parked BIGINT NOT NULL,
  refreshed_at BIGINT NOT NULL,
  cutoff_at BIGINT NOT NULL,
  retired_at BIGINT NOT NULL,
  PRIMARY KEY (campaign_id, serial_no)
) {{.Clustered}};
