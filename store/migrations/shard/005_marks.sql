-- Values that the catalog's sequences have reached. A catalog with a lower one has lost writes.
-- Rows are only inserted and deleted, so that writers never wait for each other here. A name's highest value counts.
CREATE TABLE IF NOT EXISTS shard_marks (
  id {{.Serial}},
  name {{.Text 64}} NOT NULL,
  last_id BIGINT NOT NULL
) {{.Churning}};

-- One row. The generation rises soon after each write, and the catalog then records it.
CREATE TABLE IF NOT EXISTS shard_generation (
  singleton {{.Bigint}} PRIMARY KEY,
  generation BIGINT NOT NULL
);
