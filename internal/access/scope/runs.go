package scope

import (
	"iter"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
)

// maxRunLength bounds the list of schools in one query.
const maxRunLength = 500

// Run is consecutive schools of a Reach that one query can read: either whole schools, or some classes of one school.
type Run struct {
	Schools []fitness.SchoolID
	// Classes is empty for whole schools.
	Classes []Class
	// Resumed is set if the run is the one school in which the previous page ended.
	Resumed bool
}

// Runs yields the schools in order, for a list that is paged by school and then by id. It starts with the school in
// which the previous page ended, which is 0 for the first page. A list of one school needs no such position.
func (r Reach) Runs(from fitness.SchoolID) iter.Seq[Run] {
	if len(r.Schools) == 1 && from == 0 {
		from = r.Schools[0]
	}
	start, _ := slices.BinarySearch(r.Schools, from)
	standsAlone := func(school fitness.SchoolID) bool { return school == from || len(r.Classes[school]) > 0 }
	return func(yield func(Run) bool) {
		for rest := r.Schools[start:]; len(rest) > 0; {
			length := min(maxRunLength, len(rest))
			if alone := slices.IndexFunc(rest[:length], standsAlone); alone >= 0 {
				length = max(alone, 1)
			}
			if !yield(Run{rest[:length], r.Classes[rest[0]], rest[0] == from}) {
				return
			}
			rest = rest[length:]
		}
	}
}

// WholeSchools returns the schools that the caller may see all of.
func (r Reach) WholeSchools() []fitness.SchoolID {
	return slices.DeleteFunc(slices.Clone(r.Schools), func(school fitness.SchoolID) bool { return len(r.Classes[school]) > 0 })
}
