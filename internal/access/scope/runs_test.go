package scope

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
)

func TestRunsKeepClassesAndTheResumedSchoolApart(t *testing.T) {
	type schools = []fitness.SchoolID
	classes := []Class{{8, "1"}}
	reach := Reach{Schools: schools{1, 2, 4, 6, 7, 9}, Classes: map[fitness.SchoolID][]Class{4: classes}}

	assert.Equal(t, []Run{{Schools: schools{1, 2}}, {Schools: schools{4}, Classes: classes}, {Schools: schools{6, 7, 9}}}, slices.Collect(reach.Runs(0)))
	assert.Equal(t, []Run{{Schools: schools{6}, Resumed: true}, {Schools: schools{7, 9}}}, slices.Collect(reach.Runs(6)))
	assert.Equal(t, []Run{{Schools: schools{9}}}, slices.Collect(reach.Runs(8)), "a position outside the reach adds no school")
	assert.Equal(t, []Run{{Schools: schools{3}, Resumed: true}}, slices.Collect(Reach{Schools: schools{3}}.Runs(0)))
}

func TestAProvinceTakesFewQueries(t *testing.T) {
	tree := &fitness.RegionTree{Parents: regions.Parents, SchoolRegions: map[fitness.SchoolID]string{}}
	for id := range fitness.SchoolID(20_000) {
		tree.SchoolRegions[id+1] = "Harbour"
	}
	reach, err := mustNew(t, Grant{Role: Officer, Region: "Province"}).WithRegions(tree).Reach(ListRecords, 0)
	require.NoError(t, err)
	var all []fitness.SchoolID
	runs := slices.Collect(reach.Runs(0))
	for _, run := range runs {
		all = append(all, run.Schools...)
	}
	assert.Len(t, runs, 40)
	assert.Equal(t, tree.Schools("Province"), all)
}
