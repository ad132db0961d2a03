-- Only a hash of each session's token is kept, and id is the start of that hash. owner is the caller's id, as in "user:3".
-- A session's rights come from one of: the account user_id, the token that token_reference stands for, or claimed_grants.
CREATE TABLE IF NOT EXISTS sessions (
  id {{.Text 64}} PRIMARY KEY,
  secret_hash {{.Text 64}} NOT NULL,
  owner {{.Text 64}} NOT NULL,
  method {{.Text 64}} NOT NULL,
  user_id BIGINT NOT NULL,
  user_version BIGINT NOT NULL,
  token_reference {{.Text 100}} NOT NULL,
  claimed_actor {{.Text 500}} NOT NULL,
  claimed_grants {{.Blob}} NOT NULL,
  address {{.Text 64}} NOT NULL,
  user_agent {{.Text 500}} NOT NULL,
  created_at BIGINT NOT NULL,
  used_at BIGINT NOT NULL,
  expires_at BIGINT NOT NULL
);
CREATE INDEX sessions_by_owner ON sessions (owner, created_at);
CREATE INDEX sessions_by_expiry ON sessions (expires_at);
