// Package throttle slows down the guessing of passwords.
//
// It counts failures by the login that was typed, whether or not it exists, so a refusal says nothing about an account.
// Each server keeps its own counts.
package throttle

import (
	"crypto/sha256"
	"math"
	"strconv"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/time/rate"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

const (
	// One address may fail freeFailures times in a row for one login. Its wait then doubles from firstWait to longestWait.
	freeFailures = 5
	firstWait    = 2 * time.Second
	longestWait  = time.Minute
	forgetAfter  = time.Hour

	// All addresses together may fail loginBurst times for one login, and then once in each loginInterval.
	loginBurst    = 20
	loginInterval = 30 * time.Second

	// One address may fail addressBurst times for all logins together, and then once in each addressInterval.
	addressBurst    = 100
	addressInterval = time.Second

	// trackedKeys limits each of the three tables. The least recently used key is evicted first.
	trackedKeys = 50_000
)

// An Attempt is one try of a password. Without a login, only its address is limited.
type Attempt struct{ Login, Address string }

// A key is a hash, so that its size does not depend on what was typed.
type key [sha256.Size]byte

func keyOf(login, address string) key { return sha256.Sum256([]byte(address + " " + login)) }

// A streak is the failures in a row of one address for one login.
type streak struct {
	failures int
	last     time.Time
}

// A Throttle counts failed attempts. Successful attempts cost nothing, so a whole school can sign in from one address.
type Throttle struct {
	mu                sync.Mutex
	streaks           *simplelru.LRU[key, streak]
	logins, addresses *simplelru.LRU[key, *rate.Limiter]
	now               func() time.Time
}

// New returns a Throttle that has seen no failure.
func New() *Throttle {
	return &Throttle{streaks: newTable[streak](), logins: newTable[*rate.Limiter](), addresses: newTable[*rate.Limiter](), now: time.Now}
}

func newTable[V any]() *simplelru.LRU[key, V] {
	table, _ := simplelru.NewLRU[key, V](trackedKeys, nil) // only a size below 1 fails
	return table
}

// Try calls verify unless the attempt has to wait, and counts the outcome.
//
// It checks again after verify. Attempts that are sent together all pass the first check, and the outcomes of those
// beyond the limit must stay unknown. A refused attempt is not counted, so it does not lengthen the wait.
func (t *Throttle) Try(attempt Attempt, verify func() (bool, error)) (bool, error) {
	t.mu.Lock()
	err := t.check(attempt)
	t.mu.Unlock()
	if err != nil {
		return false, err
	}
	correct, err := verify()
	if err != nil {
		return false, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.check(attempt); err != nil {
		return false, err
	}
	if correct {
		t.streaks.Remove(keyOf(attempt.Login, attempt.Address))
	} else {
		t.countFailure(attempt)
	}
	return correct, nil
}

func (t *Throttle) check(attempt Attempt) error {
	now := t.now()
	wait := waitFor(t.addresses, keyOf("", attempt.Address), now)
	// The login's limit applies only to an address that has failed for it. A stranger elsewhere therefore cannot lock out
	// someone who types the right password.
	if s := t.streakOf(attempt, now); s.failures > 0 {
		wait = max(wait, waitFor(t.logins, keyOf(attempt.Login, ""), now))
		if s.failures >= freeFailures {
			const maxDoublings = 16
			wait = max(wait, s.last.Add(min(firstWait<<min(s.failures-freeFailures, maxDoublings), longestWait)).Sub(now))
		}
	}
	if wait <= 0 {
		return nil
	}
	seconds := int(math.Ceil(wait.Seconds()))
	err := apperr.Errorf(apperr.Exhausted, "SIGN_IN_THROTTLED", "too many failed attempts; try again in %d seconds", seconds)
	err.Metadata = map[string]string{"retry_after_seconds": strconv.Itoa(seconds)}
	return err
}

func (t *Throttle) streakOf(attempt Attempt, now time.Time) streak {
	if s, ok := t.streaks.Get(keyOf(attempt.Login, attempt.Address)); ok && now.Sub(s.last) < forgetAfter {
		return s
	}
	return streak{}
}

func (t *Throttle) countFailure(attempt Attempt) {
	now := t.now()
	take(t.addresses, keyOf("", attempt.Address), addressInterval, addressBurst, now)
	if attempt.Login != "" {
		take(t.logins, keyOf(attempt.Login, ""), loginInterval, loginBurst, now)
		t.streaks.Add(keyOf(attempt.Login, attempt.Address), streak{t.streakOf(attempt, now).failures + 1, now})
	}
}

func take(limiters *simplelru.LRU[key, *rate.Limiter], k key, interval time.Duration, burst int, now time.Time) {
	limiter, ok := limiters.Get(k)
	if !ok {
		limiter = rate.NewLimiter(rate.Every(interval), burst)
		limiters.Add(k, limiter)
	}
	limiter.AllowN(now, 1)
}

// waitFor returns how long it is until a key may fail again. It is zero or less if the key may fail now.
func waitFor(limiters *simplelru.LRU[key, *rate.Limiter], k key, now time.Time) time.Duration {
	limiter, ok := limiters.Get(k)
	if !ok {
		return 0
	}
	return time.Duration((1 - limiter.TokensAt(now)) / float64(limiter.Limit()) * float64(time.Second))
}
