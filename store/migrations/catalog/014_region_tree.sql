-- The regions that were created by name, or placed within another. parent is empty for a region at the top.
-- A region that only schools name has no row, and is at the top.
CREATE TABLE IF NOT EXISTS regions (
  name {{.Text 100}} PRIMARY KEY,
  parent {{.Text 100}} NOT NULL
);
CREATE INDEX tokens_by_region ON tokens (region, id);
