package students

import (
	"context"
	"time"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
)

// schoolNameTTL is how long a student's record and history may show a school's earlier name.
const schoolNameTTL = 2 * time.Second

type cachedSchoolName struct {
	name     string
	loadedAt time.Time
}

// SchoolName returns the name of the school on a record that the caller has been allowed to read. A history must be
// readable while the catalog is down, so a failed lookup gives the last known name, or none.
func (s *Service) SchoolName(ctx context.Context, id fitness.SchoolID) string {
	stored, _ := s.schoolNames.Load(id)
	cached, _ := stored.(cachedSchoolName)
	if id == 0 || time.Since(cached.loadedAt) <= schoolNameTTL {
		return cached.name
	}
	if school, err := s.catalog.School(ctx, id); err == nil {
		cached.name = school.Name
	}
	if ctx.Err() == nil {
		s.schoolNames.Store(id, cachedSchoolName{cached.name, time.Now()})
	}
	return cached.name
}

// OwnSchoolName returns the name of the school of the student that "me" means. It is empty if there is no such student,
// or if the caller's grant shows none of their schools.
func (s *Service) OwnSchoolName(ctx context.Context, caller scope.Scope) string {
	id, err := caller.OwnStudent()
	if err != nil {
		return ""
	}
	student, _, err := s.StudentAsKnown(ctx, caller, id)
	if err != nil {
		return ""
	}
	return s.SchoolName(ctx, student.School)
}
