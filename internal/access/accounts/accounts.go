// Package accounts invites people, and manages their accounts and grants.
//
// Whoever makes a code can also use it. So a code never does more than its giver could: an invitation gives only a grant
// that they cover, and needs the password of an account that exists; a reset is only for an account that they are above.
// Both are checked again when the code is used.
package accounts

import (
	"context"
	"time"

	"github.com/fitledger/fitledger/internal/access/password"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/store"
)

// Limits on accounts and invitations.
const (
	// MaxGrants is the most grants that one person may hold.
	MaxGrants = 20
	// MaxBatch is the most people that one call may invite.
	MaxBatch = 2000
	// maxOpenInvitations is the most open invitations that one giver may have, unless they are an administrator.
	maxOpenInvitations   = 50_000
	DefaultLifetime      = 7 * 24 * time.Hour
	DefaultResetLifetime = 24 * time.Hour
	maxLifetime          = 90 * 24 * time.Hour
	// keepExpired is how long an invitation that was never accepted can still be listed and reissued.
	keepExpired = 30 * 24 * time.Hour
)

// SignIns is what the service needs of signing in.
type SignIns interface {
	// CheckPassword returns the account if the password is its own and it is not disabled. It is throttled like a sign-in.
	CheckPassword(ctx context.Context, address, login, password string) (store.User, error)
	// ForgetUser makes this server read an account again before it serves that person's next call.
	ForgetUser(id int64)
}

// Service manages accounts.
type Service struct {
	catalog *store.Catalog
	signIns SignIns
	// Tests replace these.
	now     func() time.Time
	hash    func(ctx context.Context, password string) (string, error)
	maxOpen int
}

// New returns a Service.
func New(catalog *store.Catalog, signIns SignIns) *Service {
	return &Service{catalog: catalog, signIns: signIns, now: time.Now, hash: password.Hash, maxOpen: maxOpenInvitations}
}

// Caller is a scope, with the account or the built-in token that it comes from. It may come from neither.
type Caller struct {
	scope.Scope
	User, Token int64
}

// A rightsReader reads what a giver holds today. It is the catalog, or a transaction of it.
type rightsReader interface {
	User(ctx context.Context, id int64) (store.User, error)
	TokenGrant(ctx context.Context, id int64) ([]store.Grant, error)
}

// currentScope returns what the giver of an invitation may do today. It allows nothing if their account or token has ended.
func currentScope(ctx context.Context, from rightsReader, tree *fitness.RegionTree, i *store.Invitation) (current scope.Scope, err error) {
	grants := i.GiverGrants
	switch {
	case i.GiverUser != 0:
		user, err := from.User(ctx, i.GiverUser)
		if apperr.IsKind(err, apperr.NotFound) {
			return current, nil
		}
		if err == nil {
			current, err = ScopeOf(&user)
		}
		return current.WithRegions(tree), err
	case i.GiverToken != 0:
		if grants, err = from.TokenGrant(ctx, i.GiverToken); err != nil {
			return current, err
		}
	}
	current, err = scope.New(i.CreatedBy, lists.Map(grants, grantOf)...)
	return current.WithRegions(tree), err
}

// A change is a transaction on behalf of a caller.
type change struct {
	*store.UserTx
	caller Caller
	tree   *fitness.RegionTree
}

// change runs work in a transaction. It reads the caller's account again there, so that two people cannot each take the
// other's rights at the same moment.
func (s *Service) change(ctx context.Context, caller Caller, work func(context.Context, *change) error) error {
	tree, err := s.catalog.RegionTree(ctx)
	if err != nil {
		return err
	}
	origin := fitness.OriginOf(ctx)
	origin.Actor = caller.Actor()
	return s.catalog.ChangeUsers(fitness.WithOrigin(ctx, origin), func(ctx context.Context, tx *store.UserTx) (err error) {
		c := &change{UserTx: tx, caller: caller, tree: tree}
		if caller.User != 0 {
			if c.caller.Scope, err = currentScope(ctx, tx, tree, &store.Invitation{GiverUser: caller.User}); err != nil {
				return err
			}
		}
		return work(ctx, c)
	})
}
