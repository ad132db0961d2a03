//go:build unix

package year_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/testing/proctest"
)

// person runs commands with their own token.
type person struct {
	server *proctest.Server
	token  string
}

// invite invites someone, who accepts and signs in.
func (p *person) invite(t *testing.T, login string, grant ...string) *person {
	t.Helper()
	link := p.run(t, append([]string{"user", "invite", "--login", login}, grant...)...)
	_, code, _ := strings.Cut(link, "#invite=")
	const password = "seven quiet lanterns by the track"
	p.post(t, "/v1/invitations:accept", fmt.Sprintf(`{"code": %q, "password": %q}`, code, password))
	session := p.post(t, "/v1/sessions", fmt.Sprintf(`{"login": %q, "password": %q}`, login, password))
	return &person{p.server, fmt.Sprint(session["token"])}
}

func (p *person) post(t *testing.T, path, body string) (answer map[string]any) {
	t.Helper()
	resp, err := http.Post("http://"+p.server.Config.HTTP+path, "application/json", strings.NewReader(body))
	require.NoError(t, err)
	defer resp.Body.Close()
	require.NoError(t, json.NewDecoder(resp.Body).Decode(&answer))
	require.Equal(t, http.StatusOK, resp.StatusCode, answer)
	return answer
}

func (p *person) try(t *testing.T, args ...string) proctest.Output {
	t.Helper()
	output, err := proctest.Run(t.Context(), []string{"FITLEDGER_SERVER=" + p.server.Config.GRPC, "FITLEDGER_TOKEN=" + p.token, "LC_ALL=C"}, args...)
	require.NoError(t, err)
	return output
}

// succeed runs a command that must succeed.
func (p *person) succeed(t *testing.T, args ...string) proctest.Output {
	t.Helper()
	output := p.try(t, args...)
	require.Zerof(t, output.Exit, "fitledger %s:\n%s%s", strings.Join(args, " "), output.Stdout, output.Stderr)
	return output
}

// run runs a command that must succeed, and returns its standard output.
func (p *person) run(t *testing.T, args ...string) string {
	t.Helper()
	return strings.TrimSpace(p.succeed(t, args...).Stdout)
}

// isRefused runs a command that must fail for a reason.
func (p *person) isRefused(t *testing.T, reason string, args ...string) {
	t.Helper()
	output := p.try(t, args...)
	require.NotZerof(t, output.Exit, "fitledger %s", strings.Join(args, " "))
	require.Contains(t, output.Stdout+output.Stderr, reason)
}

// row is a line of output, by column name.
type row map[string]string

// join returns some columns, with spaces between them.
func (r row) join(columns ...string) string {
	cells := make([]string, len(columns))
	for i, column := range columns {
		cells[i] = r[column]
	}
	return strings.Join(cells, " ")
}

func (r row) number(t *testing.T, column string) float64 {
	t.Helper()
	number, err := strconv.ParseFloat(r[column], 64)
	require.NoError(t, err, "%s in %v", column, r)
	return number
}

func rowsOf(records [][]string) (rows []row) {
	for i := 1; i < len(records); i++ {
		r := row{}
		for column, cell := range records[i] {
			r[records[0][column]] = cell
		}
		rows = append(rows, r)
	}
	return rows
}

func parseCSV(t *testing.T, text string) []row {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(text, "\ufeff"))).ReadAll()
	require.NoError(t, err)
	return rowsOf(records)
}

// csv runs a command that prints CSV.
func (p *person) csv(t *testing.T, args ...string) []row {
	t.Helper()
	return parseCSV(t, p.run(t, args...))
}

var columnGap = regexp.MustCompile(` {2,}`)

// table runs a command that prints aligned columns. The cells after a blank one are misplaced.
func (p *person) table(t *testing.T, args ...string) []row {
	t.Helper()
	var records [][]string
	for line := range strings.SplitSeq(p.run(t, args...), "\n") {
		records = append(records, columnGap.Split(line, -1))
	}
	return rowsOf(records)
}

// idOf looks a student up by their national number.
func (p *person) idOf(t *testing.T, c *card) string {
	t.Helper()
	found := p.table(t, "student", "list", "--national-no", c.nationalNo)
	require.Len(t, found, 1)
	return found[0]["ID"]
}
