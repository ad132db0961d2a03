package students

import (
	"context"
	"strings"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// studentsPerRead is how many of a school's students are read at a time.
const studentsPerRead = 2000

// Students returns up to limit students after an id. They match the filter's school, numbers and name, if those are set.
//
// Within a school, any part of a name matches. Across schools only the whole name does, because an index must find it.
func (s *Service) Students(ctx context.Context, caller scope.Scope, filter fitness.Student, after fitness.StudentID, limit int) (_ []fitness.Student, err error) {
	if filter.School, err = caller.SchoolFilter(scope.ListRecords, filter.School); err != nil {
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
	if filter.LocalNo != "" && filter.School == 0 {
		return nil, apperr.InvalidField("school_id", "is required with local_no")
	}
	if filter.Name = strings.TrimSpace(filter.Name); filter.Name == "" || filter.School == 0 {
		return s.catalog.Students(ctx, filter, after, limit)
	}
	// The names are compared here, because the engines disagree about the case of letters beyond ASCII.
	part := searchText(filter.Name)
	filter.Name = ""
	var found []fitness.Student
	err = s.eachStudent(ctx, filter, after, func(student *fitness.Student) bool {
		if strings.Contains(searchText(student.Name), part) {
			found = append(found, *student)
		}
		return len(found) < limit
	})
	return found, err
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
