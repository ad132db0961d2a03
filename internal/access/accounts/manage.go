package accounts

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

var errOwnAccount = apperr.Errorf(apperr.Precondition, "OWN_ACCOUNT", "you cannot do this to your own account; ask someone else")

// CheckManageable returns an error unless the caller may disable an account.
func CheckManageable(ctx context.Context, catalog *store.Catalog, caller scope.Scope, id int64) error {
	if err := caller.Require(scope.ManagePeople); err != nil {
		return err
	}
	user, err := catalog.User(ctx, id)
	if err == nil {
		_, err = userFor(Caller{Scope: caller}, &user)
	}
	return apperr.First(err, caller.CheckAbove(heldGrants(&user)))
}

// changeUser runs work on an account that the caller may see.
func (s *Service) changeUser(ctx context.Context, caller Caller, id int64, work func(context.Context, *change, *store.User) error) error {
	defer s.signIns.ForgetUser(id)
	return s.change(ctx, caller, func(ctx context.Context, c *change) error {
		if err := c.caller.Require(scope.ManagePeople); err != nil {
			return err
		}
		user, err := c.User(ctx, id)
		if err == nil {
			_, err = userFor(c.caller, &user)
		}
		if err != nil {
			return err
		}
		return work(ctx, c, &user)
	})
}

// manage runs work on someone else's account, which the caller must be above.
func (s *Service) manage(ctx context.Context, caller Caller, id int64, work func(context.Context, *change, *store.User) error) error {
	return s.changeUser(ctx, caller, id, func(ctx context.Context, c *change, user *store.User) error {
		if user.ID == caller.User {
			return errOwnAccount
		}
		if err := c.caller.CheckAbove(heldGrants(user)); err != nil {
			return err
		}
		return work(ctx, c, user)
	})
}

// ResetPassword makes a code with which a person chooses a new password. Until it is used, the old password works.
func (s *Service) ResetPassword(ctx context.Context, caller Caller, id int64, lifetime time.Duration) (reset Invitation, err error) {
	if err := checkLifetime(lifetime); err != nil {
		return reset, err
	}
	err = s.manage(ctx, caller, id, func(ctx context.Context, c *change, user *store.User) error {
		if user.Disabled {
			return apperr.Errorf(apperr.Precondition, "USER_DISABLED", "that account is disabled; enable it first")
		}
		if err := c.CancelPasswordResets(ctx, user.Login); err != nil {
			return err
		}
		reset = Invitation{Login: user.Login, Name: user.Name}
		record := s.newCode(c.caller, &reset, cmp.Or(lifetime, DefaultResetLifetime))
		err := c.AddInvitations(ctx, record)
		reset.ID = record.ID
		return err
	})
	return reset, err
}

// SetDisabled disables or enables an account. Disabling ends its sessions, and cancels the open invitations from it,
// and those to it that the caller could have made.
func (s *Service) SetDisabled(ctx context.Context, caller Caller, id int64, disabled bool) (User, error) {
	var changed store.User
	err := s.manage(ctx, caller, id, func(ctx context.Context, c *change, user *store.User) (err error) {
		if changed, err = c.UpdateUser(ctx, *user, func(u *store.User) { u.Disabled = disabled }); err != nil || !disabled {
			return err
		}
		return c.CancelInvitationsOf(ctx, user, c.isBeyondCaller)
	})
	if err != nil {
		return User{}, err
	}
	return s.describe(ctx, caller, &changed)
}

// isBeyondCaller reports whether the caller could not have made an invitation. Disabling or deleting an account spares such
// an invitation, or anyone who invites people could cancel it by first making an account with its login.
func (c *change) isBeyondCaller(i *store.Invitation) bool {
	return c.caller.CheckGrant(grantOf(i.Grant)) != nil
}

// Delete deletes an account with its grants and invitations, except the open ones that the caller could not have made.
func (s *Service) Delete(ctx context.Context, caller Caller, id int64) error {
	return s.manage(ctx, caller, id, func(ctx context.Context, c *change, user *store.User) error {
		return c.DeleteUser(ctx, user, c.isBeyondCaller)
	})
}

// RemoveGrant takes away a grant that the caller is above. Someone who could remove an equal's grant could lock them out,
// or come to be above the rest of their account. Callers may remove one of their own only if they could then give it back.
func (s *Service) RemoveGrant(ctx context.Context, caller Caller, userID, grantID int64) error {
	return s.changeUser(ctx, caller, userID, func(ctx context.Context, c *change, user *store.User) error {
		i := slices.IndexFunc(user.Grants, func(g store.UserGrant) bool { return g.ID == grantID })
		if i < 0 || c.caller.CheckGrant(grantOf(user.Grants[i].Grant)) != nil {
			return apperr.Errorf(apperr.NotFound, "GRANT_NOT_FOUND", "that person has no such grant")
		}
		grant := user.Grants[i]
		if user.Grants = slices.Delete(user.Grants, i, i+1); user.ID == caller.User {
			if rest, err := ScopeOf(user); err != nil || rest.WithRegions(c.tree).CheckGrant(grantOf(grant.Grant)) != nil {
				return apperr.First(err, errOwnAccount)
			}
		} else if c.caller.CheckAbove([]scope.Grant{grantOf(grant.Grant)}) != nil {
			return apperr.Errorf(apperr.Denied, apperr.ReasonOutOfScope, "that grant is equal to yours; ask someone above you to remove it")
		}
		return c.RemoveGrant(ctx, user, grant)
	})
}

// Rename changes the name of the caller's own account.
func (s *Service) Rename(ctx context.Context, caller Caller, name string) (User, error) {
	if caller.User == 0 {
		return User{}, apperr.Errorf(apperr.Precondition, "NO_ACCOUNT", "only someone who signed in to an account can change its name")
	}
	name = strings.TrimSpace(name)
	if err := fitness.RequireText("name", name, fitness.MaxNameLength); err != nil {
		return User{}, err
	}
	defer s.signIns.ForgetUser(caller.User)
	var user store.User
	err := s.change(ctx, caller, func(ctx context.Context, c *change) (err error) {
		if user, err = c.User(ctx, caller.User); err == nil {
			user, err = c.UpdateUser(ctx, user, func(u *store.User) { u.Name = name })
		}
		return err
	})
	if err != nil {
		return User{}, err
	}
	return s.describe(ctx, caller, &user)
}
