-- The analytics cluster's commit log. Positions count from 1 with no gap, and an entry never changes.
CREATE TABLE IF NOT EXISTS cluster_log (
  seq {{.Bigint}} PRIMARY KEY,
  written_at BIGINT NOT NULL,
  entry {{.Blob}} NOT NULL
);
