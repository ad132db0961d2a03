-- The latest run that compared the whole of each campaign. changes is the report's counter as the run began.
CREATE TABLE IF NOT EXISTS reconciliations (
  campaign_id {{.Bigint}} PRIMARY KEY,
  job_id BIGINT NOT NULL,
  changes BIGINT NOT NULL,
  ended_at BIGINT NOT NULL,
  differences_found BIGINT NOT NULL,
  differences_left BIGINT NOT NULL
);
