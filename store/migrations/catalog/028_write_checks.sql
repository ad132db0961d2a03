-- One row, which each health check writes to.
CREATE TABLE IF NOT EXISTS catalog_write_checks (
  singleton {{.Bigint}} PRIMARY KEY,
  checked_at BIGINT NOT NULL
);
