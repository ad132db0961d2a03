-- The classes that a teacher's token is limited to. A token for a whole school has no rows here.
CREATE TABLE IF NOT EXISTS token_classes (
  token_id BIGINT NOT NULL,
  grade INTEGER NOT NULL,
  class_name {{.Text 100}} NOT NULL,
  PRIMARY KEY (token_id, grade, class_name)
) {{.Clustered}};

CREATE INDEX tokens_by_school ON tokens (school_id, id);
