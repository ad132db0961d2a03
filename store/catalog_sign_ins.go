package store

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
)

// SignIn is the record of a person's session, without its token.
type SignIn struct {
	ID, SecretHash string
	// Owner is the id of the caller who signed in.
	Owner  string
	Method string

	// User is set for a session of an account. The session is over once the account's SessionVersion is not UserVersion.
	User, UserVersion int64
	// TokenReference is set for a session that was made from a built-in token.
	TokenReference string
	// ClaimedActor and ClaimedGrants are set for a session of someone whom an identity provider named.
	ClaimedActor  string
	ClaimedGrants []byte

	Address, UserAgent     string
	Created, Used, Expires time.Time
}

// SignInOwner returns the Owner of an account's sessions. Its text is stored.
func SignInOwner(user int64) string { return fmt.Sprintf("user:%d", user) }

// IsAccountOwner reports whether a caller's id is one that SignInOwner returns.
func IsAccountOwner(id string) bool { return strings.HasPrefix(id, "user:") }

var (
	signInsTable = newTable("sessions", 1, "id, secret_hash, owner, method, user_id, user_version, token_reference, "+
		"claimed_actor, claimed_grants, address, user_agent, created_at, used_at, expires_at")
	// selectSignIns leaves out the sessions that a change to their account has ended.
	selectSignIns = "SELECT " + signInsTable.columnList() + " FROM sessions" +
		" WHERE (user_id = 0 OR user_version = (SELECT session_version FROM users WHERE users.id = sessions.user_id))"
)

func signInFields(s *SignIn) []any {
	return []any{
		&s.ID, &s.SecretHash, &s.Owner, &s.Method, &s.User, &s.UserVersion, &s.TokenReference,
		&s.ClaimedActor, &s.ClaimedGrants, &s.Address, &s.UserAgent,
		timeScanner{&s.Created},
		timeScanner{&s.Used},
		timeScanner{&s.Expires},
	}
}

// AddSignIn stores a session. If its owner then has more than limit, it deletes those that were used longest ago.
func (c *Catalog) AddSignIn(ctx context.Context, s *SignIn, limit int) error {
	err := c.write().insert(ctx, signInsTable, []any{
		s.ID, s.SecretHash, s.Owner, s.Method, s.User, s.UserVersion, s.TokenReference,
		s.ClaimedActor, emptyIfNil(s.ClaimedGrants), s.Address, s.UserAgent, toMicros(s.Created), toMicros(s.Used), toMicros(s.Expires),
	})
	if err != nil {
		return err
	}
	surplus, err := queryAll(ctx, c.read(), singleColumn[string],
		"SELECT id FROM sessions WHERE owner = ? ORDER BY used_at DESC, id LIMIT ? OFFSET ?", s.Owner, limit, limit)
	if err != nil {
		return err
	}
	return c.DeleteSignIns(ctx, surplus...)
}

// SignIn returns a session, which may have expired.
func (c *Catalog) SignIn(ctx context.Context, id string) (s SignIn, found bool, err error) {
	found, err = c.read().queryRow(ctx, signInFields(&s), selectSignIns+" AND id = ?", id)
	return s, found, err
}

// SignIns returns an owner's sessions, newest first. Some may have expired.
func (c *Catalog) SignIns(ctx context.Context, owner string) ([]SignIn, error) {
	return queryAll(ctx, c.read(), signInFields, selectSignIns+" AND owner = ? ORDER BY created_at DESC, id", owner)
}

// TouchSignIn records that a session was used.
func (c *Catalog) TouchSignIn(ctx context.Context, id string, at time.Time) error {
	return c.write().run(ctx, "UPDATE sessions SET used_at = ? WHERE id = ? AND used_at < ?", toMicros(at), id, toMicros(at))
}

// DeleteSignIns ends sessions.
func (c *Catalog) DeleteSignIns(ctx context.Context, ids ...string) error {
	return deleteSignIns(ctx, c.write(), ids)
}

func deleteSignIns(ctx context.Context, s session, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	match := whereIn(s, "id", ids)
	return s.run(ctx, "DELETE FROM sessions"+match.String(), match.args...)
}

// RevokeSignIns ends sessions of an account on behalf of someone else, and records that in the audit.
func (c *Catalog) RevokeSignIns(ctx context.Context, user int64, ids ...string) error {
	if len(ids) == 0 {
		return nil
	}
	return c.transact(ctx, func(ctx context.Context, tx session) error {
		if err := deleteSignIns(ctx, tx, ids); err != nil {
			return err
		}
		return recordAudit(ctx, tx, fitness.AuditEntry{
			Subject: fitness.SubjectUser, SubjectID: user, Action: fitness.ActionUpdate,
			Changes: []fitness.FieldChange{{Field: "sessions", After: "ended"}},
		})
	})
}

// DeleteExpiredSignIns deletes up to limit sessions that expired before a time, and reports whether there may be more.
func (c *Catalog) DeleteExpiredSignIns(ctx context.Context, before time.Time, limit int) (more bool, err error) {
	ids, err := queryAll(ctx, c.read(), singleColumn[string], "SELECT id FROM sessions WHERE expires_at < ? LIMIT ?", toMicros(before), limit)
	if err != nil {
		return false, err
	}
	return len(ids) == limit, c.DeleteSignIns(ctx, ids...)
}

// keepSignIn lets one of an account's sessions outlive a rise of its SessionVersion.
func (t *UserTx) keepSignIn(ctx context.Context, u *User, id string) error {
	return t.tx.run(ctx, "UPDATE sessions SET user_version = ? WHERE id = ? AND user_id = ?", u.SessionVersion, id, u.ID)
}
