package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// DeleteUser deletes an account with its grants, its sessions and the invitations for its login, except the open ones that
// spare matches. It takes the login and the name out of the audit entries about those, and about the students whose guardian
// the person was.
func (t *UserTx) DeleteUser(ctx context.Context, u *User, spare func(*Invitation) bool) error {
	if err := t.cancelInvitations(ctx, where("giver_user_id = ? AND login <> ?", u.ID, u.Login)); err != nil {
		return err
	}
	invitations, err := queryAll(ctx, t.tx, invitationFields, selectInvitations+" WHERE login = ?", u.Login)
	if err != nil {
		return err
	}
	invitations = withoutSpared(invitations, u, spare)
	about := []*conditions{where("subject = ? AND subject_id = ?", string(fitness.SubjectUser), u.ID)}
	if err := t.clearAuditedChanges(ctx, about[0]); err != nil {
		return err
	}
	var students []fitness.StudentID
	for i := range invitations {
		about = append(about, invitations[i].auditEntries())
		students = append(students, invitations[i].Grant.Student)
	}
	for _, g := range u.Grants {
		students = append(students, g.Student)
		t.audit(fitness.SubjectUser, u.ID, fitness.ActionRevoke, g.Grant, changedFields(auditedGrantFields, &g.Grant, &Grant{}))
	}
	if students = slices.DeleteFunc(students, func(id fitness.StudentID) bool { return id == 0 }); len(students) > 0 {
		about = append(about, whereIn(t.tx, "student_id", students))
	}
	for _, match := range about {
		if err := t.anonymizeActor(ctx, u, match); err != nil {
			return err
		}
	}
	t.audit(fitness.SubjectUser, u.ID, fitness.ActionDelete, Grant{}, nil)
	if err := t.deleteInvitations(ctx, invitations); err != nil {
		return err
	}
	if err := t.tx.run(ctx, "DELETE FROM sessions WHERE owner = ?", SignInOwner(u.ID)); err != nil {
		return err
	}
	if err := t.tx.run(ctx, "DELETE FROM user_grants WHERE user_id = ?", u.ID); err != nil {
		return err
	}
	return t.tx.run(ctx, "DELETE FROM users WHERE id = ?", u.ID)
}

func (t *UserTx) clearAuditedChanges(ctx context.Context, match *conditions) error {
	return t.tx.run(ctx, "UPDATE audit_log SET changes = ?"+match.String(), append([]any{[]byte("null")}, match.args...)...)
}

// anonymizeActor replaces the actor of the matching audit entries that a person made, under any name that they had.
func (t *UserTx) anonymizeActor(ctx context.Context, u *User, match *conditions) error {
	actors, err := queryAll(ctx, t.tx, singleColumn[string], "SELECT DISTINCT actor FROM audit_log"+match.String(), match.args...)
	for _, actor := range actors {
		if err == nil && strings.HasSuffix(actor, " ("+u.Login+")") {
			err = t.tx.run(ctx, "UPDATE audit_log SET actor = ?"+match.String()+" AND actor = ?",
				append([]any{fmt.Sprintf("account %d", u.ID)}, match.argsWith(actor)...)...)
		}
	}
	return err
}

// heldGrant is a row of user_grants.
type heldGrant struct {
	UserGrant
	user int64
}

// grantsWhere returns the grants whose column has a value.
func (t *UserTx) grantsWhere(ctx context.Context, column string, value any) ([]heldGrant, error) {
	return queryAll(ctx, t.tx, func(g *heldGrant) []any { return append(grantFields(&g.Grant), &g.ID, &g.user) },
		"SELECT "+grantColumns+", id, user_id FROM user_grants WHERE "+column+" = ? ORDER BY id", value)
}

// eraseStudent deletes the grants and invitations for a student, and the accounts that are left with no grant.
func (t *UserTx) eraseStudent(ctx context.Context, student fitness.StudentID) error {
	grants, err := t.grantsWhere(ctx, "student_id", student)
	if err != nil {
		return err
	}
	// An accepted invitation also leads to an account whose grant for the student was removed earlier.
	invited, err := queryAll(ctx, t.tx, singleColumn[int64],
		"SELECT users.id FROM invitations JOIN users ON users.login = invitations.login WHERE student_id = ? AND state = ?", student, string(InvitationAccepted))
	if err != nil {
		return err
	}
	for _, g := range grants {
		t.audit(fitness.SubjectUser, g.user, fitness.ActionRevoke, g.Grant, nil)
	}
	if err := t.tx.run(ctx, "DELETE FROM user_grants WHERE student_id = ?", student); err != nil {
		return err
	}
	var users []User
	if ids := slices.Concat(invited, lists.Map(grants, func(g heldGrant) int64 { return g.user })); len(ids) > 0 {
		users, err = queryUsers(ctx, t.tx, whereIn(t.tx, "id", ids))
	}
	for i := 0; i < len(users) && err == nil; i++ {
		if err = t.anonymizeActor(ctx, &users[i], where("student_id = ?", student)); err == nil && len(users[i].Grants) == 0 {
			err = t.DeleteUser(ctx, &users[i], func(i *Invitation) bool { return i.Grant.Student != student })
		}
	}
	if err != nil {
		return err
	}
	return t.tx.run(ctx, "DELETE FROM invitations WHERE student_id = ?", student)
}

// removeSchoolGrants removes the grants for a school that is being deleted, and cancels its invitations.
func removeSchoolGrants(ctx context.Context, tx session, school fitness.SchoolID) error {
	return changeUsersIn(ctx, tx, func(ctx context.Context, t *UserTx) error {
		grants, err := t.grantsWhere(ctx, "school_id", school)
		for i := 0; i < len(grants) && err == nil; i++ {
			var user User
			if user, err = t.User(ctx, grants[i].user); err == nil {
				err = t.RemoveGrant(ctx, &user, grants[i].UserGrant)
			}
		}
		if err != nil {
			return err
		}
		return t.cancelInvitations(ctx, where("school_id = ?", school))
	})
}

// renameRegionInAccounts keeps grants and invitations with a region that is being renamed.
func renameRegionInAccounts(ctx context.Context, tx session, from, to string) error {
	return changeUsersIn(ctx, tx, func(ctx context.Context, t *UserTx) error {
		grants, err := t.grantsWhere(ctx, "region", from)
		for _, g := range grants {
			t.audit(fitness.SubjectUser, g.user, fitness.ActionUpdate, g.Grant, []fitness.FieldChange{{Field: "region", Before: from, After: to}})
		}
		for _, table := range []table{userGrantsTable, invitationsTable} {
			if err == nil {
				err = tx.run(ctx, "UPDATE "+table.name+" SET region = ? WHERE region = ?", to, from)
			}
		}
		return err
	})
}
