package store

import (
	"context"
	"encoding/json"
	"math"
	"strings"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// UserTx is a transaction that changes accounts, grants and invitations. Only one runs at a time, so what it has read of
// them stays true until it commits. Each change is audited under the context's origin.
type UserTx struct {
	tx      session
	entries []fitness.AuditEntry
}

// ChangeUsers runs work in a UserTx. It may run work more than once. work must make no other call of the catalog,
// because the transactions that wait for it may hold every connection.
func (c *Catalog) ChangeUsers(ctx context.Context, work func(context.Context, *UserTx) error) error {
	return c.transact(ctx, func(ctx context.Context, tx session) error { return changeUsersIn(ctx, tx, work) })
}

func changeUsersIn(ctx context.Context, tx session, work func(context.Context, *UserTx) error) error {
	// Reserving no ids locks the sequence. That waits for every other transaction that changes accounts.
	if _, err := nextIDs[int64](ctx, tx, "users", 0, math.MaxInt64); err != nil {
		return err
	}
	users := &UserTx{tx: tx}
	if err := work(ctx, users); err != nil {
		return err
	}
	return recordAudit(ctx, tx, users.entries...)
}

// User returns an account with its grants.
func (t *UserTx) User(ctx context.Context, id int64) (User, error) {
	return queryUser(ctx, t.tx, where("id = ?", id))
}

// UsersByLogin returns the accounts that have any of the logins.
func (t *UserTx) UsersByLogin(ctx context.Context, logins ...string) ([]User, error) {
	if len(logins) == 0 {
		return nil, nil
	}
	return queryUsers(ctx, t.tx, whereIn(t.tx, "login", logins))
}

func auditedUserFields(u *User) []auditedField {
	return []auditedField{{"login", u.Login}, {"name", u.Name}, {"disabled", u.Disabled}}
}

func auditedGrantFields(g *Grant) []auditedField {
	var classes string
	if len(g.Classes) > 0 {
		classes = string(encodeJSON(g.Classes))
	}
	return []auditedField{{"role", g.Role}, {"school_id", g.School}, {"region", g.Region}, {"student_id", g.Student}, {"classes", classes}}
}

// encodeJSON encodes grants or their classes, which cannot fail.
func encodeJSON[T Grant | GrantedClass](values []T) []byte {
	encoded, _ := json.Marshal(append([]T{}, values...)) //nolint:errchkjson // the types have only text and integers
	return encoded
}

func grantValues(g *Grant) []any {
	return []any{g.Role, g.Region, g.School, g.Student, encodeJSON(g.Classes)}
}

// audit records a change. The entry belongs to the region, school and student of the grant that it is about.
func (t *UserTx) audit(subject fitness.Subject, id int64, action fitness.Action, about Grant, changes []fitness.FieldChange) {
	t.entries = append(t.entries, fitness.AuditEntry{
		Subject: subject, SubjectID: id, Action: action, Region: about.Region, School: about.School, Student: about.Student, Changes: changes,
	})
}

// AddUser stores a new account without grants, and fills in its id.
func (t *UserTx) AddUser(ctx context.Context, u *User) (err error) {
	if u.ID, err = nextIDs[int64](ctx, t.tx, "users", 1, math.MaxInt64); err != nil {
		return err
	}
	u.Created = time.Now().UTC().Truncate(time.Microsecond)
	t.audit(fitness.SubjectUser, u.ID, fitness.ActionCreate, Grant{}, changedFields(auditedUserFields, &User{}, u))
	return t.tx.insert(ctx, usersTable,
		[]any{u.ID, u.Login, u.Name, u.PasswordHash, u.Disabled, u.SessionVersion, toMicros(u.Created), strings.ToLower(u.Name)})
}

// UpdateUser stores what change does to an account's name, password and disabled flag, and returns the result. A new
// password, or disabling, raises SessionVersion and cancels the person's open password resets.
func (t *UserTx) UpdateUser(ctx context.Context, before User, change func(*User)) (User, error) {
	after := before
	change(&after)
	changes := changedFields(auditedUserFields, &before, &after)
	if after.PasswordHash != before.PasswordHash {
		changes = append(changes, fitness.FieldChange{Field: "password", After: "changed"})
	}
	if len(changes) == 0 {
		return before, nil
	}
	t.audit(fitness.SubjectUser, before.ID, fitness.ActionUpdate, Grant{}, changes)
	if after.PasswordHash != before.PasswordHash || (after.Disabled && !before.Disabled) {
		after.SessionVersion++
		if err := t.CancelPasswordResets(ctx, before.Login); err != nil {
			return User{}, err
		}
	}
	return after, t.tx.run(ctx, "UPDATE users SET name = ?, search_name = ?, password_hash = ?, disabled = ?, session_version = ? WHERE id = ?",
		after.Name, strings.ToLower(after.Name), after.PasswordHash, after.Disabled, after.SessionVersion, before.ID)
}

// SetPassword replaces the password of an account that was read earlier, and so ends the person's sessions except
// keptSession. It refuses if the account has been reset or disabled since it was read.
func (c *Catalog) SetPassword(ctx context.Context, read User, hash, keptSession string) error {
	return c.ChangeUsers(ctx, func(ctx context.Context, tx *UserTx) error {
		user, err := tx.User(ctx, read.ID)
		if err != nil {
			return err
		}
		if user.SessionVersion != read.SessionVersion {
			return ErrUserChanged
		}
		if user, err = tx.UpdateUser(ctx, user, func(u *User) { u.PasswordHash = hash }); err != nil {
			return err
		}
		return tx.keepSignIn(ctx, &user, keptSession)
	})
}

// ErrUserChanged refuses a change whose password check is out of date.
var ErrUserChanged = apperr.Errorf(apperr.Conflict, "USER_CHANGED", "the account changed during the call; try again")

// AddGrant gives a person a grant. It cancels their open password resets, whose givers were checked against fewer grants.
func (t *UserTx) AddGrant(ctx context.Context, u *User, g Grant) error {
	id, err := nextIDs[int64](ctx, t.tx, "user_grants", 1, math.MaxInt64)
	if err != nil {
		return err
	}
	t.audit(fitness.SubjectUser, u.ID, fitness.ActionGrant, g,
		append([]fitness.FieldChange{{Field: "login", After: u.Login}}, changedFields(auditedGrantFields, &Grant{}, &g)...))
	if err := t.CancelPasswordResets(ctx, u.Login); err != nil {
		return err
	}
	return t.tx.insert(ctx, userGrantsTable, append([]any{id, u.ID}, grantValues(&g)...))
}

// RemoveGrant takes a grant from a person.
func (t *UserTx) RemoveGrant(ctx context.Context, u *User, g UserGrant) error {
	t.audit(fitness.SubjectUser, u.ID, fitness.ActionRevoke, g.Grant,
		append([]fitness.FieldChange{{Field: "login", Before: u.Login}}, changedFields(auditedGrantFields, &g.Grant, &Grant{})...))
	return t.tx.run(ctx, "DELETE FROM user_grants WHERE id = ?", g.ID)
}
