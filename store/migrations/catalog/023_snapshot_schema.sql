-- The version of the ClickHouse schema that built the snapshot, which decides the columns that it has.
ALTER TABLE report_snapshots ADD COLUMN schema_version INTEGER NOT NULL DEFAULT 1;
