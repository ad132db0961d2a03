package accounts

import (
	"cmp"
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/store"
)

// ScopeOf returns what an account may do. It allows nothing while the account is disabled.
func ScopeOf(user *store.User) (scope.Scope, error) {
	var grants []scope.Grant
	for _, held := range user.Grants {
		if !held.Suspended && !user.Disabled {
			grants = append(grants, grantOf(held.Grant))
		}
	}
	rights, err := scope.New(user.Actor(), grants...)
	return rights.WithID(store.SignInOwner(user.ID)), err
}

func grantOf(g store.Grant) scope.Grant {
	return scope.Grant{
		Role: scope.Role(g.Role), Region: g.Region, School: g.School, Student: g.Student,
		Classes: lists.Map(g.Classes, func(c store.GrantedClass) scope.Class { return scope.Class(c) }),
	}
}

func storedGrant(g scope.Grant) store.Grant {
	return store.Grant{
		Role: string(g.Role), Region: g.Region, School: g.School, Student: g.Student,
		Classes: lists.Map(g.Classes, func(c scope.Class) store.GrantedClass { return store.GrantedClass(c) }),
	}
}

// heldGrants includes the grants that give nothing at present, because they may again.
func heldGrants(user *store.User) []scope.Grant {
	return lists.Map(user.Grants, func(g store.UserGrant) scope.Grant { return grantOf(g.Grant) })
}

func sameGrant(a, b store.Grant) bool {
	return a.Role == b.Role && a.Region == b.Region && a.School == b.School && a.Student == b.Student && slices.Equal(a.Classes, b.Classes)
}

func holds(user *store.User, grant store.Grant) bool {
	return slices.ContainsFunc(user.Grants, func(held store.UserGrant) bool { return sameGrant(held.Grant, grant) })
}

// completeGrant turns a grant as a caller asks for it into one that they may give, in the one form in which it is stored.
func (s *Service) completeGrant(ctx context.Context, caller scope.Scope, g scope.Grant) (_ scope.Grant, err error) {
	if g.Region, err = s.catalog.RegionSpelling(ctx, g.Region); err != nil {
		return g, err
	}
	if only, err := caller.SchoolFilter(scope.ManagePeople, 0); err == nil && g.Role.NeedsSchool() {
		g.School = cmp.Or(g.School, only)
	}
	g.Classes = scope.NormalizeClasses(g.Classes)
	if err := g.Check(); err != nil {
		return g, err
	}
	if g.Student != 0 {
		student, err := s.remainingStudent(ctx, g.Student)
		if err != nil {
			return g, err
		}
		widest, err := caller.GrantForStudent(g.Role, &student)
		if err != nil {
			return g, err
		}
		if g.Student = student.ID; g.School == 0 && g.Region == "" {
			g = widest
		}
	}
	if err := caller.CheckGrant(g); err != nil {
		return g, err
	}
	return g, s.checkPlaceExists(ctx, g)
}

// remainingStudent returns a student, or the one that they were merged into.
func (s *Service) remainingStudent(ctx context.Context, id fitness.StudentID) (fitness.Student, error) {
	student, err := s.catalog.Student(ctx, id)
	if err == nil && student.MergedInto != 0 {
		student, err = s.catalog.Student(ctx, student.MergedInto)
	}
	if err == nil && student.Erased {
		err = fitness.StudentNotFound(id)
	}
	return student, err
}

// checkPlaceExists refuses a grant for a school or a region that does not exist, or for a hidden school.
func (s *Service) checkPlaceExists(ctx context.Context, g scope.Grant) error {
	if g.School != 0 {
		_, err := s.catalog.School(ctx, g.School)
		return err
	}
	if g.Region == "" {
		return nil
	}
	if exists, err := s.catalog.RegionExists(ctx, g.Region); err != nil || exists {
		return err
	}
	return apperr.Errorf(apperr.NotFound, "REGION_NOT_FOUND", "there is no region %q", g.Region)
}

// Grant is a grant with the names of what it is limited to.
type Grant struct {
	scope.Grant
	// ID is 0 in an invitation.
	ID                                  int64
	SchoolCode, SchoolName, StudentName string
}

// addNames fills in the names of grants. A student who has left a grant's school or region is not named.
func (s *Service) addNames(ctx context.Context, grants []*Grant) error {
	schools, err := s.catalog.SchoolsByID(ctx, lists.Map(grants, func(g *Grant) fitness.SchoolID { return g.School }))
	if err != nil {
		return err
	}
	found, err := s.catalog.StudentsByID(ctx, lists.Map(grants, func(g *Grant) fitness.StudentID { return g.Student }))
	if err != nil {
		return err
	}
	students := make(map[fitness.StudentID]fitness.Student, len(found))
	for _, student := range found {
		students[student.ID] = student
	}
	tree, err := s.catalog.RegionTree(ctx)
	for _, g := range grants {
		g.SchoolCode, g.SchoolName = schools[g.School].Code, schools[g.School].Name
		student := students[g.Student]
		holder, _ := scope.New("", g.Grant) // a grant that is not valid allows nothing
		if holder.WithRegions(tree).Check(scope.ReadRecords, scope.Owner{School: student.School, Student: student.ID}) == nil {
			g.StudentName = student.Name
		}
	}
	return err
}
