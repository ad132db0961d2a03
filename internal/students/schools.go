package students

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// schoolCatalog is the part of the catalog that creates, hides and deletes schools, and keeps their regions.
type schoolCatalog interface {
	AddSchoolOnce(ctx context.Context, requestID string, school fitness.School) (fitness.School, error)
	SchoolWithHidden(ctx context.Context, id fitness.SchoolID) (fitness.School, error)
	HiddenSchools(ctx context.Context) ([]fitness.SchoolID, error)
	SchoolMembers(ctx context.Context, id fitness.SchoolID) (students, tokens int64, err error)
	CheckClosedNowhere(ctx context.Context, id fitness.SchoolID) error
	DeleteSchool(ctx context.Context, id fitness.SchoolID) (deleted bool, err error)

	RegionSpelling(ctx context.Context, name string) (string, error)
	RegionTree(ctx context.Context) (*fitness.RegionTree, error)
	SchoolsByID(ctx context.Context, ids []fitness.SchoolID) (map[fitness.SchoolID]fitness.School, error)
	SetSchoolRegion(ctx context.Context, id fitness.SchoolID, region string, kept map[fitness.CampaignID]string) (fitness.School, error)
	CampaignsWithHidden(ctx context.Context, after fitness.Campaign, limit int) ([]fitness.Campaign, error)
}

// CreateSchool adds a school. If requestID has already created one, it returns that school.
func (s *Service) CreateSchool(ctx context.Context, caller scope.Scope, requestID string, school fitness.School) (_ fitness.School, err error) {
	if err := caller.Require(scope.ManageSchools); err != nil {
		return fitness.School{}, err
	}
	school.Region, err = s.catalog.RegionSpelling(ctx, school.Region)
	if err := apperr.First(err, caller.Check(scope.ManageSchools, scope.Owner{Region: school.Region})); err != nil {
		return fitness.School{}, err
	}
	return s.catalog.AddSchoolOnce(ctx, requestID, school)
}

// School returns a school, even a hidden one. For a caller who is limited to one school, id 0 means that school.
func (s *Service) School(ctx context.Context, caller scope.Scope, id fitness.SchoolID) (fitness.School, error) {
	id = cmp.Or(id, caller.Limit().School)
	areas, err := caller.Areas(scope.ReadSchools, fitness.Placement{School: id})
	if err != nil {
		return fitness.School{}, err
	}
	school, err := s.catalog.SchoolWithHidden(ctx, id)
	// A caller who teaches some of the school's classes may read the school too.
	if err == nil && !slices.ContainsFunc(areas, func(area fitness.Area) bool { return area.School == id }) {
		err = caller.Check(scope.ReadSchools, scope.Owner{Region: school.Region, School: id})
	}
	if err != nil {
		return fitness.School{}, err
	}
	return school, nil
}

// Schools returns up to limit schools after an id. They are in the caller's scope, have the filter's code, and are
// within its region at any depth, if those are set.
// If the filter's state is hidden, which only an administrator may ask for, hidden schools are included.
func (s *Service) Schools(ctx context.Context, caller scope.Scope, filter fitness.School, after fitness.SchoolID, limit int) (_ []fitness.School, err error) {
	if filter.State != fitness.StateActive {
		if err := caller.Require(scope.Administer); err != nil {
			return nil, err
		}
	}
	if filter.Region, err = s.catalog.RegionSpelling(ctx, filter.Region); err != nil {
		return nil, err
	}
	areas, err := caller.Areas(scope.ReadSchools, fitness.Placement{Region: filter.Region})
	if err := apperr.First(err, fitness.CheckText("code", filter.Code, fitness.MaxCodeLength)); err != nil {
		return nil, err
	}
	if areas == nil && filter.Region == "" {
		return s.catalog.Schools(ctx, filter, after, limit)
	}
	ids, err := s.schoolsWithin(ctx, caller, filter.Region)
	if err != nil {
		return nil, err
	}
	ids = slices.DeleteFunc(ids, func(id fitness.SchoolID) bool { return id <= after })
	if filter.Code != "" {
		found, err := s.catalog.Schools(ctx, fitness.School{Code: filter.Code, State: filter.State}, after, limit)
		return slices.DeleteFunc(found, func(school fitness.School) bool { return !slices.Contains(ids, school.ID) }), err
	}
	var schools []fitness.School
	for len(ids) > 0 && len(schools) < limit {
		batch := ids[:min(len(ids), limit-len(schools))]
		byID, err := s.catalog.SchoolsByID(ctx, batch)
		if err != nil {
			return nil, err
		}
		for _, id := range batch {
			if school, found := byID[id]; found && school.State <= filter.State {
				schools = append(schools, school)
			}
		}
		ids = ids[len(batch):]
	}
	return schools, nil
}

// schoolsWithin returns, in order, the ids of the caller's schools that are within a region. The region may be empty only
// if the caller is limited to some schools.
func (s *Service) schoolsWithin(ctx context.Context, caller scope.Scope, region string) ([]fitness.SchoolID, error) {
	reach, err := caller.Reach(scope.ReadSchools, 0)
	if err != nil || region == "" {
		return reach.Schools, err
	}
	tree, err := s.catalog.RegionTree(ctx)
	if err != nil || reach.All {
		return tree.Schools(region), err
	}
	return slices.DeleteFunc(reach.Schools, func(id fitness.SchoolID) bool { return !tree.Contains(region, tree.RegionOf(id)) }), nil
}

// SchoolChange renames a school, or moves it to another region.
type SchoolChange struct {
	Name, Region ledger.Optional[string]
}

// ChangeSchool applies a change to the catalog. In campaigns where the school has scorecards, it keeps its region.
func (s *Service) ChangeSchool(ctx context.Context, caller scope.Scope, id fitness.SchoolID, change SchoolChange) (fitness.School, error) {
	err := apperr.First(caller.Check(scope.ManageSchools, scope.Owner{School: id}),
		fitness.CheckText("name", strings.TrimSpace(change.Name.Value), fitness.MaxNameLength))
	if err != nil {
		return fitness.School{}, err
	}
	school, err := s.catalog.SchoolWithHidden(ctx, id)
	if err != nil {
		return fitness.School{}, err
	}
	region, err := s.catalog.RegionSpelling(ctx, change.Region.Or(school.Region))
	err = apperr.First(err, caller.CheckTogether(scope.ManageSchools, scope.Owner{Region: school.Region}, scope.Owner{Region: region}))
	if err == nil && region != school.Region {
		err = s.SetSchoolRegion(ctx, scope.System(caller.Actor()), id, region, nil)
	}
	if err != nil {
		return fitness.School{}, err
	}
	return s.catalog.ChangeSchool(ctx, id, func(school *fitness.School) { school.Name = change.Name.Or(school.Name) })
}

// SetSchoolRegion moves a school to a region, in the chosen campaigns and in those where it has no scorecards yet. In
// the others, it keeps the region that most of its scorecards have. The caller must rewrite the chosen campaigns'
// scorecards.
func (s *Service) SetSchoolRegion(ctx context.Context, caller scope.Scope, id fitness.SchoolID, region string, chosen []fitness.CampaignID) error {
	campaigns, err := s.SchoolCampaigns(ctx, caller, id)
	if err != nil {
		return err
	}
	kept := map[fitness.CampaignID]string{}
	for _, campaign := range campaigns {
		if !slices.Contains(chosen, campaign.ID) {
			kept[campaign.ID] = campaign.mainRegion()
		}
	}
	defer s.ledger.InvalidateCampaigns()
	_, err = s.catalog.SetSchoolRegion(ctx, id, region, kept)
	return err
}
