package sessions

import (
	"context"
	"encoding/json"
	"log/slog"
	"strings"
	"time"

	"github.com/fitledger/fitledger/internal/access/accounts"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

const (
	// cacheTTL is the longest that a change to a session or an account takes to reach other servers.
	cacheTTL = 5 * time.Second
	// touchInterval is the least time between two writes of a session's last use.
	touchInterval = time.Minute
)

var (
	errEnded   = apperr.Errorf(apperr.Unauthenticated, "SESSION_ENDED", "the session has ended; sign in again")
	errExpired = apperr.Errorf(apperr.Unauthenticated, "SESSION_EXPIRED", "the session has expired; sign in again")
)

// Authenticate returns the caller that a token belongs to.
func (s *Service) Authenticate(ctx context.Context, token string) (auth.Principal, error) {
	if !s.isSessionToken(token) {
		return s.auth.Authenticate(ctx, token)
	}
	hash := hashOf(token)
	principal, err := s.authenticateSession(ctx, token, hash)
	if apperr.IsKind(err, apperr.Unauthenticated) {
		s.cache.Remove(hash)
	}
	return principal, err
}

// isSessionToken allows for a configured admin token that happens to have the prefix.
func (s *Service) isSessionToken(token string) bool {
	return strings.HasPrefix(token, tokenPrefix) && !s.auth.WasValid(token)
}

// WasValid reports whether a token was valid when this server last checked it. It makes no query.
func (s *Service) WasValid(token string) bool {
	return s.auth.WasValid(token) || s.cache.Contains(hashOf(token))
}

// ForgetUser makes this server read an account again before it serves that person's next call.
func (s *Service) ForgetUser(id int64) { s.cache.forget(store.SignInOwner(id)) }

// withinIdleTimeout shortens an interval, if need be, so that a session in use is never taken for an idle one.
func (s *Service) withinIdleTimeout(interval time.Duration) time.Duration {
	return min(interval, s.opts.IdleTimeout/10)
}

func (s *Service) authenticateSession(ctx context.Context, token, hash string) (principal auth.Principal, err error) {
	now := s.now()
	session, ok := s.cache.fresh(hash, now.Add(-s.withinIdleTimeout(cacheTTL)))
	if !ok {
		if session, err = s.verify(ctx, hash, now); err != nil {
			return auth.Principal{}, err
		}
		s.cache.Add(hash, session)
	}
	switch {
	case !now.Before(session.principal.Expires):
		return auth.Principal{}, errExpired
	case session.tokenReference != "":
		// The token is checked on every call, so that revoking it ends its sessions at once.
		principal, err = s.auth.AuthenticateReference(ctx, session.tokenReference, token)
	default:
		principal, err = s.auth.WithRegions(ctx, session.principal)
	}
	if err != nil {
		return auth.Principal{}, err
	}
	principal.Session = hash[:idLength]
	return principal, nil
}

func (s *Service) verify(ctx context.Context, hash string, now time.Time) (verified, error) {
	generation := s.cache.generation.Load()
	record, found, err := s.catalog.SignIn(ctx, hash[:idLength])
	switch {
	case err != nil:
		return verified{}, err
	case !found || record.SecretHash != hash:
		return verified{}, errEnded
	case !now.Before(s.sessionOf(record).IdleExpires):
		return verified{}, errExpired
	}
	principal, err := s.principalOf(ctx, &record)
	if err != nil {
		return verified{}, err
	}
	if now.Sub(record.Used) >= s.withinIdleTimeout(touchInterval) {
		if err := s.catalog.TouchSignIn(ctx, record.ID, now); err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "cannot record the use of a session", "error", err)
		}
	}
	return verified{owner: record.Owner, principal: principal, tokenReference: record.TokenReference, at: now, generation: generation}, nil
}

func (s *Service) principalOf(ctx context.Context, record *store.SignIn) (auth.Principal, error) {
	switch {
	case record.User != 0:
		return s.accountPrincipal(ctx, record)
	case record.TokenReference != "":
		return auth.Principal{Expires: record.Expires}, nil
	}
	var grants []scope.Grant
	if err := json.Unmarshal(record.ClaimedGrants, &grants); err != nil {
		return auth.Principal{}, err
	}
	return s.auth.Restore(ctx, record.Owner, record.ClaimedActor, record.Expires, grants)
}

func (s *Service) accountPrincipal(ctx context.Context, record *store.SignIn) (auth.Principal, error) {
	user, err := s.catalog.User(ctx, record.User)
	if apperr.IsKind(err, apperr.NotFound) {
		err = errEnded
	}
	if err != nil {
		return auth.Principal{}, err
	}
	rights, err := accounts.ScopeOf(&user)
	if err != nil {
		return auth.Principal{}, err
	}
	// Someone without a grant could not even sign out, so the session ends.
	if len(rights.Grants()) == 0 {
		return auth.Principal{}, apperr.First(s.catalog.DeleteSignIns(ctx, record.ID), errEnded)
	}
	return auth.Principal{
		ID: record.Owner, Scope: rights, Expires: record.Expires, User: auth.User{ID: user.ID, Login: user.Login, Name: user.Name},
	}, nil
}
