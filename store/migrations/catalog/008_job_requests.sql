-- input_hash finds the earlier jobs of the same file. request_key is NULL unless the job was submitted with a request id.
ALTER TABLE jobs ADD COLUMN input_hash {{.Text 64}} NOT NULL DEFAULT '';
ALTER TABLE jobs ADD COLUMN request_key {{.Text 64}};
ALTER TABLE jobs ADD COLUMN request_hash {{.Text 64}} NOT NULL DEFAULT '';
CREATE INDEX jobs_by_input ON jobs (input_hash, id);
CREATE UNIQUE INDEX jobs_by_request ON jobs (request_key);
