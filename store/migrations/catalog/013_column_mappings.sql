-- What each school has said about the columns of tables with certain headers. mapped_columns is JSON.
CREATE TABLE IF NOT EXISTS column_mappings (
  school_id INTEGER NOT NULL,
  header_key {{.Text 64}} NOT NULL,
  mapped_columns {{.Blob}} NOT NULL,
  job_id BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (school_id, header_key)
) {{.Clustered}};
