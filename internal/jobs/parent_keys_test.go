package jobs

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/store"
)

func TestAParentKeyIsOrderedWithItsChildren(t *testing.T) {
	for name, c := range map[string]struct {
		keys     []string
		started  int64
		runnable []int64
	}{
		"children run side by side":         {keys: []string{"import:A", "import:B"}, runnable: []int64{1, 2}},
		"a parent waits for older children": {keys: []string{"import:A", "import:B", "import:", "import:C"}, runnable: []int64{1, 2}},
		"children wait for an older parent": {keys: []string{"import:", "import:A", "import:", "merge", "other:A", ""}, runnable: []int64{1, 4, 5, 6}},
		"a started child finishes first":    {keys: []string{"import:", "import:A"}, started: 2, runnable: []int64{2}},
		"a started parent finishes first":   {keys: []string{"import:A", "import:"}, started: 2, runnable: []int64{2}},
		"a later colon makes no parent":     {keys: []string{"import:A:", "import:A:B"}, runnable: []int64{1, 2}},
	} {
		open := make([]Job, len(c.keys))
		for i, key := range c.keys {
			if open[i] = (Job{ID: int64(i + 1), State: store.JobQueued, Line: key}); open[i].ID == c.started {
				open[i].Fence = 1
			}
		}
		var runnable []int64
		for _, job := range nextPerKey(open, nil) {
			runnable = append(runnable, job.ID)
		}
		assert.Equal(t, c.runnable, runnable, name)
	}
}

func TestRegionsJobIsOrderedOnlyWithJobsWithinIt(t *testing.T) {
	t.Parallel()
	tree := &fitness.RegionTree{
		Parents:       map[string]string{"East": "City", "West": "City"},
		SchoolRegions: map[fitness.SchoolID]string{1: "East", 2: "West", 3: "North"},
	}
	heads := []Job{
		{ID: 1, Line: "import:region East", Region: "East"},
		{ID: 2, Line: "import:A", School: 1},
		{ID: 3, Line: "import:B", School: 2},
		{ID: 4, Line: "import:region West", Region: "West"},
		{ID: 5, Line: "import:region City", Region: "City"},
		{ID: 6, Line: "import:region North", Region: "North"},
		{ID: 7, Line: "merge", School: 1},
	}
	var ready []int64
	for _, job := range withoutOverlapping(withoutBlocked(heads), tree) {
		ready = append(ready, job.ID)
	}
	assert.Equal(t, []int64{1, 3, 6, 7}, ready)
}
