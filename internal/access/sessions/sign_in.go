package sessions

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/fitledger/fitledger/internal/access/accounts"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/password"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/access/throttle"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

const reasonSignInFailed = "SIGN_IN_FAILED"

// Client describes where a sign-in comes from, so that its person can recognise the session.
type Client struct{ Address, UserAgent string }

// CheckPassword returns an account if the password is its own and it is not disabled. Every other case does the same work
// and gives the same error.
func (s *Service) CheckPassword(ctx context.Context, address, login, secret string) (user store.User, err error) {
	if login, err = accounts.NormalizeLogin(login); err != nil {
		login = "" // no account has a login that is not valid
	}
	correct, err := s.throttle.Try(throttle.Attempt{Login: login, Address: address}, func() (bool, error) {
		if user, err = s.catalog.UserByLogin(ctx, login); err != nil && !apperr.IsKind(err, apperr.NotFound) {
			return false, err
		}
		matches, err := password.Verify(ctx, secret, user.PasswordHash)
		return matches && !user.Disabled, err
	})
	if err == nil && !correct {
		err = apperr.Errorf(apperr.Unauthenticated, reasonSignInFailed, "the login or the password is wrong")
	}
	if err != nil {
		return store.User{}, err
	}
	return user, nil
}

// SignIn begins a session of an account.
func (s *Service) SignIn(ctx context.Context, client Client, login, secret string) (Session, error) {
	user, err := s.CheckPassword(ctx, client.Address, login, secret)
	if err != nil {
		return Session{}, err
	}
	rights, err := accounts.ScopeOf(&user)
	if err != nil {
		return Session{}, err
	}
	if len(rights.Grants()) == 0 {
		return Session{}, apperr.Errorf(apperr.Denied, "NO_GRANTS", "your account has no role at present; ask the person who invited you")
	}
	return s.begin(ctx, client, auth.Principal{ID: store.SignInOwner(user.ID), Scope: rights}, newToken(),
		store.SignIn{Method: ByPassword, User: user.ID, UserVersion: user.SessionVersion})
}

// SignInWithToken begins a session that has a token's scope, and lasts no longer than the token. It refuses a session's
// token, with which a session could be renewed for ever.
func (s *Service) SignInWithToken(ctx context.Context, client Client, token string) (Session, error) {
	principal, err := s.auth.Authenticate(ctx, token)
	if err != nil {
		return Session{}, err
	}
	own := newToken()
	return s.begin(ctx, client, principal, own, store.SignIn{Method: ByToken, TokenReference: s.auth.Reference(token, own)})
}

// SignInWithProvider finishes a sign-in through the identity provider. answer is the query of the provider's redirect.
func (s *Service) SignInWithProvider(ctx context.Context, client Client, flow auth.CodeFlow, answer url.Values) (Session, error) {
	principal, err := s.auth.FinishCodeFlow(ctx, flow, answer)
	if err != nil {
		return Session{}, err
	}
	principal.Expires = time.Time{} // an ID token's expiry limits the sign-in, and not the session
	return s.begin(ctx, client, principal, newToken(), store.SignIn{Method: ByProvider})
}

func newToken() string { return tokenPrefix + strings.ToLower(rand.Text()+rand.Text()) }

// begin completes a session's record and stores it.
func (s *Service) begin(ctx context.Context, client Client, who auth.Principal, token string, record store.SignIn) (_ Session, err error) {
	now := s.now().UTC().Truncate(time.Microsecond)
	record.ID, record.SecretHash, record.Owner = IDOf(token), hashOf(token), who.ID
	record.Created, record.Used, record.Expires = now, now, earlier(now.Add(s.opts.MaxAge), who.Expires)
	if record.User == 0 && record.TokenReference == "" {
		record.ClaimedActor = who.Scope.Actor()
		if record.ClaimedGrants, err = json.Marshal(who.Scope.Grants()); err != nil {
			return Session{}, err
		}
	}
	// Erasure deletes an account's sessions, but cannot find those of a link or of claims. So a child's have no address.
	if who.Scope.Require(scope.ReadSchools) == nil || record.User != 0 {
		record.Address, record.UserAgent = client.Address, printable(client.UserAgent)
	}
	if err := s.catalog.AddSignIn(ctx, &record, maxPerOwner); err != nil {
		return Session{}, err
	}
	s.cache.forget(record.Owner) // the new session may have displaced another
	// This entry is never fresh. It only lets the first call pass the limit on an address's unknown tokens.
	s.cache.Add(record.SecretHash, verified{})
	session := s.sessionOf(record)
	session.Token = token
	return session, nil
}

// printable makes a client's name fit to store, and to show in a terminal.
func printable(text string) string {
	return fmt.Sprintf("%.200s", strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return -1
	}, text))
}

// ChangePassword replaces the caller's password, and ends their other sessions.
func (s *Service) ChangePassword(ctx context.Context, caller auth.Principal, address, current, next string) error {
	if caller.User.ID == 0 {
		return apperr.Errorf(apperr.Precondition, "NO_PASSWORD", "you did not sign in with a password")
	}
	if err := password.Check("new_password", next, caller.User.Login); err != nil {
		return err
	}
	user, err := s.CheckPassword(ctx, address, caller.User.Login, current)
	if apperr.ReasonOf(err) == reasonSignInFailed {
		// A client would take Unauthenticated to mean that its session is over.
		err = apperr.FieldError("PASSWORD_WRONG", "current_password", "is not your password")
	}
	if err != nil {
		return err
	}
	hash, err := password.Hash(ctx, next)
	if err != nil {
		return err
	}
	defer s.ForgetUser(user.ID)
	return s.catalog.SetPassword(ctx, user, hash, caller.Session)
}
