package auth

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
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
	// keySet, if set, is served in place of the real key set.
	keySet atomic.Pointer[string]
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
			http.Error(w, "down", http.StatusBadGateway)
			return
		}
		if keySet := i.keySet.Load(); keySet != nil && r.URL.Path == "/keys" {
			fmt.Fprint(w, *keySet)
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
		"officer": {"director"}, "school-admin": {"head", "deputy coach"}, "guardian": {"parent"},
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
		`"roles": "pe-office", "school": "NORTH"`:                                                        {Role: scope.Admin},
		`"roles": ["pupil", "coach"], "school": "north", "region": "East"`:                               {Role: scope.Teacher, School: f.north.ID},
		`"roles": ["bureau"], "region": "East"`:                                                          {Role: scope.Analyst, Region: "East"},
		`"roles": ["bureau"], "region": "east"`:                                                          {Role: scope.Analyst, Region: "East"},
		`"roles": "offline staff", "school": "NORTH"`:                                                    {Role: scope.Teacher, School: f.north.ID},
		`"roles": "deputy coach", "school": "NORTH"`:                                                     {Role: scope.SchoolAdmin, School: f.north.ID},
		`"roles": {"head": {"1": "id.example"}, "pe-office": false}, "school": "NORTH"`:                  {Role: scope.SchoolAdmin, School: f.north.ID},
		`"roles": {"roles": ["director"]}, "region": "east"`:                                             {Role: scope.Officer, Region: "East"},
		`"roles": {"fitledger": {"roles": ["bureau"]}, "wiki": {"roles": ["pe-office"]}}, "region": "*"`: {Role: scope.Analyst},
		`"roles": "parent", "children": ["110101201001011234", "UNKNOWN"]`:                               {Role: scope.Guardian, Student: f.ann.ID},
		`"roles": ["bureau"], "region": "*"`:                                                             {Role: scope.Analyst},
		`"roles": "pupil", "student_no": "110101201001011234"`:                                           {Role: scope.Student, Student: f.ann.ID},
		`"roles": "pupil", "student_no": 110101201001011234`:                                             {Role: scope.Student, Student: f.ann.ID},
		`"roles": "pupil", "student_no": "007", "school": "NORTH"`:                                       {Role: scope.Student, Student: f.ann.ID},
		`"roles": "pupil", "student_no": "110101201001011234", "school": "SOUTH"`:                        {Role: scope.Student, Student: f.bo.ID},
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
		`"roles": ["former pe-office"]`,
		`"roles": {"pe-office": {"roles": ["viewer"]}}`,
		`"roles": "director", "region": "*"`,
		`"roles": "parent", "children": ["007", ""]`,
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
	requireRefused(t, a, idp.sign(t, admin+`, "exp": 1`), ReasonExpired)

	idp.down.Store(true)
	requireRefused(t, a, otherKey.sign(t, admin), reasonProviderDown) // the provider may have added the unknown key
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

func TestStaffCanBeGuardiansToo(t *testing.T) {
	t.Parallel()
	f, idp := newFixture(t, testenv.SQLite), newIssuer(t)
	got, err := f.oidcAuthenticator(t, idp.options()).Authenticate(t.Context(),
		idp.sign(t, `"roles": "parent staff", "school": "SOUTH", "children": "110101201001011234"`))
	require.NoError(t, err)
	require.Equal(t, []scope.Grant{{Role: scope.Teacher, School: f.south.ID}, {Role: scope.Guardian, Student: f.ann.ID}}, got.Scope.Grants())
}

func TestAWithdrawnKeyStopsBeingTrusted(t *testing.T) {
	t.Parallel()
	f, idp := newFixture(t, testenv.SQLite), newIssuer(t)
	a, now := f.oidcAuthenticator(t, idp.options()), time.Now()
	a.now = func() time.Time { return now }
	a.provider.now = a.now
	token := idp.sign(t, `"roles": "pe-office"`)
	for _, down := range []bool{false, true} {
		idp.down.Store(down)
		_, err := a.Authenticate(t.Context(), token)
		require.NoError(t, err)
		now = now.Add(keyRefreshInterval)
	}
	idp.down.Store(false)
	idp.keySet.Store(new(`{"keys": []}`))
	requireRefused(t, a, token, reasonInvalid)
}

func TestARefusalNamesItsCause(t *testing.T) {
	t.Parallel()
	f, idp, other := newFixture(t, testenv.SQLite), newIssuer(t), newIssuer(t)
	requireCause := func(opts OIDCOptions, token, reason, cause string) {
		t.Helper()
		_, err := f.oidcAuthenticator(t, opts).Authenticate(t.Context(), token)
		refusal, ok := errors.AsType[*apperr.Error](err)
		require.True(t, ok, err)
		require.Equal(t, []string{reason, cause}, []string{refusal.Reason, refusal.Metadata["cause"]})
	}
	requireCause(idp.options(), idp.sign(t, `"aud": "account"`), reasonInvalid, "audience")
	requireCause(idp.options(), other.sign(t, ``), reasonInvalid, "issuer")
	requireCause(idp.options(), other.sign(t, fmt.Sprintf(`"iss": %q`, idp.url)), reasonInvalid, "signature")
	misspelt := idp.options()
	misspelt.Issuer += "/"
	requireCause(misspelt, idp.sign(t, ``), reasonProviderDown, "issuer")
	idp.keySet.Store(new("<html>Sign in to the school's network</html>"))
	requireCause(idp.options(), idp.sign(t, ``), reasonProviderDown, "keys")
	idp.down.Store(true)
	requireCause(idp.options(), idp.sign(t, ``), reasonProviderDown, "discovery")
}
