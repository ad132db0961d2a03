package sessions

import (
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/access/accounts"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/store"
)

// Current stands for the id of the caller's own session.
const Current = "current"

// List returns an account's sessions that are not over, newest first. If user is 0, it returns the caller's.
func (s *Service) List(ctx context.Context, caller auth.Principal, user int64) ([]Session, error) {
	owner, err := s.manageableOwner(ctx, caller, user)
	if err != nil {
		return nil, err
	}
	records, err := s.catalog.SignIns(ctx, owner)
	now := s.now()
	return slices.DeleteFunc(lists.Map(records, s.sessionOf), func(session Session) bool { return !now.Before(session.IdleExpires) }), err
}

// manageableOwner returns the owner of an account's sessions, if the account is the caller's or one that they may disable.
func (s *Service) manageableOwner(ctx context.Context, caller auth.Principal, id int64) (string, error) {
	if id == 0 || id == caller.User.ID {
		return caller.ID, nil
	}
	return store.SignInOwner(id), accounts.CheckManageable(ctx, s.catalog, caller.Scope, id)
}

// End ends one session.
func (s *Service) End(ctx context.Context, caller auth.Principal, id string) error {
	if id == Current {
		if caller.Session == "" {
			return apperr.Errorf(apperr.Precondition, "NOT_A_SESSION", "this token is not a session's; to end it, have it revoked")
		}
		return s.end(ctx, caller, caller.ID, 0, caller.Session)
	}
	notFound := apperr.Errorf(apperr.NotFound, "SESSION_NOT_FOUND", "there is no such session")
	if len(id) != idLength || id != printable(id) {
		return notFound
	}
	record, found, err := s.catalog.SignIn(ctx, id)
	if err != nil || !found {
		return apperr.First(err, notFound)
	}
	// For a session that has no account, this gives the caller, who must then be its owner.
	owner, err := s.manageableOwner(ctx, caller, record.User)
	if owner != record.Owner || apperr.IsKind(err, apperr.Denied) || apperr.IsKind(err, apperr.NotFound) {
		return notFound
	}
	if err != nil {
		return err
	}
	return s.end(ctx, caller, owner, record.User, id)
}

// EndAll ends the sessions that List returns, except the caller's current one. It returns their number.
func (s *Service) EndAll(ctx context.Context, caller auth.Principal, user int64) (int, error) {
	others, err := s.List(ctx, caller, user)
	others = slices.DeleteFunc(others, func(session Session) bool { return session.ID == caller.Session })
	if err != nil || len(others) == 0 {
		return 0, err
	}
	return len(others), s.end(ctx, caller, others[0].Owner, user, lists.Map(others, func(session Session) string { return session.ID })...)
}

// EndByToken ends the session that a token belongs to, if there is one, whatever its state.
func (s *Service) EndByToken(ctx context.Context, token string) error {
	record, found, err := s.catalog.SignIn(ctx, IDOf(token))
	if err != nil || !found {
		return err
	}
	defer s.cache.forget(record.Owner)
	return s.catalog.DeleteSignIns(ctx, record.ID)
}

func (s *Service) end(ctx context.Context, caller auth.Principal, owner string, user int64, ids ...string) error {
	defer s.cache.forget(owner)
	if owner == caller.ID {
		return s.catalog.DeleteSignIns(ctx, ids...)
	}
	return s.catalog.RevokeSignIns(ctx, user, ids...)
}
