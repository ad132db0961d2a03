-- Only a hash of each secret is kept. A revoked token stays, because history refers to its id.
CREATE TABLE IF NOT EXISTS tokens (
  id {{.Bigint}} PRIMARY KEY,
  secret_hash {{.Text 64}} NOT NULL UNIQUE,
  name {{.Text 100}} NOT NULL,
  role {{.Text 64}} NOT NULL,
  school_id INTEGER NOT NULL,
  region {{.Text 100}} NOT NULL,
  student_id INTEGER NOT NULL,
  created_by {{.Text 500}} NOT NULL,
  created_at BIGINT NOT NULL,
  expires_at BIGINT NOT NULL,
  revoked_at BIGINT NOT NULL
);
CREATE INDEX tokens_by_role ON tokens (role, id);
CREATE INDEX tokens_by_student ON tokens (student_id, id);
