package students

import (
	"context"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

const (
	// studentsPerRead is how many of a school's students are read at a time.
	studentsPerRead = 2000
	// maxSearchedSchools is the most schools whose students are all read to match part of a name.
	maxSearchedSchools = 20
)

// Students returns up to limit students after an id. They match the filter's school, numbers and name, if those are set.
// A caller who has some of the schools gets them in order of school, starting with afterSchool.
//
// Within a few schools, any part of a name matches. Across more only the whole name does, because an index must find it.
func (s *Service) Students(
	ctx context.Context, caller scope.Scope, filter fitness.Student, afterSchool fitness.SchoolID, after fitness.StudentID, limit int,
) ([]fitness.Student, error) {
	reach, err := caller.Reach(scope.ListRecords, filter.School)
	if err != nil {
		return nil, err
	}
	if filter.Number() != "" {
		// The catalog gets the numbers as they were typed, because it also looks for the spelling that format 1 stored.
		if _, err = filter.Normalized(); err != nil {
			return nil, err
		}
	}
	if err := fitness.CheckText("name", filter.Name, fitness.MaxNameLength); err != nil {
		return nil, err
	}
	if filter.LocalNo != "" && reach.All {
		return nil, apperr.InvalidField("school_id", "is required with local_no")
	}
	if filter.Name = strings.TrimSpace(filter.Name); reach.All {
		return s.catalog.Students(ctx, filter, after, limit)
	}
	search := studentSearch{Service: s, filter: filter, limit: limit}
	if len(reach.Schools) <= maxSearchedSchools {
		search.part, search.filter.Name = searchText(filter.Name), ""
	}
	for run := range reach.Runs(afterSchool) {
		var start fitness.StudentID
		if run.Resumed {
			start = after
		}
		if err := search.addRun(ctx, run, start); err != nil || len(search.found) == limit {
			return search.found, err
		}
	}
	return search.found, nil
}

// studentSearch gathers one page of students from a caller's schools.
type studentSearch struct {
	*Service
	filter fitness.Student
	// part is compared here, because the engines disagree about the case of letters beyond ASCII.
	part  string
	limit int
	found []fitness.Student
}

// addRun adds a run's matching students after an id, until the page is full.
func (s *studentSearch) addRun(ctx context.Context, run scope.Run, after fitness.StudentID) (err error) {
	filter := s.filter
	if s.part == "" && len(run.Classes) == 0 {
		var page []fitness.Student
		if filter.School = run.Schools[0]; len(run.Schools) == 1 {
			page, err = s.catalog.Students(ctx, filter, after, s.limit-len(s.found))
		} else {
			page, err = s.catalog.StudentsOfSchools(ctx, run.Schools, filter, s.limit-len(s.found))
		}
		s.found = append(s.found, page...)
		return err
	}
	var inClasses []fitness.StudentID
	if len(run.Classes) > 0 {
		if inClasses, err = s.ledger.StudentsInClasses(ctx, run); err != nil {
			return err
		}
	}
	for i := 0; i < len(run.Schools) && len(s.found) < s.limit && err == nil; i++ {
		filter.School = run.Schools[i]
		err = s.eachStudent(ctx, filter, after, func(student *fitness.Student) bool {
			_, inClass := slices.BinarySearch(inClasses, student.ID)
			if (inClass || len(run.Classes) == 0) && strings.Contains(searchText(student.Name), s.part) {
				s.found = append(s.found, *student)
			}
			return len(s.found) < s.limit
		})
	}
	return err
}

func searchText(name string) string {
	return NameKey(fitness.FoldToASCII(name))
}

// eachStudent visits the students that match a filter, in order of id, until visit returns false.
func (s *Service) eachStudent(ctx context.Context, filter fitness.Student, after fitness.StudentID, visit func(*fitness.Student) bool) error {
	for {
		page, err := s.catalog.Students(ctx, filter, after, studentsPerRead)
		if err != nil {
			return err
		}
		for i := range page {
			if after = page[i].ID; !visit(&page[i]) {
				return nil
			}
		}
		if len(page) < studentsPerRead {
			return nil
		}
	}
}
