-- Values that the catalog's sequences have reached, as in shard_marks.
CREATE TABLE IF NOT EXISTS view_marks (
  id {{.Serial}},
  name {{.Text 64}} NOT NULL,
  last_id BIGINT NOT NULL
) {{.Churning}};
