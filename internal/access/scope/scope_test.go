package scope

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// regions has a province with two cities. School 3 is in a district of East, and school 4 is in West.
var regions = &fitness.RegionTree{
	Parents:       map[string]string{"East": "Province", "West": "Province", "Harbour": "East"},
	SchoolRegions: map[fitness.SchoolID]string{3: "Harbour", 4: "West", 5: "East"},
}

func mustNew(t *testing.T, grants ...Grant) Scope {
	t.Helper()
	s, err := New("test", grants...)
	require.NoError(t, err)
	return s.WithRegions(regions)
}

func TestTheZeroScopeAllowsNothing(t *testing.T) {
	var s Scope
	for p := range allPermissions + 1 {
		_, schoolErr := s.SchoolFilter(p, 0)
		_, regionErr := s.Areas(p, fitness.Placement{})
		for _, err := range []error{
			s.Require(p), s.Check(p, Owner{School: 1}), s.CheckAll(p), s.PrecheckStudent(p, 1), s.CheckScorecard(p, &fitness.Scorecard{}),
			schoolErr, regionErr, s.PrecheckSchool(p, 1),
		} {
			require.True(t, apperr.IsKind(err, apperr.Denied), "permission %b: %v", p, err)
		}
	}
}

func TestNobodyHasTheZeroPermission(t *testing.T) {
	assert.Error(t, System("test").Require(0))
	assert.False(t, Admin.Has(0))
}

func TestARoleWithoutItsLimitGetsNoScope(t *testing.T) {
	for _, role := range []Role{Officer, SchoolAdmin, Teacher, Guardian, Student, "janitor", ""} {
		s, err := New("test", Grant{Role: role})
		assert.Error(t, err, role)
		assert.Zero(t, s, role)
	}
}

func TestEachRoleReachesOnlyItsOwnScorecards(t *testing.T) {
	const outside, wrongRole = apperr.ReasonOutOfScope, "ROLE_NOT_ALLOWED"
	card := &fitness.Scorecard{ID: fitness.NewCardID(1, 7), Placement: fitness.Placement{Region: "West", School: 3, Grade: 8, Class: "1"}}
	for name, c := range map[string]struct {
		grants      []Grant
		read, write string
	}{
		"admin":                      {[]Grant{{Role: Admin}}, "", ""},
		"its province's officer":     {[]Grant{{Role: Officer, Region: "Province"}}, "", ""},
		"its former city's officer":  {[]Grant{{Role: Officer, Region: "West"}}, outside, outside},
		"its teacher":                {[]Grant{{Role: Teacher, School: 3}}, "", ""},
		"its class's teacher":        {[]Grant{{Role: Teacher, School: 3, Classes: []Class{{8, "1"}}}}, "", ""},
		"another class's teacher":    {[]Grant{{Role: Teacher, School: 3, Classes: []Class{{7, "1"}, {8, "2"}}}}, outside, outside},
		"another teacher":            {[]Grant{{Role: Teacher, School: 4}}, outside, outside},
		"its student":                {[]Grant{{Role: Student, Student: 7}}, "", wrongRole},
		"a link from another school": {[]Grant{{Role: Student, Student: 7, School: 4}}, outside, wrongRole},
		"another student":            {[]Grant{{Role: Student, Student: 8}}, outside, wrongRole},
		"regional analyst":           {[]Grant{{Role: Analyst, Region: "East"}}, wrongRole, wrongRole},
		"analyst and teacher":        {[]Grant{{Role: Analyst}, {Role: Teacher, School: 4}}, outside, outside},
		"guardian and teacher":       {[]Grant{{Role: Guardian, Student: 7}, {Role: Teacher, School: 4}}, "", outside},
	} {
		s := mustNew(t, c.grants...)
		assert.Equal(t, c.read, apperr.ReasonOf(s.CheckScorecard(ReadRecords, card)), name)
		assert.Equal(t, c.write, apperr.ReasonOf(s.CheckScorecard(WriteRecords, card)), name)
	}
}

func TestARegionalScopeHasNoSchoolsWithoutTheTree(t *testing.T) {
	s := mustNew(t, Grant{Role: Officer, Region: "East"}).WithRegions(nil)
	assert.Equal(t, apperr.ReasonOutOfScope, apperr.ReasonOf(s.Check(ReadRecords, Owner{School: 5})))
	assert.Equal(t, apperr.ReasonOutOfScope, apperr.ReasonOf(s.CheckAll(ListRecords)))
}

func TestReachJoinsTheGrants(t *testing.T) {
	classes := []Class{{8, "1"}}
	s := mustNew(t, Grant{Role: Teacher, School: 4, Classes: classes}, Grant{Role: Teacher, School: 3, Classes: classes},
		Grant{Role: Officer, Region: "East"}, Grant{Role: Analyst})

	reach, err := s.Reach(ListRecords, 0)
	require.NoError(t, err)
	assert.Equal(t, Reach{Schools: []fitness.SchoolID{3, 4, 5}, Classes: map[fitness.SchoolID][]Class{4: classes}}, reach)
	_, err = s.Reach(ListRecords, 6)
	assert.Equal(t, apperr.ReasonOutOfScope, apperr.ReasonOf(err))
	_, err = s.SchoolFilter(ListRecords, 0)
	assert.Equal(t, "SCHOOL_REQUIRED", apperr.ReasonOf(err))
	_, err = s.SchoolFilter(ListRecords, 4)
	assert.Equal(t, apperr.ReasonOutOfScope, apperr.ReasonOf(err))
}

func TestAFilterDefaultsToTheLimitAndCannotLeaveIt(t *testing.T) {
	teacher, analyst := mustNew(t, Grant{Role: Teacher, School: 3}), mustNew(t, Grant{Role: Analyst, Region: "East"})

	school, err := teacher.SchoolFilter(ListRecords, 0)
	require.NoError(t, err)
	assert.EqualValues(t, 3, school)
	_, err = teacher.SchoolFilter(ListRecords, 4)
	assert.Equal(t, apperr.ReasonOutOfScope, apperr.ReasonOf(err))

	areas, err := analyst.Areas(ReadReports, fitness.Placement{School: 4})
	require.NoError(t, err)
	assert.Equal(t, []fitness.Area{{Regions: regions.Subtree("East")}}, areas)
	_, err = analyst.Areas(ReadReports, fitness.Placement{Region: "West"})
	assert.Equal(t, apperr.ReasonOutOfScope, apperr.ReasonOf(err))
}
