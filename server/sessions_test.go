package server_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/password"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/app/cli"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

const annsSignIn = `{"login": "ann", "password": "correct horse battery"}`

// startWithAnn starts a server behind a proxy on loopback, with the account of an administrator named ann.
func startWithAnn(t *testing.T, disabledWorkers ...string) *apptest.Server {
	t.Helper()
	cfg := apptest.Config(t, testenv.SQLite)
	cfg.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}
	s := apptest.Start(t, cfg, disabledWorkers...)
	hash, err := password.Hash(t.Context(), "correct horse battery")
	require.NoError(t, err)
	require.NoError(t, s.Catalog.ChangeUsers(t.Context(), func(ctx context.Context, tx *store.UserTx) error {
		user := &store.User{Login: "ann", PasswordHash: hash}
		require.NoError(t, tx.AddUser(ctx, user))
		return tx.AddGrant(ctx, user, store.Grant{Role: string(scope.Admin)})
	}))
	return s
}

type httpAnswer struct {
	status int
	header http.Header
	body   string
}

// sendWithHeaders makes a request such as "GET /v1/me". Each header is a line such as "Origin: null".
func sendWithHeaders(t *testing.T, s *apptest.Server, route, body string, headers ...string) httpAnswer {
	t.Helper()
	method, path, _ := strings.Cut(route, " ")
	req, err := http.NewRequestWithContext(t.Context(), method, "http://"+s.Server.HTTPAddr()+path, strings.NewReader(body))
	require.NoError(t, err)
	req.Close = true
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		req.Header.Add(name, value)
	}
	resp, err := http.DefaultClient.Do(req)
	require.NoError(t, err)
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	require.NoError(t, err)
	return httpAnswer{resp.StatusCode, resp.Header, string(text)}
}

func (a httpAnswer) field(t *testing.T, name string) string {
	t.Helper()
	require.Equal(t, http.StatusOK, a.status, a.body)
	var fields map[string]any
	require.NoError(t, json.Unmarshal([]byte(a.body), &fields))
	return fmt.Sprint(fields[name])
}

func (a httpAnswer) cookie() string {
	pair, _, _ := strings.Cut(a.header.Get("Set-Cookie"), ";")
	return "Cookie: " + pair
}

func TestSessionCookie(t *testing.T) {
	t.Parallel()
	s := startWithAnn(t)
	const anySession, forged = "Fitledger-Session: any", "Origin: http://other.example"
	first := sendWithHeaders(t, s, "POST /v1/sessions", annsSignIn, anySession)
	require.Empty(t, first.field(t, "token"))
	require.Regexp(t, `^fitledger_session=fls_\w+; Path=/; Max-Age=\d+; HttpOnly; SameSite=Lax$`, first.header.Get("Set-Cookie"))
	firstTab := "Fitledger-Session: " + first.field(t, "id")
	me := sendWithHeaders(t, s, "GET /v1/me", "", firstTab, first.cookie())
	require.Equal(t, []string{"ann (ann)", first.field(t, "id")}, []string{me.field(t, "actor"), me.field(t, "session_id")})

	for _, route := range []string{"POST /v1/schools", "POST /v1/campaigns/1/imports"} {
		const form = "--part\r\nContent-Disposition: form-data; name=file\r\n\r\nx\r\n--part--\r\n"
		body := map[bool]string{true: form}[strings.HasSuffix(route, "imports")]
		send := func(headers ...string) httpAnswer {
			return sendWithHeaders(t, s, route, body, append(headers, first.cookie(), "Content-Type: multipart/form-data; boundary=part")...)
		}
		require.Contains(t, send(forged).body, "TOKEN_MISSING", route)
		require.Contains(t, send(firstTab, forged).body, "CROSS_ORIGIN_REQUEST", route)
		require.Contains(t, []int{http.StatusBadRequest, http.StatusNotFound}, send(firstTab).status, route)
	}
	require.Empty(t, sendWithHeaders(t, s, "POST /v1/sessions", annsSignIn, forged).header.Get("Set-Cookie"))
	require.Contains(t, sendWithHeaders(t, s, "POST /v1/sessions", annsSignIn, anySession, forged).body, "CROSS_ORIGIN_REQUEST")

	link := s.Token(t, auth.TokenSpec{Role: scope.Analyst})
	second := sendWithHeaders(t, s, "POST /v1/sessions", fmt.Sprintf(`{"token": %q}`, link), firstTab, first.cookie(), "X-Forwarded-Proto: https")
	require.Contains(t, second.header.Get("Set-Cookie"), "; Secure")
	require.Contains(t, sendWithHeaders(t, s, "GET /v1/me", "", firstTab, second.cookie()).body, "SESSION_CHANGED")
	require.Contains(t, sendWithHeaders(t, s, "GET /v1/me", "", firstTab, first.cookie()).body, "SESSION_ENDED")

	require.Contains(t, sendWithHeaders(t, s, "DELETE /v1/sessions/current", "", anySession, second.cookie()).header.Get("Set-Cookie"), "Max-Age=0")
	require.Contains(t, sendWithHeaders(t, s, "GET /v1/me", "", anySession, second.cookie()).body, "SESSION_ENDED")
	require.Equal(t, "ROLE_ANALYST", sendWithHeaders(t, s, "GET /v1/me", "", "Authorization: Bearer "+link).field(t, "role"))
}

func TestSessionThrottleSeesTheClientBehindAProxy(t *testing.T) {
	t.Parallel()
	s := startWithAnn(t)
	var answer httpAnswer
	for i := 0; answer.status != http.StatusTooManyRequests; i++ {
		require.Less(t, i, 12, "failures were never slowed")
		answer = sendWithHeaders(t, s, "POST /v1/sessions", `{"login": "ann"}`, fmt.Sprintf("X-Forwarded-For: 198.51.100.%d, 192.0.2.1", i))
	}
	require.NotEmpty(t, answer.header.Get("Retry-After"))
	require.Equal(t, "192.0.2.2", sendWithHeaders(t, s, "POST /v1/sessions", annsSignIn, "X-Forwarded-For: 192.0.2.2").field(t, "address"))
	require.Contains(t, sendWithHeaders(t, s, "POST /v1/sessions", annsSignIn+strings.Repeat(" ", 65<<10)).body, "BODY_TOO_LARGE")
}

func TestSessionCallsWithoutATokenAreLimited(t *testing.T) {
	t.Parallel()
	cfg := apptest.Config(t, testenv.SQLite)
	cfg.RateLimit = 1
	s := apptest.Start(t, cfg)
	for i := 0; !strings.Contains(sendWithHeaders(t, s, "GET /v1/signInOptions", "").body, "RATE_LIMITED"); i++ {
		require.Less(t, i, 200)
	}
}

func TestSessionCommands(t *testing.T) {
	t.Parallel()
	s := startWithAnn(t)
	run := func(token, input string, args ...string) string {
		var output strings.Builder
		variables := map[string]string{"FITLEDGER_SERVER": s.Server.GRPCAddr(), "FITLEDGER_TOKEN": token}
		cli.Run(t.Context(), args, cli.Environment{
			Stdin: strings.NewReader(input), Stdout: &output, Stderr: &output, Getenv: func(name string) string { return variables[name] },
		})
		return strings.TrimSpace(output.String())
	}
	token := run("", "correct horse battery\r\n", "login", "--login", " ANN ")
	other := sendWithHeaders(t, s, "POST /v1/sessions", annsSignIn, "User-Agent: 浏览器").field(t, "token")
	require.Regexp(t, `(?s)password .*浏览器\n\w+ +yes `, run(token, "", "session", "list"))
	require.Equal(t, "sessions ended: 1", run(token, "", "session", "end", "--all"))
	require.Contains(t, run(other, "", "session", "list"), "has ended")

	require.Empty(t, run(token, "correct horse battery\na staple in the desk\na staple in the desk", "password", "change"))
	require.Equal(t, "fitledger: the login or the password is wrong", run("", "correct horse battery", "login", "--login", "ann"))
	require.Empty(t, run(token, "", "logout"))
	require.Contains(t, run(token, "", "logout"), "has ended")
}
