-- An account exists from the moment its first invitation is accepted. search_name is the name in lower case.
-- A session is valid only while session_version has the value that it had at sign-in.
CREATE TABLE IF NOT EXISTS users (
  id {{.Bigint}} PRIMARY KEY,
  login {{.Text 100}} NOT NULL UNIQUE,
  name {{.Text 100}} NOT NULL,
  search_name {{.Text 100}} NOT NULL,
  password_hash {{.Text 500}} NOT NULL,
  disabled BOOLEAN NOT NULL,
  session_version BIGINT NOT NULL,
  created_at BIGINT NOT NULL
);
CREATE INDEX users_by_name ON users (search_name, id);

CREATE TABLE IF NOT EXISTS user_grants (
  id {{.Bigint}} PRIMARY KEY,
  user_id BIGINT NOT NULL,
  role {{.Text 64}} NOT NULL,
  region {{.Text 100}} NOT NULL,
  school_id INTEGER NOT NULL,
  student_id INTEGER NOT NULL,
  classes {{.Blob}} NOT NULL
);
CREATE INDEX user_grants_by_user ON user_grants (user_id, id);
CREATE INDEX user_grants_by_role ON user_grants (role, user_id);
CREATE INDEX user_grants_by_region ON user_grants (region, user_id);
CREATE INDEX user_grants_by_school ON user_grants (school_id, user_id);
CREATE INDEX user_grants_by_student ON user_grants (student_id, user_id);

-- Only a hash of each code is kept. A row with an empty role resets the password of its login.
-- The giver columns say whose rights are checked again when the code is used.
CREATE TABLE IF NOT EXISTS invitations (
  id {{.Bigint}} PRIMARY KEY,
  code_hash {{.Text 64}} NOT NULL UNIQUE,
  login {{.Text 100}} NOT NULL,
  name {{.Text 100}} NOT NULL,
  search_name {{.Text 100}} NOT NULL,
  state {{.Text 64}} NOT NULL,
  giver_user_id BIGINT NOT NULL,
  giver_token_id BIGINT NOT NULL,
  giver_grants {{.Blob}} NOT NULL,
  created_by {{.Text 500}} NOT NULL,
  created_at BIGINT NOT NULL,
  expires_at BIGINT NOT NULL,
  role {{.Text 64}} NOT NULL,
  region {{.Text 100}} NOT NULL,
  school_id INTEGER NOT NULL,
  student_id INTEGER NOT NULL,
  classes {{.Blob}} NOT NULL
);
CREATE INDEX invitations_by_login ON invitations (login, id);
CREATE INDEX invitations_by_name ON invitations (search_name, id);
CREATE INDEX invitations_by_state ON invitations (state, id);
CREATE INDEX invitations_by_giver ON invitations (giver_user_id, id);
CREATE INDEX invitations_open_by_giver ON invitations (giver_user_id, giver_token_id, state, expires_at);
CREATE INDEX invitations_by_region ON invitations (region, id);
CREATE INDEX invitations_by_school ON invitations (school_id, id);
CREATE INDEX invitations_by_student ON invitations (student_id, id);

-- Deleting an account finds its entries, to take the login and the name out of them.
CREATE INDEX audit_log_by_subject ON audit_log (subject, subject_id);
