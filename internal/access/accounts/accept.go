package accounts

import (
	"cmp"
	"context"
	"strings"
	"unicode"

	"github.com/fitledger/fitledger/internal/access/password"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// Preview is what the holder of a code may know before using it.
type Preview struct {
	Invitation
	// HasPassword is set if accepting needs the present password of an account.
	HasPassword bool
}

// Acceptance is the use of a code.
type Acceptance struct {
	Code, Password string
	// Name replaces the invitation's name, if the account is new.
	Name string
	// Address is where the call comes from, for throttling.
	Address string
}

// usableCode is an invitation that can be accepted, with the account of its login, or nil.
type usableCode struct {
	store.Invitation
	user *store.User
	tree *fitness.RegionTree
}

// lookUp finds a code, which may be pasted with its link or with the punctuation of a sentence.
func (s *Service) lookUp(ctx context.Context, code string) (found usableCode, err error) {
	if _, after, isLink := strings.Cut(code, linkMarker); isLink {
		code = after
	}
	code = strings.TrimFunc(code, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if code == "" {
		return found, apperr.InvalidField("code", "is required")
	}
	if found.Invitation, err = s.catalog.InvitationByHash(ctx, hashCode(strings.ToLower(code))); err != nil {
		return found, err
	}
	if found.tree, err = s.catalog.RegionTree(ctx); err != nil {
		return found, err
	}
	switch user, err := s.catalog.UserByLogin(ctx, found.Login); {
	case err == nil:
		found.user = &user
	case !apperr.IsKind(err, apperr.NotFound):
		return found, err
	}
	state, err := s.newStateReader(s.catalog, found.tree).withAccount(ctx, &found.Invitation, found.user)
	if err := apperr.First(err, refusals[state]); err != nil {
		return found, err
	}
	if found.Grant.Student != 0 {
		student, err := s.remainingStudent(ctx, found.Grant.Student)
		if err != nil {
			return found, err
		}
		found.Grant.Student = student.ID
	}
	return found, s.checkPlaceExists(ctx, grantOf(found.Grant))
}

// Preview describes a code that can be used. Of an account it shows only that there is one, because any inviter can get a
// code for any login.
func (s *Service) Preview(ctx context.Context, code string) (Preview, error) {
	found, err := s.lookUp(ctx, code)
	if err != nil {
		return Preview{}, err
	}
	preview := Preview{invitationOf(&found.Invitation, Open), found.user != nil && !found.IsReset()}
	if found.IsReset() {
		return preview, nil
	}
	return preview, s.addNames(ctx, []*Grant{preview.Grant})
}

// Accept uses a code, and returns the login to sign in with.
func (s *Service) Accept(ctx context.Context, a Acceptance) (string, error) {
	found, err := s.lookUp(ctx, a.Code)
	if err != nil {
		return "", err
	}
	// Passwords are slow to hash, so that is done before the transaction.
	account, err := s.checkPassword(ctx, &found, a)
	if err != nil {
		return "", err
	}
	var id int64
	err = s.catalog.ChangeUsers(fitness.WithOrigin(ctx, fitness.Origin{Actor: account.Actor()}), func(ctx context.Context, tx *store.UserTx) (err error) {
		id, err = s.useCode(ctx, tx, &found, account)
		return err
	})
	if err != nil {
		return "", err
	}
	s.signIns.ForgetUser(id)
	return found.Login, nil
}

var errNotPresentPassword = apperr.Errorf(apperr.Unauthenticated, "SIGN_IN_FAILED",
	"this login has an account already, and that password does not open it; give the password that you sign in with")

// checkPassword returns the account as the code will leave it. Its id is 0 if it is new.
func (s *Service) checkPassword(ctx context.Context, found *usableCode, a Acceptance) (account store.User, err error) {
	switch {
	case found.user == nil:
		account = store.User{Login: found.Login, Name: cmp.Or(strings.TrimSpace(a.Name), found.Name)}
	case found.IsReset():
		account = *found.user
	default:
		account, err = s.signIns.CheckPassword(ctx, a.Address, found.Login, a.Password)
		if apperr.IsKind(err, apperr.Unauthenticated) {
			err = errNotPresentPassword
		}
		return account, err
	}
	if err := apperr.First(fitness.CheckText("name", account.Name, fitness.MaxNameLength), password.Check("password", a.Password, found.Login)); err != nil {
		return account, err
	}
	account.PasswordHash, err = s.hash(ctx, a.Password)
	return account, err
}

// useCode checks again everything that may have changed since lookUp, and then applies the code. It returns the account's id.
func (s *Service) useCode(ctx context.Context, tx *store.UserTx, found *usableCode, account store.User) (int64, error) {
	invitation, err := tx.Invitation(ctx, found.ID)
	if err != nil {
		return 0, err
	}
	users, err := tx.UsersByLogin(ctx, invitation.Login)
	if err != nil {
		return 0, err
	}
	user := &store.User{}
	if len(users) > 0 {
		user = &users[0]
	}
	state, err := s.newStateReader(tx, found.tree).withAccount(ctx, &invitation, user)
	if err := apperr.First(err, refusals[state]); err != nil {
		return 0, err
	}
	if user.ID != account.ID || user.SessionVersion != account.SessionVersion || user.Disabled || invitation.Grant.Region != found.Grant.Region {
		return 0, store.ErrUserChanged
	}
	if err := tx.CloseInvitations(ctx, store.InvitationAccepted, invitation); err != nil {
		return 0, err
	}
	switch {
	case invitation.IsReset():
		_, err := tx.UpdateUser(ctx, *user, func(u *store.User) { u.PasswordHash = account.PasswordHash })
		return user.ID, err
	case holds(user, found.Grant):
		return user.ID, nil
	case len(user.Grants) >= MaxGrants:
		return 0, apperr.Errorf(apperr.Exhausted, apperr.ReasonLimit, "a person can hold at most %d grants", MaxGrants)
	case user.ID == 0:
		user = &account
		if err := tx.AddUser(ctx, user); err != nil {
			return 0, err
		}
	}
	return user.ID, tx.AddGrant(ctx, user, found.Grant)
}
