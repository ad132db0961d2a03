package jobs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/fitness"
)

// ParentKey returns a queue key up to and including its first colon, or "" if it has none. A job whose key is a parent,
// such as "import:", is ordered with the jobs of all its children, such as "import:S1". Those still run side by side.
func ParentKey(key string) string { return key[:strings.IndexByte(key, ':')+1] }

// withoutBlocked takes the next job of each key, and removes those that must wait for a parent's or a child's job.
func withoutBlocked(heads []Job) []Job {
	// These have, for each parent key, its own next job and the first of its children's.
	parents, firstChildren := map[string]Job{}, map[string]Job{}
	for _, job := range heads {
		switch parent := ParentKey(job.Line); parent {
		case "":
		case job.Line:
			parents[parent] = job
		default:
			if first, found := firstChildren[parent]; !found || runsBefore(job, first) {
				firstChildren[parent] = job
			}
		}
	}
	return slices.DeleteFunc(heads, func(job Job) bool {
		parent, others := ParentKey(job.Line), parents
		if parent == job.Line {
			others = firstChildren
		}
		other, found := others[parent]
		return found && runsBefore(other, job)
	})
}

// IsForSeveralSchools reports whether an import or a revert is ordered with the jobs of more than one school.
func IsForSeveralSchools(job Job) bool { return hasRegion(job) || job.Line == ParentKey(job.Line) }

func hasRegion(job Job) bool { return job.Region != "" }

// withoutOverlapping takes the next job of each key. Among the children of one parent key, it orders a region's job with
// the jobs of the schools and regions within it, and removes those that must wait.
func withoutOverlapping(heads []Job, tree *fitness.RegionTree) []Job {
	blocked := map[int64]bool{}
	for _, outer := range heads {
		if !hasRegion(outer) {
			continue
		}
		for _, inner := range heads {
			if ParentKey(inner.Line) == ParentKey(outer.Line) && tree.Contains(outer.Region, cmp.Or(inner.Region, tree.RegionOf(inner.School))) {
				blocked[inner.ID] = blocked[inner.ID] || runsBefore(outer, inner)
				blocked[outer.ID] = blocked[outer.ID] || runsBefore(inner, outer)
			}
		}
	}
	return slices.DeleteFunc(heads, func(job Job) bool { return blocked[job.ID] })
}

// runsBefore orders jobs by age, except that a job that has started must finish first.
func runsBefore(a, b Job) bool {
	if started := a.Fence > 0; started != (b.Fence > 0) {
		return started
	}
	return a.ID < b.ID
}
