// Package sessions signs people in and out. It also identifies the caller of every call, and hands any token that is not a
// session's to package auth.
package sessions

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"log/slog"
	"time"

	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/throttle"
	"github.com/fitledger/fitledger/internal/platform/clock"
	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/store"
)

const (
	// maxPerOwner is the most sessions that one account or link has. A sign-in beyond it ends the one used longest ago.
	maxPerOwner = 250
	// keepExpired is how long a page that was left open is told that its session expired, and not that it was ended.
	keepExpired = 24 * time.Hour
	// tokenPrefix distinguishes a session's token from other tokens, and lets secret scanners recognise it.
	tokenPrefix = "fls_"
	idLength    = 32
)

// The ways to sign in. Their text is stored.
const (
	ByPassword = "password"
	ByToken    = "token"
	ByProvider = "oidc"
)

// Options say how long sessions last.
type Options struct {
	// IdleTimeout ends a session that makes no call.
	IdleTimeout time.Duration `mapstructure:"idle_timeout"`
	// MaxAge ends a session even if it is in use.
	MaxAge time.Duration `mapstructure:"max_age"`
}

// DefaultOptions let a session that is in use last for a school day.
func DefaultOptions() Options { return Options{IdleTimeout: time.Hour, MaxAge: 12 * time.Hour} }

// Service manages sessions.
type Service struct {
	catalog  *store.Catalog
	auth     *auth.Authenticator
	opts     Options
	throttle *throttle.Throttle
	cache    *cache
	now      func() time.Time
}

// New returns a Service.
func New(catalog *store.Catalog, authenticator *auth.Authenticator, opts Options) *Service {
	return &Service{catalog: catalog, auth: authenticator, opts: opts, throttle: throttle.New(), cache: newCache(), now: time.Now}
}

// Session is a sign-in.
type Session struct {
	store.SignIn
	// Token is set only when the session begins.
	Token string
	// IdleExpires is when the session ends unless it is used again.
	IdleExpires time.Time
}

func (s *Service) sessionOf(record store.SignIn) Session {
	return Session{SignIn: record, IdleExpires: earlier(record.Expires, record.Used.Add(s.opts.IdleTimeout))}
}

// earlier returns the earlier of two limits. The second may be zero, which is no limit.
func earlier(a, b time.Time) time.Time {
	if !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// IDOf returns the id of the session that a token would belong to.
func IDOf(token string) string { return hashOf(token)[:idLength] }

func hashOf(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// RunCleanUp deletes expired sessions every hour, until ctx ends.
func (s *Service) RunCleanUp(ctx context.Context) {
	wait.NowAndEvery(ctx, time.Hour, func() {
		if err := s.deleteExpired(ctx, clock.Trusted()); err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "cannot delete expired sessions", "error", err)
		}
	})
}

func (s *Service) deleteExpired(ctx context.Context, now time.Time) (err error) {
	const batchSize = 1000
	for more := true; more && err == nil; {
		more, err = s.catalog.DeleteExpiredSignIns(ctx, now.Add(-keepExpired), batchSize)
	}
	return err
}
