-- The generation that each shard has reached. A shard with a lower one has lost writes.
CREATE TABLE IF NOT EXISTS shard_generations (
  shard_id {{.Bigint}} PRIMARY KEY,
  generation BIGINT NOT NULL
);
