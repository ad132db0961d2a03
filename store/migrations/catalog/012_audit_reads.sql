-- The students that a job's list entry or file is about. It is empty if the job did not record them.
ALTER TABLE job_pieces ADD COLUMN mentions {{.Blob}} NOT NULL DEFAULT ('');

-- The audit log lacks the changes that format 1 made, so the audit reads those from this table.
ALTER TABLE campaign_changes ADD COLUMN in_audit_log BOOLEAN NOT NULL DEFAULT TRUE;
UPDATE campaign_changes SET in_audit_log = FALSE;
