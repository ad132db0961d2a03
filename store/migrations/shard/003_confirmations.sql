-- One row for each row of an import whose student was already on the roster. It says what the row left as it was.
-- row_fields is a fitness.RowFields, and items has one byte for each item's id.
CREATE TABLE IF NOT EXISTS confirmations (
  card_id BIGINT NOT NULL,
  job_id BIGINT NOT NULL,
  job_created_at BIGINT NOT NULL,
  revision BIGINT NOT NULL,
  confirmed_at BIGINT NOT NULL,
  row_fields SMALLINT NOT NULL,
  items {{.Blob}} NOT NULL,
  PRIMARY KEY (card_id, job_id, job_created_at)
) {{.Clustered}};
CREATE INDEX confirmations_by_job ON confirmations (job_id, card_id);
