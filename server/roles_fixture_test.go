package server_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// rolesFixture has schools A and B in the east, and C in the west. Students 1 to 12 are dealt to the schools in turn.
// Students 1 to 6 are in class 8/1 and the others in 8/2, so class 8/1 of school A has students 1 and 4.
type rolesFixture struct {
	*apptest.Server
	t                     *testing.T
	campaign              fitness.CampaignID
	a, b, c               fitness.School
	officer, classTeacher string
}

func newRolesFixture(t *testing.T, engine testenv.Engine) *rolesFixture {
	t.Helper()
	s := apptest.Start(t, apptest.Config(t, engine))
	f := &rolesFixture{Server: s, t: t, campaign: s.Campaign(t, "2024-10-15")}
	f.a, f.b, f.c = s.School(t, "A", "East"), s.School(t, "B", "East"), s.School(t, "C", "West")
	for i, row := range apptest.Boys(12) {
		row.Class = fmt.Sprint(1 + i/6)
		require.EqualValues(t, i+1, s.Import(t, f.campaign, []fitness.School{f.a, f.b, f.c}[i%3], row)[0].Student())
	}
	f.officer = s.Token(t, auth.TokenSpec{Role: scope.Officer, Region: "East"})
	f.classTeacher = s.Token(t, auth.TokenSpec{Role: scope.Teacher, School: f.a.ID, Classes: []scope.Class{{Grade: 8, Name: "1"}, {Grade: 9, Name: "1"}}})
	return f
}

// call makes a request such as "GET /v1/students", and returns the response. The response must contain want.
func (f *rolesFixture) call(token, request, body, want string) string {
	f.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	status, response := f.REST(f.t, token, method, path, body)
	if want == "" {
		require.Equal(f.t, http.StatusOK, status, "%s %s: %s", request, body, response)
	}
	require.Contains(f.t, response, want, "%s %s", request, body)
	return response
}

// students reads every page of a list, one item at a time, and returns each item's student.
func (f *rolesFixture) students(token, path string) (ids []int) {
	f.t.Helper()
	type item struct {
		ID        int            `json:"id"`
		StudentID int            `json:"student_id"`
		DataID    fitness.DataID `json:"data_id,string"`
	}
	for pageToken, more := "", true; more; more = pageToken != "" {
		var page struct {
			Students   []item `json:"students"`
			Scorecards []item `json:"scorecards"`
			Results    []item `json:"results"`
			Next       string `json:"next_page_token"`
		}
		require.NoError(f.t, json.Unmarshal([]byte(f.call(token, "GET "+path+"&page_size=1&page_token="+pageToken, "", "")), &page))
		for _, item := range append(append(page.Students, page.Scorecards...), page.Results...) {
			ids = append(ids, max(item.ID, item.StudentID, int(item.DataID.Card().Student())))
		}
		pageToken = page.Next
	}
	return ids
}

// exported returns the students in the CSV that the export command prints.
func (f *rolesFixture) exported(token string, flags ...string) (ids []int) {
	f.t.Helper()
	stdout, stderr, exit := f.Command(f.t, token, append([]string{"export", "--campaign", fmt.Sprint(f.campaign)}, flags...)...)
	require.Zero(f.t, exit, stderr)
	for line := range strings.Lines(stdout) {
		var id int
		if _, err := fmt.Sscanf(line, "G%d,height,", &id); err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}
