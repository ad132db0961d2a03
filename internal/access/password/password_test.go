package password

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

func TestCheck(t *testing.T) {
	const short, long, common = "PASSWORD_TOO_SHORT", "PASSWORD_TOO_LONG", "PASSWORD_TOO_COMMON"
	for password, reason := range map[string]string{
		"correct horse battery":          "",
		"my password is a long one":      "",
		"830571946205813":                "",
		"春眠不觉晓处处闻啼鸟夜来风雨声":                "",
		"春眠不觉晓处处闻啼鸟夜来风雨":                 short,
		"cafe\u0301 au lait 1":           short,
		strings.Repeat("a sentence", 26): long,
		"aaaaaaaaaaaaaaaa":               common,
		"abc123abc123abc123":             common,
		"123456789012345":                common,
		"zyxwvutsrqponmlk":               common,
		"PasswordPassword":               common,
		"Password123456789!":             common,
		"wang.xiaoming.teacher":          common,
		"Wang.Xiaoming.Teacher2026":      common,
	} {
		require.Equal(t, reason, apperr.ReasonOf(Check("password", password, "wang.xiaoming.teacher")), password)
	}
}

func TestHashAndVerify(t *testing.T) {
	hash, err := Hash(t.Context(), "caf\u00e9 au lait, please")
	require.NoError(t, err)
	require.Regexp(t, `^\$argon2id\$v=19\$m=19456,t=2,p=1\$[A-Za-z0-9+/]{22}\$[A-Za-z0-9+/]{43}$`, hash)
	for _, c := range []struct {
		password, hash string
		matches        bool
	}{
		{"cafe\u0301 au lait, please", hash, true},
		{"cafe au lait, please", hash, false},
		{"", "", false},
		// This is a test vector of Argon2's reference implementation.
		{"password", "$argon2id$v=19$m=65536,t=2,p=1$c29tZXNhbHQ$CTFhFdXPJO1aFaMaO6Mm5c8y7cJHAph8ArZWb2GRPPc", true},
	} {
		matches, err := Verify(t.Context(), c.password, c.hash)
		require.NoError(t, err)
		require.Equal(t, c.matches, matches, c.password)
	}
	_, err = Verify(t.Context(), "password", strings.Replace(hash, "m=19456", "m=99999999", 1))
	require.ErrorIs(t, err, errMalformedHash)
}

func TestQueueIsBounded(t *testing.T) {
	never := func() { t.Error("ran beyond the limit") }
	full := newQueue(1, 0)
	require.NoError(t, full.run(t.Context(), func() {
		require.Equal(t, "SIGN_IN_BUSY", apperr.ReasonOf(full.run(t.Context(), never)))
	}))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	roomy := newQueue(1, 1)
	require.NoError(t, roomy.run(t.Context(), func() { require.ErrorIs(t, roomy.run(cancelled, never), context.Canceled) }))
	require.Empty(t, roomy.admitted)
}
