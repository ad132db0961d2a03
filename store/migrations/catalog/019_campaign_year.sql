-- Each column is 0 if the campaign has no such thing.
ALTER TABLE campaigns ADD COLUMN promoted_from INTEGER NOT NULL DEFAULT 0;
ALTER TABLE campaigns ADD COLUMN spot_check_of INTEGER NOT NULL DEFAULT 0;
ALTER TABLE campaigns ADD COLUMN deadline INTEGER NOT NULL DEFAULT 0;
