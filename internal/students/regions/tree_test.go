package regions_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/access/accounts"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/students"
	"github.com/fitledger/fitledger/internal/students/regions"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// addProvince creates Province, with the cities A and B, and the districts A1 and A2 in A.
func addProvince(t *testing.T, s *apptest.Server) {
	t.Helper()
	for _, region := range [][2]string{{"Province", ""}, {"A", "Province"}, {"B", "Province"}, {"A1", "A"}, {"A2", "a"}} {
		s.MustRun(t, "region", "create", region[0], "--parent", region[1])
	}
}

// treeOf returns the regions that a token can list, as "name<parent".
func treeOf(t *testing.T, s *apptest.Server, token string) string {
	t.Helper()
	caller, err := s.Auth.Authenticate(t.Context(), token)
	require.NoError(t, err)
	found, err := s.Regions.List(t.Context(), caller.Scope)
	require.NoError(t, err)
	return strings.Join(lists.Map(found, func(r fitness.Region) string { return r.Name + "<" + r.Parent }), " ")
}

func refusal(t *testing.T, s *apptest.Server, token string, args ...string) string {
	t.Helper()
	_, stderr, exit := s.Command(t, token, args...)
	require.NotZero(t, exit, args)
	return stderr
}

func TestRegionsAreCreatedMovedJoinedAndDeleted(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		s := apptest.Start(t, apptest.Config(t, engine))
		admin := s.Config.AdminToken
		addProvince(t, s)
		addProvince(t, s)
		s.School(t, "S1", "A1")
		s.Token(t, auth.TokenSpec{Name: "Ann", Role: scope.Officer, Region: "A"})
		s.Token(t, auth.TokenSpec{Name: "Bo", Role: scope.Analyst, Region: "B"})
		assert.Contains(t, s.MustRun(t, "region", "list"), "1        0           A1")
		assert.Contains(t, refusal(t, s, admin, "region", "create", "a1", "--parent", "B"), `there is already a region "A1"`)
		assert.Contains(t, refusal(t, s, admin, "region", "create", "C", "--parent", "Nowhere"), `there is no region "Nowhere"`)
		assert.Contains(t, refusal(t, s, admin, "region", "move", "Province", "--parent", "A1"), "within itself")

		assert.Equal(t, `"A1" would be in "B"
grants for "A" see less: people [], tokens ["Ann"], 0 students' tokens
grants for "B" see more: people [], tokens ["Bo"], 0 students' tokens`, s.MustRun(t, "region", "move", "A1", "--parent", "B", "--dry-run"))
		require.Equal(t, "A<Province A1<A A2<A B<Province Province<", treeOf(t, s, admin))
		s.MustRun(t, "region", "move", "A1", "--parent", "B", "--reason", "redrawn")
		assert.Equal(t, `"A1" is in "B"`, s.MustRun(t, "region", "move", "A1", "--parent", "B"))
		assert.Equal(t, 1, strings.Count(s.MustRun(t, "audit"), "redrawn"))

		s.MustRun(t, "region", "delete", "A2")
		for _, name := range []string{"A1", "B", "A"} { // they have a school, a region and a token
			assert.Contains(t, refusal(t, s, admin, "region", "delete", name), "still has")
		}
		_, err := accounts.New(s.Catalog, s.Sessions).Invite(t.Context(), accounts.Caller{Scope: system},
			accounts.Invitee{Login: "cai", Grant: scope.Grant{Role: scope.Officer, Region: "B"}}, 0)
		require.NoError(t, err)
		s.MustRun(t, "region", "rename", "--region", "B", "--to", "C")
		require.Equal(t, "A<Province A1<C C<Province Province<", treeOf(t, s, admin))

		// The province is joined with a district two levels within it.
		_, stderr, exit := s.Command(t, admin, "region", "rename", "--region", "Province", "--to", "A1", "--merge")
		require.Zero(t, exit, stderr)
		assert.Contains(t, stderr, `grants for "A1" see more`)
		assert.Contains(t, stderr, `grants for "C" see less: people ["cai"], tokens ["Bo"]`)
		require.Equal(t, "A<A1 A1< C<A1", treeOf(t, s, admin))

		parent := "C"
		for depth := 3; depth <= fitness.MaxRegionDepth; depth++ {
			parent = s.MustRun(t, "region", "create", fmt.Sprint("L", depth), "--parent", parent)
		}
		assert.Contains(t, refusal(t, s, admin, "region", "create", "Deep", "--parent", parent), "8 levels")
		assert.Contains(t, refusal(t, s, admin, "region", "move", "C", "--parent", "A"), "8 levels")

		err = s.Catalog.RenameRegion(t.Context(), "C", "A", false)
		assert.Equal(t, "REGION_EXISTS", apperr.ReasonOf(err), "a name that was taken while the job waited joins nothing")
	})
}

func TestMovesAtOnceMakeNoCycle(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		s := apptest.Start(t, apptest.Config(t, engine))
		const count = 6
		name := func(i int) string { return fmt.Sprint("R", i%count) }
		for i := range count {
			s.MustRun(t, "region", "create", name(i))
		}
		var moves sync.WaitGroup
		errs := make([]error, count)
		for i := range count {
			moves.Go(func() {
				_, errs[i] = s.Regions.Move(t.Context(), system, regions.Move{Region: name(i), Parent: name(i + 1)})
			})
		}
		moves.Wait()
		var reasons []string
		for _, err := range errs {
			if err != nil {
				reasons = append(reasons, apperr.ReasonOf(err))
			}
		}
		assert.Equal(t, []string{"REGION_CYCLE"}, reasons)
	})
}

func TestAnOfficerManagesOnlyWhatIsWithinTheirRegion(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	addProvince(t, s)
	inside, outside := s.School(t, "IN", "A1"), s.School(t, "OUT", "B")
	s.Import(t, s.Campaign(t, "2025-10-15"), inside, apptest.Boys(2)...)
	officer := s.Token(t, auth.TokenSpec{Role: scope.Officer, Region: "A"})
	s.Token(t, auth.TokenSpec{Role: scope.Analyst, Region: "typo"})

	for command, want := range map[string]string{
		"region create X":                                       "outside your scope",
		"region create X --parent B":                            "outside your scope",
		"region create X --parent Province":                     "outside your scope",
		"region create B --parent A":                            "already a region",
		"region create Typo --parent A":                         "someone already has access",
		"region rename --region A1 --to TYPO":                   "someone already has access",
		"region rename --region A1 --to B --merge":              "already a region",
		"region rename --region B --to A1 --merge":              "outside your scope",
		"region rename --region A --to X":                       "outside your scope",
		"region move B --parent A":                              "outside your scope",
		"region move A1 --parent B":                             "outside your scope",
		"region move A1 --parent=":                              "outside your scope",
		"region delete B":                                       "outside your scope",
		"school create --code X":                                "outside your scope",
		"school create --code X --region Elsewhere":             "outside your scope",
		"school update --school IN --region B":                  "outside your scope",
		"school update --school OUT --region A1":                "in your scope",
		"school delete --school IN --yes":                       "may not make this call",
		"school update --school IN --region A2 --all-campaigns": "may not make this call",
	} {
		assert.Contains(t, refusal(t, s, officer, strings.Fields(command)...), want, command)
	}
	for _, command := range []string{
		"region create A3 --parent A", "region move A1 --parent A3", "school create --code NEW --region a3", "school update --school IN --name First",
		"school update --school IN --region A3", "region delete A2", "region rename --region A3 --to A4",
	} {
		_, stderr, exit := s.Command(t, officer, strings.Fields(command)...)
		require.Zero(t, exit, "%s: %s", command, stderr)
	}
	assert.Equal(t, "A< A1<A4 A4<A", treeOf(t, s, officer))

	s.MustRun(t, "region", "create", "Gone", "--parent", "B")
	s.MustRun(t, "region", "create", "Private", "--parent", "Gone")
	s.MustRun(t, "region", "delete", "Private")
	s.MustRun(t, "region", "delete", "Gone")
	s.MustRun(t, "region", "create", "Gone", "--parent", "A")
	audit, _, _ := s.Command(t, officer, "audit")
	assert.Contains(t, audit, "Gone")
	assert.NotContains(t, audit, "Private", "a reused name does not inherit audit entries")

	_, stderr, _ := s.Command(t, s.Config.AdminToken, "region", "create", "Typo")
	assert.Contains(t, stderr, "1 tokens and 0 people already have access")

	tree, err := s.Catalog.RegionTree(t.Context())
	require.NoError(t, err)
	scopeOf := func(grants ...scope.Grant) scope.Scope {
		caller, err := scope.New("test", grants...)
		require.NoError(t, err)
		return caller.WithRegions(tree)
	}
	both := scopeOf(scope.Grant{Role: scope.Officer, Region: "A"}, scope.Grant{Role: scope.Officer, Region: "B"})
	_, err = s.Regions.Move(t.Context(), both, regions.Move{Region: "A1", Parent: "B"})
	assert.Equal(t, apperr.ReasonOutOfScope, apperr.ReasonOf(err))

	mixed := scopeOf(scope.Grant{Role: scope.Officer, Region: "A"}, scope.Grant{Role: scope.Teacher, School: outside.ID, Classes: []scope.Class{{Grade: 8, Name: "1"}}})
	codes := func(filter fitness.School, after fitness.SchoolID) []string {
		schools, err := s.Students.Schools(t.Context(), mixed, filter, after, 2)
		require.NoError(t, err)
		return lists.Map(schools, func(school fitness.School) string { return school.Code })
	}
	assert.Equal(t, []string{"IN", "OUT"}, codes(fitness.School{}, 0))
	assert.Equal(t, []string{"NEW"}, codes(fitness.School{}, outside.ID))
	assert.Equal(t, []string{"IN", "NEW"}, codes(fitness.School{Region: "a"}, 0))
	_, err = s.Students.School(t.Context(), mixed, outside.ID)
	require.NoError(t, err)
	_, err = s.Students.ChangeSchool(t.Context(), mixed, outside.ID, students.SchoolChange{})
	assert.Equal(t, apperr.ReasonOutOfScope, apperr.ReasonOf(err))
}

func TestTheOldNameIsNotFreeUntilARenamingEnds(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, apptest.Config(t, testenv.SQLite), "jobs")
	addProvince(t, s)
	_, err := s.Regions.Rename(t.Context(), system, regions.Renaming{Region: "B", NewName: "C"})
	require.NoError(t, err)
	require.NoError(t, s.Catalog.RenameRegion(t.Context(), "B", "C", false))
	_, err = s.Regions.Create(t.Context(), system, "B", "A")
	assert.Equal(t, "REGION_RENAME_RUNNING", apperr.ReasonOf(err))
}
