-- It has a meaning only in a spot check.
ALTER TABLE campaigns ADD COLUMN sample_seed BIGINT NOT NULL DEFAULT 0;
