package accounts

import (
	"context"
	"strings"
	"time"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// State says whether a code works, and if not, why.
type State uint8

// The states of an invitation.
const (
	Open State = iota + 1
	Accepted
	Cancelled
	Expired
	// Void is the state of an invitation whose giver has lost the right to give it.
	Void
)

var refusals = map[State]error{
	Accepted:  apperr.Errorf(apperr.Precondition, "INVITATION_USED", "this link has been used; sign in with your password"),
	Cancelled: apperr.Errorf(apperr.Precondition, "INVITATION_CANCELLED", "this link was cancelled or replaced; ask for a new one"),
	Expired:   apperr.Errorf(apperr.Precondition, "INVITATION_EXPIRED", "this link has expired; ask for a new one"),
	Void:      apperr.Errorf(apperr.Precondition, "INVITATION_VOID", "whoever made this link has lost the right to give it; ask for a new one"),
}

var errNoInvitation = apperr.Errorf(apperr.NotFound, "INVITATION_NOT_FOUND", "there is no such invitation")

// Invitation is a code that works once. It gives a grant, or resets a password.
type Invitation struct {
	ID int64
	// Code is set only when the invitation is made.
	Code        string
	Login, Name string
	// Grant is nil for a password reset.
	Grant            *Grant
	State            State
	Creator          string
	Created, Expires time.Time
}

const linkMarker = "#invite="

// Link returns the link that opens a code in the web app at baseURL. It is empty if either is.
func Link(baseURL, code string) string {
	if baseURL == "" || code == "" {
		return ""
	}
	return strings.TrimRight(baseURL, "/") + "/" + linkMarker + code
}

func invitationOf(stored *store.Invitation, state State) Invitation {
	i := Invitation{
		ID: stored.ID, Login: stored.Login, Name: stored.Name, State: state,
		Creator: stored.CreatedBy, Created: stored.Created, Expires: stored.Expires,
	}
	if !stored.IsReset() {
		i.Grant = &Grant{Grant: grantOf(stored.Grant)}
	}
	return i
}

// A stateReader finds the states of invitations. It reads each giver's rights once.
type stateReader struct {
	from   rightsReader
	tree   *fitness.RegionTree
	now    time.Time
	givers map[[2]int64]scope.Scope
}

func (s *Service) newStateReader(from rightsReader, tree *fitness.RegionTree) *stateReader {
	return &stateReader{from, tree, s.now(), map[[2]int64]scope.Scope{}}
}

func (r *stateReader) of(ctx context.Context, i *store.Invitation) (State, error) {
	return r.withAccount(ctx, i, nil)
}

// withAccount is of for an invitation that may be a password reset. user is the account of its login, or nil.
func (r *stateReader) withAccount(ctx context.Context, i *store.Invitation, user *store.User) (_ State, err error) {
	switch {
	case i.State == store.InvitationAccepted:
		return Accepted, nil
	case i.State != store.InvitationOpen:
		return Cancelled, nil
	case !r.now.Before(i.Expires):
		return Expired, nil
	}
	key := [2]int64{i.GiverUser, i.GiverToken}
	giver, known := r.givers[key]
	if !known || len(i.GiverGrants) > 0 {
		if giver, err = currentScope(ctx, r.from, r.tree, i); err != nil {
			return 0, err
		}
		r.givers[key] = giver
	}
	mayGive := giver.CheckGrant(grantOf(i.Grant)) == nil
	if i.IsReset() {
		mayGive = user != nil && giver.CheckAbove(heldGrants(user)) == nil
	}
	if !mayGive {
		return Void, nil
	}
	return Open, nil
}

// Invitations returns up to limit invitations that the caller could have made, newest first. Their ids are below before,
// unless that is 0. withClosed includes those that were accepted or cancelled.
func (s *Service) Invitations(ctx context.Context, caller Caller, filter Filter, withClosed bool, before int64, limit int) ([]Invitation, error) {
	within, err := filter.within(caller)
	if err != nil {
		return nil, err
	}
	stored, err := s.catalog.Invitations(ctx, within, withClosed, before, limit)
	if err != nil {
		return nil, err
	}
	tree, err := s.catalog.RegionTree(ctx)
	if err != nil {
		return nil, err
	}
	states, invitations, grants := s.newStateReader(s.catalog, tree), make([]Invitation, len(stored)), make([]*Grant, len(stored))
	for i := range stored {
		state, err := states.of(ctx, &stored[i])
		if err != nil {
			return nil, err
		}
		invitations[i] = invitationOf(&stored[i], state)
		grants[i] = invitations[i].Grant
	}
	return invitations, s.addNames(ctx, grants)
}

// unusedInvitation returns an invitation or a reset that the caller could have made, unless it has been accepted.
func (c *change) unusedInvitation(ctx context.Context, id int64) (store.Invitation, error) {
	if err := c.caller.Require(scope.ManagePeople); err != nil {
		return store.Invitation{}, err
	}
	stored, err := c.Invitation(ctx, id)
	if err != nil {
		return stored, err
	}
	refusal := c.caller.CheckGrant(grantOf(stored.Grant))
	if stored.IsReset() {
		users, err := c.UsersByLogin(ctx, stored.Login)
		if err != nil || len(users) == 0 {
			return stored, apperr.First(err, errNoInvitation)
		}
		refusal = c.caller.CheckAbove(heldGrants(&users[0]))
	}
	switch {
	case refusal != nil:
		return stored, errNoInvitation
	case stored.State == store.InvitationAccepted:
		return stored, apperr.Errorf(apperr.Precondition, "INVITATION_USED", "that invitation has been accepted")
	}
	return stored, nil
}

// Cancel stops the code of an invitation or of a reset from working.
func (s *Service) Cancel(ctx context.Context, caller Caller, id int64) (cancelled Invitation, err error) {
	err = s.change(ctx, caller, func(ctx context.Context, c *change) error {
		stored, err := c.unusedInvitation(ctx, id)
		if err != nil {
			return err
		}
		if cancelled = invitationOf(&stored, Cancelled); stored.State != store.InvitationOpen {
			return nil
		}
		return c.CloseInvitations(ctx, store.InvitationCancelled, stored)
	})
	if err != nil || cancelled.Grant == nil {
		return cancelled, err
	}
	return cancelled, s.addNames(ctx, []*Grant{cancelled.Grant})
}

// Reissue makes a new invitation, of which the caller is the giver, in place of one that was not accepted.
func (s *Service) Reissue(ctx context.Context, caller Caller, id int64, lifetime time.Duration) (Invitation, error) {
	var old store.Invitation
	err := s.change(ctx, caller, func(ctx context.Context, c *change) (err error) {
		old, err = c.unusedInvitation(ctx, id)
		return err
	})
	if err := apperr.First(err, checkLifetime(lifetime)); err != nil {
		return Invitation{}, err
	}
	if old.IsReset() {
		return Invitation{}, errNoInvitation
	}
	if err := s.checkPlaceExists(ctx, grantOf(old.Grant)); err != nil {
		return Invitation{}, err
	}
	outcomes, err := s.issue(ctx, caller, []Outcome{{Invitation: invitationOf(&old, Open)}}, BatchOptions{Lifetime: lifetime, Reissue: true})
	if err != nil {
		return Invitation{}, err
	}
	return outcomes[0].Invitation, outcomes[0].Err
}
