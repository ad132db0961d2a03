-- due_at is when a queued job may start, and when the lease of a running job or an upload runs out.
-- fence rises each time a worker takes the job, and every write of that worker names it.
CREATE TABLE IF NOT EXISTS jobs (
  id {{.Bigint}} PRIMARY KEY,
  kind {{.Text 64}} NOT NULL,
  state INTEGER NOT NULL,
  line {{.Text 200}} NOT NULL,
  due_at BIGINT NOT NULL,
  fence BIGINT NOT NULL,
  created_at BIGINT NOT NULL,
  holder {{.Text 200}} NOT NULL,
  crashes INTEGER NOT NULL,
  retries INTEGER NOT NULL,
  cancel_requested BOOLEAN NOT NULL,
  title {{.Text 500}} NOT NULL,
  campaign_id INTEGER NOT NULL,
  school_id INTEGER NOT NULL,
  creator {{.Text 500}} NOT NULL,
  started_at BIGINT NOT NULL,
  ended_at BIGINT NOT NULL,
  stage {{.Text 64}} NOT NULL,
  done BIGINT NOT NULL,
  total BIGINT NOT NULL,
  files_removed BOOLEAN NOT NULL,
  failure {{.Blob}} NOT NULL,
  details {{.Blob}} NOT NULL,
  checkpoint {{.Blob}} NOT NULL
);
CREATE INDEX jobs_by_state ON jobs (state, id);
CREATE INDEX jobs_by_kind ON jobs (kind, id);
CREATE INDEX jobs_by_school ON jobs (school_id, id);
CREATE INDEX jobs_with_files ON jobs (files_removed, ended_at);

-- A job's files in pieces, and its lists an entry a row. They may hold students' data.
CREATE TABLE IF NOT EXISTS job_pieces (
  job_id BIGINT NOT NULL,
  name {{.Text 64}} NOT NULL,
  piece BIGINT NOT NULL,
  body {{.Blob}} NOT NULL,
  PRIMARY KEY (job_id, name, piece)
) {{.Churning}};
