package scope

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

func mustNew(t *testing.T, role Role, limit Owner) Scope {
	t.Helper()
	s, err := New("test", role, limit)
	require.NoError(t, err)
	return s
}

func TestTheZeroScopeAllowsNothing(t *testing.T) {
	var s Scope
	for p := range allPermissions + 1 {
		_, schoolErr := s.SchoolFilter(p, 0)
		_, _, regionErr := s.RegionAndSchoolFilter(p, "", 0)
		_, studentErr := s.StudentFilter(p, 1)
		for _, err := range []error{
			s.Require(p), s.Check(p, Owner{School: 1}), s.CheckAll(p), s.PrecheckStudent(p, 1), s.CheckScorecard(p, &fitness.Scorecard{}),
			schoolErr, regionErr, studentErr,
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
	for _, role := range []Role{Teacher, Student, "officer", ""} {
		s, err := New("test", role, Owner{})
		assert.Error(t, err, role)
		assert.Zero(t, s, role)
	}
}

func TestEachRoleReachesOnlyItsOwnScorecards(t *testing.T) {
	card := &fitness.Scorecard{ID: fitness.NewCardID(1, 7), Placement: fitness.Placement{Region: "East", School: 3}}
	for name, c := range map[string]struct {
		scope       Scope
		read, write string
	}{
		"admin":            {mustNew(t, Admin, Owner{}), "", ""},
		"its teacher":      {mustNew(t, Teacher, Owner{School: 3}), "", ""},
		"another teacher":  {mustNew(t, Teacher, Owner{School: 4}), apperr.ReasonOutOfScope, apperr.ReasonOutOfScope},
		"its student":      {mustNew(t, Student, Owner{Student: 7}), "", "ROLE_NOT_ALLOWED"},
		"another student":  {mustNew(t, Student, Owner{Student: 8}), apperr.ReasonOutOfScope, "ROLE_NOT_ALLOWED"},
		"regional analyst": {mustNew(t, Analyst, Owner{Region: "East"}), "ROLE_NOT_ALLOWED", "ROLE_NOT_ALLOWED"},
	} {
		assert.Equal(t, c.read, apperr.ReasonOf(c.scope.CheckScorecard(ReadRecords, card)), name)
		assert.Equal(t, c.write, apperr.ReasonOf(c.scope.CheckScorecard(WriteRecords, card)), name)
	}
}

// No role can both read records and be limited to a region. If such a role is added, it must be refused wherever the
// data's region is not checked.
func TestARegionalScopeIsRefusedWhereTheRegionIsUnknown(t *testing.T) {
	s := Scope{permissions: allPermissions, limit: Owner{Region: "East"}}
	cardIn := func(region string) *fitness.Scorecard {
		return &fitness.Scorecard{ID: fitness.NewCardID(1, 7), Placement: fitness.Placement{Region: region, School: 3}}
	}
	assert.NoError(t, s.CheckScorecard(WriteRecords, cardIn("East")))
	assert.Error(t, s.Require(Administer))

	_, schoolErr := s.SchoolFilter(ListRecords, 3)
	_, studentErr := s.StudentFilter(ReadRecords, 7)
	for _, err := range []error{
		s.CheckScorecard(WriteRecords, cardIn("West")), s.Check(ReadRecords, Owner{School: 3, Student: 7}), s.CheckAll(ListRecords),
		schoolErr, studentErr,
	} {
		assert.Equal(t, apperr.ReasonOutOfScope, apperr.ReasonOf(err))
	}
}

func TestAFilterDefaultsToTheLimitAndCannotLeaveIt(t *testing.T) {
	teacher, analyst := mustNew(t, Teacher, Owner{School: 3}), mustNew(t, Analyst, Owner{Region: "East"})

	school, err := teacher.SchoolFilter(ListRecords, 0)
	require.NoError(t, err)
	assert.EqualValues(t, 3, school)
	_, err = teacher.SchoolFilter(ListRecords, 4)
	assert.Equal(t, apperr.ReasonOutOfScope, apperr.ReasonOf(err))

	region, school, err := analyst.RegionAndSchoolFilter(ReadReports, "", 4)
	require.NoError(t, err)
	assert.Equal(t, Owner{Region: "East", School: 4}, Owner{Region: region, School: school})
	_, _, err = analyst.RegionAndSchoolFilter(ReadReports, "West", 0)
	assert.Equal(t, apperr.ReasonOutOfScope, apperr.ReasonOf(err))
}
