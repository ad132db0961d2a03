package accounts

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/store"
)

// Invitee is a person to invite, with the grant that they will get.
type Invitee struct {
	Login, Name string
	Grant       scope.Grant
}

// BatchOptions say how several people are invited.
type BatchOptions struct {
	// Lifetime is DefaultLifetime if it is 0.
	Lifetime time.Duration
	DryRun   bool
	// Reissue replaces an open invitation for the same login and grant. Otherwise that person is skipped.
	Reissue bool
}

// Outcome is what became of one invitee.
type Outcome struct {
	Invitation
	// Err says why the person was not invited.
	Err error
}

// Skipped reports whether the person was left out only because there was nothing to do.
func (o *Outcome) Skipped() bool { return apperr.IsKind(o.Err, apperr.Exists) }

var (
	errAlreadyGranted = apperr.Errorf(apperr.Exists, "ALREADY_GRANTED", "that person already has this grant")
	errAlreadyInvited = apperr.Errorf(apperr.Exists, "ALREADY_INVITED", "that person already has an open invitation for this grant")
	errRepeated       = apperr.Errorf(apperr.Exists, "INVITEE_REPEATED", "an earlier row has the same login and grant")
)

// Invite makes an invitation, in place of any open one for the same login and grant.
func (s *Service) Invite(ctx context.Context, caller Caller, invitee Invitee, lifetime time.Duration) (Invitation, error) {
	outcomes, err := s.InviteAll(ctx, caller, []Invitee{invitee}, BatchOptions{Lifetime: lifetime, Reissue: true})
	if err != nil {
		return Invitation{}, err
	}
	return outcomes[0].Invitation, outcomes[0].Err
}

// InviteAll invites, in one transaction, those of the invitees who can be invited. It returns an outcome for each.
func (s *Service) InviteAll(ctx context.Context, caller Caller, invitees []Invitee, opts BatchOptions) ([]Outcome, error) {
	if err := apperr.First(caller.Require(scope.ManagePeople), checkLifetime(opts.Lifetime)); err != nil {
		return nil, err
	}
	if len(invitees) > MaxBatch {
		return nil, ErrBatchTooLarge
	}
	checked := make([]Outcome, len(invitees))
	for i, invitee := range invitees {
		invitee, err := s.completeInvitee(ctx, caller.Scope, invitee)
		if err != nil && !IsRefusal(err) {
			return nil, err
		}
		checked[i] = Outcome{Invitation{Login: invitee.Login, Name: invitee.Name, Grant: &Grant{Grant: invitee.Grant}}, err}
	}
	return s.issue(ctx, caller, checked, opts)
}

// ErrBatchTooLarge refuses more than MaxBatch people.
var ErrBatchTooLarge = apperr.Errorf(apperr.Exhausted, apperr.ReasonLimit, "at most %d people can be invited at once", MaxBatch)

// IsRefusal reports whether an error is about one invitee, and not a failure of the server.
func IsRefusal(err error) bool {
	return apperr.ReasonOf(err) != "" && !apperr.IsKind(err, apperr.Unavailable)
}

func checkLifetime(lifetime time.Duration) error {
	if lifetime < 0 || lifetime > maxLifetime {
		return apperr.InvalidField("ttl", "must be positive, and at most 90 days")
	}
	return nil
}

func (s *Service) completeInvitee(ctx context.Context, caller scope.Scope, invitee Invitee) (Invitee, error) {
	login, loginErr := NormalizeLogin(invitee.Login)
	invitee.Login, invitee.Name = cmp.Or(login, invitee.Login), strings.TrimSpace(invitee.Name)
	err := apperr.First(loginErr, fitness.CheckText("name", invitee.Name, fitness.MaxNameLength))
	if err == nil {
		invitee.Grant, err = s.completeGrant(ctx, caller, invitee.Grant)
	}
	return invitee, err
}

// issue stores an invitation for each outcome that has no error yet.
func (s *Service) issue(ctx context.Context, caller Caller, checked []Outcome, opts BatchOptions) (outcomes []Outcome, err error) {
	var logins []string
	var grants []*Grant
	for i := range checked {
		// A refused grant gets no names, because they may be outside the caller's scope.
		if checked[i].Err == nil {
			logins, grants = append(logins, checked[i].Login), append(grants, checked[i].Grant)
		}
	}
	if err := s.addNames(ctx, grants); err != nil {
		return nil, err
	}
	err = s.change(ctx, caller, func(ctx context.Context, c *change) error {
		b, err := s.newBatch(ctx, c, logins)
		if err != nil {
			return err
		}
		outcomes = slices.Clone(checked)
		var added []*store.Invitation
		var addedFor []*Outcome
		for i := range outcomes {
			o := &outcomes[i]
			if o.Err == nil {
				o.Err = b.admit(ctx, o.Login, storedGrant(o.Grant.Grant), opts.Reissue)
			}
			if o.Err != nil && !IsRefusal(o.Err) {
				return o.Err
			}
			if o.Err == nil && !opts.DryRun {
				added, addedFor = append(added, s.newCode(c.caller, &o.Invitation, cmp.Or(opts.Lifetime, DefaultLifetime))), append(addedFor, o)
			}
		}
		if err := s.checkOpenInvitations(ctx, c, b); err != nil || opts.DryRun {
			return err
		}
		if err := c.CloseInvitations(ctx, store.InvitationCancelled, b.replaced...); err != nil {
			return err
		}
		err = c.AddInvitations(ctx, added...)
		for i, o := range addedFor {
			o.ID = added[i].ID
		}
		return err
	})
	return outcomes, err
}

// checkOpenInvitations refuses a batch that would take the caller past the limit on open invitations.
func (s *Service) checkOpenInvitations(ctx context.Context, c *change, b *batch) error {
	if len(b.admitted) == 0 || c.caller.Require(scope.Administer) == nil {
		return nil
	}
	giver := &store.Invitation{GiverUser: c.caller.User, GiverToken: c.caller.Token, CreatedBy: c.caller.Actor()}
	open, err := c.CountOpenInvitations(ctx, giver, s.now(), b.replaced)
	for _, grants := range b.admitted {
		open += len(grants)
	}
	if err != nil || open <= s.maxOpen {
		return err
	}
	return apperr.Errorf(apperr.Exhausted, apperr.ReasonLimit,
		"you can have at most %d open invitations; cancel some, or wait until they are accepted or expire", s.maxOpen)
}

// A batch has what is stored about the logins that are being invited.
type batch struct {
	caller   Caller
	states   *stateReader
	users    map[string]*store.User
	open     map[string][]store.Invitation
	admitted map[string][]store.Grant
	// replaced has the open invitations that the admitted ones take the place of.
	replaced []store.Invitation
}

func (s *Service) newBatch(ctx context.Context, c *change, logins []string) (*batch, error) {
	b := &batch{
		caller: c.caller, states: s.newStateReader(c, c.tree),
		users: map[string]*store.User{}, open: map[string][]store.Invitation{}, admitted: map[string][]store.Grant{},
	}
	users, err := c.UsersByLogin(ctx, logins...)
	if err != nil {
		return nil, err
	}
	for i := range users {
		b.users[users[i].Login] = &users[i]
	}
	open, err := c.OpenInvitations(ctx, logins...)
	for _, invitation := range open {
		b.open[invitation.Login] = append(b.open[invitation.Login], invitation)
	}
	return b, err
}

// admit returns an error unless the login should be invited to the grant.
func (b *batch) admit(ctx context.Context, login string, grant store.Grant, reissue bool) error {
	if err := b.caller.CheckGrant(grantOf(grant)); err != nil {
		return err
	}
	if user := b.users[login]; user != nil && holds(user, grant) {
		return errAlreadyGranted
	}
	if slices.ContainsFunc(b.admitted[login], func(g store.Grant) bool { return sameGrant(g, grant) }) {
		return errRepeated
	}
	same := slices.DeleteFunc(slices.Clone(b.open[login]), func(i store.Invitation) bool { return !sameGrant(i.Grant, grant) })
	for i := 0; i < len(same) && !reissue; i++ {
		if state, err := b.states.of(ctx, &same[i]); err != nil || state == Open {
			return apperr.First(err, errAlreadyInvited)
		}
	}
	b.admitted[login], b.replaced = append(b.admitted[login], grant), append(b.replaced, same...)
	return nil
}

// newCode gives an invitation a code and its times, and returns the record to store.
func (s *Service) newCode(giver Caller, i *Invitation, lifetime time.Duration) *store.Invitation {
	i.Code, i.State, i.Creator = strings.ToLower(rand.Text()), Open, giver.Actor()
	i.Created = s.now().UTC().Truncate(time.Microsecond)
	i.Expires = i.Created.Add(lifetime)
	record := &store.Invitation{
		CodeHash: hashCode(i.Code), Login: i.Login, Name: i.Name, GiverUser: giver.User, GiverToken: giver.Token,
		CreatedBy: i.Creator, Created: i.Created, Expires: i.Expires,
	}
	if i.Grant != nil {
		record.Grant = storedGrant(i.Grant.Grant)
	}
	if giver.User == 0 && giver.Token == 0 {
		record.GiverGrants = lists.Map(giver.Grants(), storedGrant)
	}
	return record
}

// hashCode needs no salt and no slow hash, because a code has 130 random bits.
func hashCode(code string) string {
	sum := sha256.Sum256([]byte(code))
	return hex.EncodeToString(sum[:])
}
