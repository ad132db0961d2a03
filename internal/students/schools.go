package students

import (
	"context"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// CreateSchool adds a school.
func (s *Service) CreateSchool(ctx context.Context, caller scope.Scope, school fitness.School) (fitness.School, error) {
	if err := caller.Require(scope.Administer); err != nil {
		return fitness.School{}, err
	}
	return s.catalog.AddSchool(ctx, school)
}

// School returns a school. For a caller who is limited to one school, id 0 means that school.
func (s *Service) School(ctx context.Context, caller scope.Scope, id fitness.SchoolID) (fitness.School, error) {
	_, id, err := caller.RegionAndSchoolFilter(scope.ReadSchools, "", id)
	if err != nil {
		return fitness.School{}, err
	}
	school, err := s.catalog.School(ctx, id)
	if err := apperr.First(err, caller.Check(scope.ReadSchools, scope.Owner{Region: school.Region, School: school.ID})); err != nil {
		return fitness.School{}, err
	}
	return school, nil
}

// Schools returns up to limit schools after an id. They match the filter's code and region, if those are set.
func (s *Service) Schools(ctx context.Context, caller scope.Scope, filter fitness.School, after fitness.SchoolID, limit int) (_ []fitness.School, err error) {
	filter.Region, filter.ID, err = caller.RegionAndSchoolFilter(scope.ReadSchools, filter.Region, filter.ID)
	err = apperr.First(err,
		fitness.CheckText("code", filter.Code, fitness.MaxCodeLength),
		fitness.CheckText("region", filter.Region, fitness.MaxNameLength),
	)
	if err != nil {
		return nil, err
	}
	return s.catalog.Schools(ctx, filter, after, limit)
}

// SchoolChange renames a school, or moves it to another region.
type SchoolChange struct {
	Name, Region ledger.Optional[string]
}

// ChangeSchool applies a change to the catalog. Existing scorecards keep the region that they were written with.
func (s *Service) ChangeSchool(ctx context.Context, caller scope.Scope, id fitness.SchoolID, change SchoolChange) (fitness.School, error) {
	if err := caller.Require(scope.Administer); err != nil {
		return fitness.School{}, err
	}
	return s.catalog.ChangeSchool(ctx, id, func(school *fitness.School) {
		school.Name, school.Region = change.Name.Or(school.Name), change.Region.Or(school.Region)
	})
}
