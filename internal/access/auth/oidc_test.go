package auth

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// An issuer is an OpenID Connect provider on loopback.
type issuer struct {
	url  string
	key  *ecdsa.PrivateKey
	down atomic.Bool
	// requestsWhileDown counts the requests that were answered with an error.
	requestsWhileDown atomic.Int32
}

func newIssuer(t *testing.T) *issuer {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	i := &issuer{key: key}
	provider := &oidctest.Server{
		PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "key", Algorithm: oidc.ES256}},
		Algorithms: []string{oidc.ES256},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if i.down.Load() {
			i.requestsWhileDown.Add(1)
			http.Error(w, "down", http.StatusBadGateway)
			return
		}
		provider.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	provider.SetIssuer(server.URL)
	i.url = server.URL
	return i
}

// sign returns a signed token. extra is JSON members that add to or override the default claims.
func (i *issuer) sign(t *testing.T, extra string) string {
	t.Helper()
	payload := claims{}
	defaults := fmt.Sprintf(`{"iss": %q, "aud": "fitledger", "sub": "u1", "email": "u1@school.example", "exp": %d}`,
		i.url, time.Now().Add(time.Hour).Unix())
	require.NoError(t, json.Unmarshal([]byte(defaults), &payload))
	require.NoError(t, json.Unmarshal([]byte("{"+extra+"}"), &payload))
	encoded, err := json.Marshal(payload)
	require.NoError(t, err)
	return oidctest.SignIDToken(i.key, "key", oidc.ES256, string(encoded))
}

func (i *issuer) options() OIDCOptions {
	return OIDCOptions{Issuer: i.url, Audience: "fitledger", Roles: map[string][]string{
		"admin": {"pe-office"}, "teacher": {"staff", "coach"}, "analyst": {"bureau"}, "student": {"pupil"},
	}}
}

func (f *fixture) oidcAuthenticator(t *testing.T, opts OIDCOptions) *Authenticator {
	t.Helper()
	a, err := New(Options{Catalog: f.catalog, OIDC: opts})
	require.NoError(t, err)
	return a
}

func TestClaimsGiveTheRoleAndScope(t *testing.T) {
	t.Parallel()
	f, idp := newFixture(t, testenv.SQLite), newIssuer(t)
	a := f.oidcAuthenticator(t, idp.options())
	for claims, want := range map[string]TokenSpec{
		`"roles": "pe-office", "school": "NORTH"`:                                 {Role: scope.Admin},
		`"roles": ["pupil", "coach"], "school": "north", "region": "East"`:        {Role: scope.Teacher, School: f.north.ID},
		`"roles": ["bureau"], "region": "East"`:                                   {Role: scope.Analyst, Region: "East"},
		`"roles": ["bureau"], "region": "east"`:                                   {Role: scope.Analyst, Region: "East"},
		`"roles": ["bureau"], "region": "*"`:                                      {Role: scope.Analyst},
		`"roles": "pupil", "student_no": "110101201001011234"`:                    {Role: scope.Student, Student: f.ann.ID},
		`"roles": "pupil", "student_no": 110101201001011234`:                      {Role: scope.Student, Student: f.ann.ID},
		`"roles": "pupil", "student_no": "007", "school": "NORTH"`:                {Role: scope.Student, Student: f.ann.ID},
		`"roles": "pupil", "student_no": "110101201001011234", "school": "SOUTH"`: {Role: scope.Student, Student: f.bo.ID},
	} {
		got, err := a.Authenticate(t.Context(), idp.sign(t, claims))
		require.NoError(t, err, claims)
		require.NotContains(t, got.ID, "u1")
		require.Equal(t, want.Role != scope.Student, strings.Contains(got.Scope.Actor(), "u1@school.example"), "history names staff only")
		require.Equal(t, want, grantOf(got), claims)
	}

	for _, claims := range []string{
		``,
		`"roles": "admin"`,
		`"roles": "staff"`,
		`"roles": "staff", "school": "WEST"`,
		`"roles": "staff", "school": ["NORTH", "SOUTH"]`,
		`"roles": "bureau"`,
		`"roles": "bureau", "region": null`,
		`"roles": "pupil"`,
		`"roles": "pupil", "student_no": "007"`,
		`"roles": "pupil", "student_no": "007", "school": "SOUTH"`,
	} {
		requireRefused(t, a, idp.sign(t, claims), "CLAIM_UNUSABLE")
	}
}

func TestAStudentClaimIsNormalizedAndFollowsAMerge(t *testing.T) {
	t.Parallel()
	f, idp := newFixture(t, testenv.SQLite), newIssuer(t)
	normal, colliding := &fitness.Student{School: f.north.ID}, &fitness.Student{School: f.north.ID}
	merged := &fitness.Student{School: f.north.ID, MergedInto: f.ann.ID}
	normal.NationalNo, colliding.NationalNo, merged.NationalNo = "G1", "Ｇ１", "G2"
	require.NoError(t, f.catalog.AddStudents(t.Context(), []*fitness.Student{normal, colliding, merged}))
	a := f.oidcAuthenticator(t, idp.options())
	for number, want := range map[string]fitness.StudentID{"g1": normal.ID, "G１": normal.ID, "Ｇ１": colliding.ID, "ｇ２": f.ann.ID} {
		got, err := a.Authenticate(t.Context(), idp.sign(t, fmt.Sprintf(`"roles": "pupil", "student_no": %q`, number)))
		require.NoError(t, err, number)
		require.Equal(t, want, got.Scope.Limit().Student, number)
	}
}

func TestAClaimMayBeNestedOrNamespaced(t *testing.T) {
	t.Parallel()
	f, idp := newFixture(t, testenv.SQLite), newIssuer(t)
	opts := idp.options()
	opts.RoleClaim, opts.SchoolClaim = "realm_access.roles", "https://school.example/code"
	got, err := f.oidcAuthenticator(t, opts).Authenticate(t.Context(),
		idp.sign(t, `"realm_access": {"roles": ["staff"]}, "https://school.example/code": "SOUTH"`))
	require.NoError(t, err)
	require.Equal(t, f.south.ID, got.Scope.Limit().School)
}

func TestATokenNeedsTheRightIssuerAudienceKeyAndExpiry(t *testing.T) {
	t.Parallel()
	f, idp := newFixture(t, testenv.SQLite), newIssuer(t)
	a := f.oidcAuthenticator(t, idp.options())
	const admin = `"roles": "pe-office"`

	idp.down.Store(true)
	requireRefused(t, a, idp.sign(t, admin), "IDENTITY_PROVIDER_UNAVAILABLE")
	idp.down.Store(false)
	_, err := a.Authenticate(t.Context(), idp.sign(t, admin))
	require.NoError(t, err)

	otherKey := &issuer{url: idp.url, key: newIssuer(t).key}
	unsigned := base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + strings.Split(idp.sign(t, admin), ".")[1] + "."
	for _, token := range []string{
		idp.sign(t, admin+`, "aud": "another-service"`),
		idp.sign(t, admin+`, "iss": "another-issuer"`),
		idp.sign(t, admin+`, "sub": ""`),
		otherKey.sign(t, admin),
		unsigned,
	} {
		requireRefused(t, a, token, reasonInvalid)
	}
	requireRefused(t, a, idp.sign(t, admin+`, "exp": 1`), reasonExpired)

	idp.down.Store(true)
	timeout, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	// Just after a fetch of the keys ends, go-oidc may still reuse its result. Repeat the call until it fetches again.
	for before := idp.requestsWhileDown.Load(); idp.requestsWhileDown.Load() == before; {
		_, err = a.Authenticate(t.Context(), otherKey.sign(t, admin))
		require.Contains(t, []string{reasonInvalid, "IDENTITY_PROVIDER_UNAVAILABLE"}, apperr.ReasonOf(err))
		require.NoError(t, timeout.Err(), "the keys were never fetched again")
	}
	require.Equal(t, "IDENTITY_PROVIDER_UNAVAILABLE", apperr.ReasonOf(err), "the provider may have added the unknown key")
	_, err = a.Authenticate(t.Context(), idp.sign(t, admin+`, "sub": "u2"`))
	require.NoError(t, err, "a known key needs no provider")
}

func TestUnsafeOIDCOptionsAreRefused(t *testing.T) {
	t.Parallel()
	roles := map[string][]string{"admin": {"pe-office"}}
	for want, opts := range map[string]OIDCOptions{
		"https URL":      {Issuer: "http://id.example", Audience: "fitledger", Roles: roles},
		"audience":       {Issuer: "https://id.example", Roles: roles},
		"no claim value": {Issuer: "https://id.example", Audience: "fitledger"},
		"is not a role":  {Issuer: "https://id.example", Audience: "fitledger", Roles: map[string][]string{"staff": {"teacher"}}},
	} {
		_, err := New(Options{OIDC: opts})
		require.ErrorContains(t, err, want)
	}
}
