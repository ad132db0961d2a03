// Package links issues, finds and revokes the tokens of students and guardians, by student, name, school and class.
//
// A token stores only its student's id. Searches go through the students and the rosters, so there is no copy of a name
// for a correction or an erasure to miss.
package links

import (
	"context"
	"strings"
	"time"

	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/students"
	"github.com/fitledger/fitledger/store"
)

// Catalog is what this package needs from the catalog.
type Catalog interface {
	Tokens(ctx context.Context, filter store.Token, after int64, limit int, roles ...string) ([]store.Token, error)
	StudentTokens(ctx context.Context, students []fitness.StudentID) ([]store.Token, error)
	RegionTree(ctx context.Context) (*fitness.RegionTree, error)
	LinksLimitedTo(ctx context.Context, school fitness.SchoolID) ([]store.Token, error)
}

// Service manages links within a caller's scope.
type Service struct {
	Catalog  Catalog
	Ledger   *ledger.Ledger
	Students *students.Service
	Auth     *auth.Authenticator
}

// Class is one class on a campaign's roster. An empty name is the class that has no name, and never the whole grade.
type Class struct {
	Campaign fitness.CampaignID
	School   fitness.SchoolID
	Grade    fitness.Grade
	Name     string
}

// Slip is a new link, with the name and numbers of its student.
type Slip struct {
	Student fitness.Identity
	Token   auth.Issued
}

// ClassSlips is the outcome of IssueForClass.
type ClassSlips struct {
	Slips []Slip
	// Revoked counts the links that the new ones replaced. Left counts the students who got none, because they have left
	// the caller's schools.
	Revoked, Left int
}

var errStaffRole = apperr.InvalidField("role", "must be student or guardian")

// IssueForClass issues a link of one role for each student of a class.
func (s *Service) IssueForClass(ctx context.Context, caller scope.Scope, class Class, role scope.Role, opts auth.IssueOptions) (ClassSlips, error) {
	if !role.IsForStudent() {
		return ClassSlips{}, errStaffRole
	}
	ids, err := s.roster(ctx, caller, class)
	if err != nil {
		return ClassSlips{}, err
	}
	if len(ids) == 0 {
		return ClassSlips{}, apperr.Errorf(apperr.NotFound, "CLASS_NOT_FOUND", "the school has no such class on that campaign's roster")
	}
	records, err := s.Auth.StudentsOf(ctx, ids)
	if err != nil {
		return ClassSlips{}, err
	}
	var result ClassSlips
	var specs []auth.TokenSpec
	for _, id := range ids {
		student := records[id]
		if _, err := caller.GrantForStudent(role, &student); err != nil || student.Erased {
			result.Left++
			continue
		}
		specs, result.Slips = append(specs, auth.TokenSpec{Role: role, Student: id}), append(result.Slips, Slip{Student: student.Identity})
	}
	issued, revoked, err := s.Auth.IssueWith(ctx, caller, opts, specs...)
	if err != nil {
		return ClassSlips{}, err
	}
	for i := range issued {
		result.Slips[i].Token = issued[i]
	}
	result.Revoked = revoked
	return result, nil
}

// Revocation selects the valid links of one student, or of one class. An empty role means both roles.
type Revocation struct {
	Student fitness.StudentID
	Class   Class
	Role    scope.Role
	DryRun  bool
}

// Revoke revokes links in one transaction, and counts them and their students. Of a student who has left the caller's
// schools, it revokes only the links that are limited to those schools.
func (s *Service) Revoke(ctx context.Context, caller scope.Scope, r Revocation) (linkCount, studentCount int, err error) {
	if r.Role != "" && !r.Role.IsForStudent() {
		return 0, 0, errStaffRole
	}
	ids := []fitness.StudentID{r.Student}
	switch {
	case (r.Student == 0) == (r.Class == Class{}):
		err = apperr.InvalidField("student_id", "or a class is required, and not both")
	case r.Student == 0:
		ids, err = s.roster(ctx, caller, r.Class)
	default:
		err = s.checkStudent(ctx, caller, r.Student)
	}
	if err != nil {
		return 0, 0, err
	}
	tokens, err := s.Catalog.StudentTokens(ctx, ids)
	if err != nil {
		return 0, 0, err
	}
	records, err := s.Auth.StudentsOf(ctx, studentIDs(tokens))
	if err != nil {
		return 0, 0, err
	}
	var chosen []int64
	holders := map[fitness.StudentID]bool{}
	for i := range tokens {
		token, student := &tokens[i], records[tokens[i].Student]
		if token.ValidAt(time.Now()) && hasRole(token, r.Role) && caller.MayRevokeLink(auth.GrantOf(token), &student) {
			chosen, holders[student.ID] = append(chosen, token.ID), true
		}
	}
	if !r.DryRun {
		err = s.Auth.RevokeAll(ctx, scope.System(caller.Actor()), chosen)
	}
	return len(chosen), len(holders), err
}

// checkStudent returns an error unless the student attends one of the caller's schools.
func (s *Service) checkStudent(ctx context.Context, caller scope.Scope, id fitness.StudentID) error {
	records, err := s.Auth.StudentsOf(ctx, []fitness.StudentID{id})
	student, found := records[id]
	if !found {
		return apperr.First(err, fitness.StudentNotFound(id))
	}
	_, err = caller.GrantForStudent(scope.Student, &student)
	return err
}

// roster returns the students of a class, in order of id.
func (s *Service) roster(ctx context.Context, caller scope.Scope, class Class) (ids []fitness.StudentID, err error) {
	if class.School, err = caller.SchoolFilter(scope.ManagePeople, class.School); err != nil {
		return nil, err
	}
	switch {
	case class.School == 0:
		return nil, apperr.InvalidField("school_id", "is required")
	case class.Grade == 0:
		return nil, apperr.InvalidField("grade", "is required")
	}
	// The view takes an empty name to mean every class, so the names are compared here too.
	name := strings.TrimSpace(class.Name)
	query := ledger.CampaignQuery{
		CampaignFilter: store.CampaignFilter{Campaign: class.Campaign, School: class.School, Grade: class.Grade, Class: name}, Limit: auth.MaxTokens,
	}
	for after := fitness.CardID(0); ; {
		cards, err := s.Ledger.Scorecards(ctx, caller, query, after)
		if err != nil {
			return nil, err
		}
		for i := range cards {
			if after = cards[i].ID; name != "" || cards[i].Class == "" {
				ids = append(ids, after.Student())
			}
		}
		if len(ids) > auth.MaxTokens {
			return nil, apperr.Errorf(apperr.Exhausted, apperr.ReasonLimit, "the class has more than %d students", auth.MaxTokens)
		}
		if len(cards) < query.Limit {
			return ids, nil
		}
	}
}

func hasRole(token *store.Token, role scope.Role) bool {
	return role == "" || scope.Role(token.Role) == role
}

func studentIDs(tokens []store.Token) []fitness.StudentID {
	return lists.Map(tokens, func(t store.Token) fitness.StudentID { return t.Student })
}
