package throttle

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

type fixture struct {
	*Throttle
	clock time.Time
}

func newFixture() *fixture {
	f := &fixture{New(), time.Now()}
	f.now = func() time.Time { return f.clock }
	return f
}

// try returns the seconds to wait, or "" if the attempt was let through.
func (f *fixture) try(login, address string, correct bool) string {
	_, err := f.Try(Attempt{login, address}, func() (bool, error) { return correct, nil })
	if refusal, ok := errors.AsType[*apperr.Error](err); ok {
		return refusal.Metadata["retry_after_seconds"]
	}
	return ""
}

func TestTheWaitDoublesUpToAMinute(t *testing.T) {
	f := newFixture()
	for range freeFailures - 1 {
		require.Empty(t, f.try("ann", "school", false))
	}
	for _, seconds := range []int{2, 4, 8, 16, 32, 60, 60} {
		require.Empty(t, f.try("ann", "school", false))
		require.Equal(t, fmt.Sprint(seconds), f.try("ann", "school", true))
		require.Empty(t, f.try("bo", "school", true))
		f.clock = f.clock.Add(time.Duration(seconds) * time.Second)
	}
	require.Empty(t, f.try("ann", "school", true))
	require.Empty(t, f.try("ann", "school", false), "a success ends the streak")
	require.Empty(t, f.try("ann", "school", true))
}

func TestStrangersAreSlowedWithoutLockingTheOwnerOut(t *testing.T) {
	f := newFixture()
	for i := range loginBurst {
		require.Empty(t, f.try("ann", fmt.Sprint("stranger", i), false))
	}
	require.Equal(t, "30", f.try("ann", "stranger0", false))
	require.Empty(t, f.try("ann", "home", true))
}

func TestAnAddressIsLimitedOnlyByItsFailures(t *testing.T) {
	f := newFixture()
	for i := range 1000 {
		require.Empty(t, f.try(fmt.Sprint("teacher", i), "school", true))
	}
	for i := range addressBurst {
		require.Empty(t, f.try(fmt.Sprint("guess", i), "school", false))
	}
	require.Equal(t, "1", f.try("another", "school", false))
	require.Empty(t, f.try("another", "home", false))
	f.clock = f.clock.Add(time.Second)
	require.Empty(t, f.try("another", "school", true))
}

func TestAttemptsSentTogetherRevealNoMoreThanTheLimit(t *testing.T) {
	f := newFixture()
	correct, err := f.Try(Attempt{"ann", "school"}, func() (bool, error) {
		for range freeFailures {
			f.try("ann", "school", false)
		}
		return true, nil
	})
	require.False(t, correct)
	require.Equal(t, "SIGN_IN_THROTTLED", apperr.ReasonOf(err))
}
