package store

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// InvitationState says whether an invitation was used. Its text is stored. An invitation that has expired stays open.
type InvitationState string

// The states of an invitation.
const (
	InvitationOpen      InvitationState = "open"
	InvitationAccepted  InvitationState = "accepted"
	InvitationCancelled InvitationState = "cancelled"
)

// Invitation is the record of a code that gives a grant or resets a password, without the code.
type Invitation struct {
	ID          int64
	CodeHash    string
	Login, Name string
	State       InvitationState
	// Grant is zero for a password reset.
	Grant Grant
	// GiverUser and GiverToken are the account or the built-in token that made the invitation. If it was neither,
	// GiverGrants has what the giver held at the time.
	GiverUser, GiverToken int64
	GiverGrants           []Grant
	CreatedBy             string
	Created, Expires      time.Time
}

// IsReset reports whether the invitation resets a password.
func (i *Invitation) IsReset() bool { return i.Grant.Role == "" }

const invitationColumns = "id, code_hash, login, name, state, giver_user_id, giver_token_id, giver_grants, created_by, created_at, expires_at, " +
	grantColumns

var (
	invitationsTable  = newTable("invitations", 1, invitationColumns+", search_name")
	selectInvitations = "SELECT " + invitationColumns + " FROM invitations"
	noSuchInvitation  = notFound("INVITATION_NOT_FOUND", "there is no such invitation")
)

func invitationFields(i *Invitation) []any {
	return append([]any{
		&i.ID, &i.CodeHash, &i.Login, &i.Name, &i.State, &i.GiverUser, &i.GiverToken,
		jsonScanner[[]Grant]{&i.GiverGrants},
		&i.CreatedBy,
		timeScanner{&i.Created},
		timeScanner{&i.Expires},
	}, grantFields(&i.Grant)...)
}

func (i *Invitation) subject() fitness.Subject {
	if i.IsReset() {
		return fitness.SubjectPasswordReset
	}
	return fitness.SubjectInvitation
}

func (t *UserTx) auditInvitation(i *Invitation, action fitness.Action, changes ...fitness.FieldChange) {
	t.audit(i.subject(), i.ID, action, i.Grant, append([]fitness.FieldChange{{Field: "login", After: i.Login}}, changes...))
}

// Invitation returns an invitation in any state.
func (t *UserTx) Invitation(ctx context.Context, id int64) (Invitation, error) {
	return queryOne(ctx, t.tx, invitationFields, noSuchInvitation, selectInvitations+" WHERE id = ?", id)
}

// TokenGrant returns the grant of a built-in token, or nothing if the token has been revoked or has expired.
func (t *UserTx) TokenGrant(ctx context.Context, id int64) ([]Grant, error) {
	return tokenGrant(ctx, t.tx, id)
}

// TokenGrant returns the grant of a built-in token, or nothing if the token has been revoked or has expired.
func (c *Catalog) TokenGrant(ctx context.Context, id int64) ([]Grant, error) {
	return tokenGrant(ctx, c.read(), id)
}

func tokenGrant(ctx context.Context, s session, id int64) ([]Grant, error) {
	grants, err := queryAll(ctx, s, func(g *Grant) []any { return []any{&g.Role, &g.Region, &g.School} },
		"SELECT role, region, school_id FROM tokens WHERE id = ? AND revoked_at = 0 AND expires_at > ?", id, toMicros(time.Now()))
	if err != nil || len(grants) == 0 || grants[0].Region == "" {
		return grants, err
	}
	// The token may be older than its region, and spell it differently.
	names, err := regionNames(ctx, s)
	grants[0].Region = fitness.RegionSpelling(names, grants[0].Region)
	return grants, err
}

// InvitationByHash returns the invitation whose code has that hash, in any state.
func (c *Catalog) InvitationByHash(ctx context.Context, hash string) (Invitation, error) {
	return queryOne(ctx, c.read(), invitationFields, noSuchInvitation, selectInvitations+" WHERE code_hash = ?", hash)
}

// OpenInvitations returns the open invitations and password resets for any of the logins.
func (t *UserTx) OpenInvitations(ctx context.Context, logins ...string) ([]Invitation, error) {
	if len(logins) == 0 {
		return nil, nil
	}
	return t.openInvitations(ctx, whereIn(t.tx, "login", logins))
}

func (t *UserTx) openInvitations(ctx context.Context, match *conditions) ([]Invitation, error) {
	// The state is tested in an expression, so that no engine prefers its index to that of match.
	match = match.and("LOWER(state) = ?", string(InvitationOpen))
	return queryAll(ctx, t.tx, invitationFields, selectInvitations+match.String()+" ORDER BY id", match.args...)
}

// CountOpenInvitations counts the invitations and resets that have the same giver as like, and are open and not expired.
// It leaves out those in except.
func (t *UserTx) CountOpenInvitations(ctx context.Context, like *Invitation, now time.Time, except []Invitation) (count int, _ error) {
	match := where("giver_user_id = ? AND giver_token_id = ? AND state = ? AND expires_at > ?",
		like.GiverUser, like.GiverToken, string(InvitationOpen), toMicros(now)).
		andIf(like.GiverUser == 0 && like.GiverToken == 0, "created_by = ?", like.CreatedBy)
	if len(except) > 0 {
		ids := whereIn(t.tx, "id", lists.Map(except, func(i Invitation) int64 { return i.ID }))
		match = match.and("NOT ("+ids.terms[0]+")", ids.args...)
	}
	_, err := t.tx.queryRow(ctx, []any{&count}, "SELECT COUNT(*) FROM "+t.tx.withIndex("invitations", "invitations_open_by_giver")+match.String(), match.args...)
	return count, err
}

// AddInvitations stores open invitations, and fills in their ids.
func (t *UserTx) AddInvitations(ctx context.Context, invitations ...*Invitation) error {
	if len(invitations) == 0 {
		return nil
	}
	// An erasure that has finished would not come back for these.
	var erased fitness.StudentID
	students := whereIn(t.tx, "id", lists.Map(invitations, func(i *Invitation) fitness.StudentID { return i.Grant.Student })).and("erased")
	if found, err := t.tx.queryRow(ctx, []any{&erased}, "SELECT id FROM students"+students.String(), students.args...); err != nil || found {
		return apperr.First(err, fitness.StudentNotFound(erased))
	}
	first, err := nextIDs[int64](ctx, t.tx, "invitations", len(invitations), math.MaxInt64)
	if err != nil {
		return err
	}
	rows := make([][]any, len(invitations))
	for n, i := range invitations {
		i.ID, i.State = first+int64(n), InvitationOpen
		t.auditInvitation(i, fitness.ActionCreate, changedFields(auditedGrantFields, &Grant{}, &i.Grant)...)
		rows[n] = append(append([]any{
			i.ID, i.CodeHash, i.Login, i.Name, string(i.State), i.GiverUser, i.GiverToken, encodeJSON(i.GiverGrants),
			i.CreatedBy, toMicros(i.Created), toMicros(i.Expires),
		}, grantValues(&i.Grant)...), strings.ToLower(i.Name))
	}
	return t.tx.insert(ctx, invitationsTable, rows...)
}

// CloseInvitations marks open invitations as accepted or cancelled.
func (t *UserTx) CloseInvitations(ctx context.Context, state InvitationState, invitations ...Invitation) error {
	if len(invitations) == 0 {
		return nil
	}
	action := fitness.ActionRevoke
	if state == InvitationAccepted {
		action = fitness.ActionAccept
	}
	for i := range invitations {
		t.auditInvitation(&invitations[i], action)
	}
	match := whereIn(t.tx, "id", lists.Map(invitations, func(i Invitation) int64 { return i.ID }))
	return t.tx.run(ctx, "UPDATE invitations SET state = ?"+match.String(), append([]any{string(state)}, match.args...)...)
}

func (t *UserTx) cancelInvitations(ctx context.Context, match *conditions) error {
	open, err := t.openInvitations(ctx, match)
	if err != nil {
		return err
	}
	return t.CloseInvitations(ctx, InvitationCancelled, open...)
}

// CancelPasswordResets cancels the open password resets of a login.
func (t *UserTx) CancelPasswordResets(ctx context.Context, login string) error {
	return t.cancelInvitations(ctx, where("login = ? AND role = ''", login))
}

// CancelInvitationsOf cancels the open invitations that a person gave, and those for the person that spare does not match.
func (t *UserTx) CancelInvitationsOf(ctx context.Context, u *User, spare func(*Invitation) bool) error {
	if err := t.cancelInvitations(ctx, where("giver_user_id = ?", u.ID)); err != nil {
		return err
	}
	open, err := t.OpenInvitations(ctx, u.Login)
	if err != nil {
		return err
	}
	return t.CloseInvitations(ctx, InvitationCancelled, withoutSpared(open, u, spare)...)
}

// withoutSpared leaves out the open invitations that someone else gave to a person and that spare matches.
func withoutSpared(invitations []Invitation, u *User, spare func(*Invitation) bool) []Invitation {
	return slices.DeleteFunc(invitations, func(i Invitation) bool {
		return i.State == InvitationOpen && !i.IsReset() && i.GiverUser != u.ID && spare(&i)
	})
}

// DeleteExpiredInvitations deletes up to limit invitations and resets that expired before a time and were never accepted,
// and reports whether there may be more. Accepted ones stay, because erasure finds accounts through them.
func (c *Catalog) DeleteExpiredInvitations(ctx context.Context, before time.Time, limit int) (more bool, err error) {
	// An expired invitation cannot become accepted, so the search need not hold up changes to accounts.
	expired, err := queryAll(ctx, c.read(), invitationFields, selectInvitations+" WHERE state IN (?, ?) AND expires_at < ? LIMIT ?",
		string(InvitationOpen), string(InvitationCancelled), toMicros(before), limit)
	if err != nil || len(expired) == 0 {
		return false, err
	}
	return len(expired) == limit, c.ChangeUsers(ctx, func(ctx context.Context, t *UserTx) error { return t.deleteInvitations(ctx, expired) })
}

// deleteInvitations also takes their logins out of the audit, because nothing would lead to those entries afterwards.
func (t *UserTx) deleteInvitations(ctx context.Context, invitations []Invitation) error {
	for i := range invitations {
		if err := t.clearAuditedChanges(ctx, invitations[i].auditEntries()); err != nil {
			return err
		}
		if err := t.tx.run(ctx, "DELETE FROM invitations WHERE id = ?", invitations[i].ID); err != nil {
			return err
		}
	}
	return nil
}

func (i *Invitation) auditEntries() *conditions {
	return where("subject = ? AND subject_id = ?", string(i.subject()), i.ID)
}
