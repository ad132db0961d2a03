-- One row: whether the view shard has all its rows. It is apart from the state, so that changing it waits for no write.
-- watermark rises soon after each write. file_watermark is the highest one seen in a SQLite file itself, without its log.
-- refill_id is above 0 during a refill, and -1 while the tables are created for one.
-- refilled_through is the last scorecard that the refill has copied.
CREATE TABLE IF NOT EXISTS view_progress (
  singleton {{.Bigint}} PRIMARY KEY,
  watermark BIGINT NOT NULL,
  file_watermark BIGINT NOT NULL,
  refill_id BIGINT NOT NULL,
  refilled_through BIGINT NOT NULL
);
