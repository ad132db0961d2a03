package links

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/store"
)

// maxStudents is the most students whose links one search reads.
const maxStudents = 50_000

// Kind selects links or staff tokens. The zero Kind selects both.
type Kind int32

// The kinds of token.
const (
	OnlyLinks Kind = iota + 1
	OnlyStaff
)

// Filter selects the tokens that match all of its non-zero fields.
type Filter struct {
	Kind    Kind
	Role    scope.Role
	Student fitness.StudentID
	// Name is any part of a student's name within a school, or a whole name across schools.
	Name string
	// Class selects a whole school if only its school is set.
	Class Class
}

func (f Filter) hasClass() bool { return f.Class != Class{School: f.Class.School} }

// Listed is a token, with its student if it has one.
type Listed struct {
	store.Token
	// Holder is zero for a staff token, and for a student who was erased or has left the caller's schools.
	Holder fitness.Student
}

// List returns up to limit tokens after an id. Only an administrator sees staff tokens.
func (s *Service) List(ctx context.Context, caller scope.Scope, f Filter, after int64, limit int) ([]Listed, error) {
	f.Name = strings.TrimSpace(f.Name)
	tokens, err := s.candidates(ctx, caller, f, after, limit)
	if err != nil {
		return nil, err
	}
	tokens = slices.DeleteFunc(tokens, func(t store.Token) bool { return t.ID <= after || !hasRole(&t, f.Role) })
	slices.SortFunc(tokens, func(a, b store.Token) int { return cmp.Compare(a.ID, b.ID) })
	tokens = slices.CompactFunc(tokens, func(a, b store.Token) bool { return a.ID == b.ID })

	regions, err := s.Catalog.RegionTree(ctx)
	if err != nil {
		return nil, err
	}
	var page []Listed
	for chunk := range slices.Chunk(tokens, limit) {
		records, err := s.Auth.StudentsOf(ctx, studentIDs(chunk))
		if err != nil {
			return nil, err
		}
		for i := range chunk {
			listed, student := Listed{Token: chunk[i]}, records[chunk[i].Student]
			if !caller.MaySeeToken(auth.GrantOf(&chunk[i]), &student, regions) {
				continue
			}
			if caller.Check(scope.ManagePeople, scope.Owner{School: student.School}) == nil {
				listed.Holder = student
			}
			if page = append(page, listed); len(page) == limit {
				return page, nil
			}
		}
	}
	return page, nil
}

// candidates returns tokens that include the page's, in any order. It reads one page of the table, or else all the links
// of the students that match.
func (s *Service) candidates(ctx context.Context, caller scope.Scope, f Filter, after int64, limit int) ([]store.Token, error) {
	notAdmin := caller.Require(scope.Administer)
	byStudent := f.Name != "" || f.hasClass() || f.Student != 0
	wantsStaff := f.Kind == OnlyStaff || f.Role != "" && !f.Role.IsForStudent()
	wantsLinks := f.Kind == OnlyLinks || f.Role.IsForStudent() || notAdmin != nil || byStudent
	switch {
	case wantsStaff && wantsLinks:
		return nil, notAdmin
	case !wantsLinks && f.Class.School != 0:
		f.Kind = OnlyStaff
	case wantsLinks && (notAdmin != nil || byStudent || f.Class.School != 0):
		return s.linksOfStudents(ctx, caller, f)
	}
	var roles []string
	for _, role := range scope.Roles() {
		if f.Kind != 0 && role.IsForStudent() == (f.Kind == OnlyLinks) {
			roles = append(roles, string(role))
		}
	}
	return s.Catalog.Tokens(ctx, store.Token{Role: string(f.Role), School: f.Class.School}, after, limit, roles...)
}

func (s *Service) linksOfStudents(ctx context.Context, caller scope.Scope, f Filter) (_ []store.Token, err error) {
	// One student, or one whole name, is found by an index without a school.
	if reach, _ := caller.Reach(scope.ManagePeople, 0); f.Class.School != 0 || len(reach.Schools) == 1 || f.Student == 0 && f.Name == "" {
		if f.Class.School, err = caller.SchoolFilter(scope.ManagePeople, f.Class.School); err != nil {
			return nil, err
		}
	}
	ids, err := s.matchingStudents(ctx, caller, f)
	if err != nil {
		return nil, err
	}
	tokens, err := s.Catalog.StudentTokens(ctx, ids)
	if err != nil || f.Name != "" || f.hasClass() || f.Student != 0 {
		return tokens, err
	}
	// A school's own links stay in its list after their students leave.
	own, err := s.Catalog.LinksLimitedTo(ctx, f.Class.School)
	return append(tokens, own...), err
}

func (s *Service) matchingStudents(ctx context.Context, caller scope.Scope, f Filter) (ids []fitness.StudentID, err error) {
	var matches [][]fitness.StudentID
	if f.Student != 0 {
		if caller.Require(scope.Administer) != nil {
			err = s.checkStudent(ctx, caller, f.Student)
		}
		matches = append(matches, []fitness.StudentID{f.Student})
	}
	if err == nil && f.hasClass() {
		ids, err = s.roster(ctx, caller, f.Class)
		matches = append(matches, ids)
	}
	if err == nil && (f.Name != "" || f.Class.School != 0 && !f.hasClass()) {
		ids, err = s.studentsNamed(ctx, caller, f.Class.School, f.Name)
		matches = append(matches, ids)
	}
	if err != nil {
		return nil, err
	}
	ids = matches[0]
	for _, others := range matches[1:] {
		ids = slices.DeleteFunc(ids, func(id fitness.StudentID) bool { return !slices.Contains(others, id) })
	}
	return ids, nil
}

// studentsNamed returns the caller's students who match a school and a name, of which one may be zero.
func (s *Service) studentsNamed(ctx context.Context, caller scope.Scope, school fitness.SchoolID, name string) ([]fitness.StudentID, error) {
	filter := fitness.Student{School: school, Identity: fitness.Identity{Name: name}}
	found, err := s.Students.Students(ctx, scope.System(caller.Actor()), filter, 0, 0, maxStudents+1)
	if len(found) > maxStudents {
		return nil, apperr.Errorf(apperr.Exhausted, apperr.ReasonLimit, "more than %d students match; choose a class or a name", maxStudents)
	}
	found = slices.DeleteFunc(found, func(s fitness.Student) bool {
		return caller.Check(scope.ManagePeople, scope.Owner{School: s.School}) != nil
	})
	return lists.Map(found, func(s fitness.Student) fitness.StudentID { return s.ID }), err
}
