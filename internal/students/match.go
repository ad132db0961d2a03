package students

import (
	"context"
	"strings"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

const maxMatchAttempts = 5

var errNumberTaken = apperr.Errorf(apperr.Precondition, "NUMBER_OF_OTHER_STUDENT",
	"this number belongs to a student with another name; check the number, or correct that student's name first")

// Source identifies the school and campaign that a file's rows belong to.
type Source struct {
	School       fitness.SchoolID
	CampaignDate fitness.Date
}

// Match is the student that a row of a file refers to.
type Match struct {
	// Student is the catalog's record. Its id is 0 for a new student who was not created.
	fitness.Student
	// New is set if the catalog did not have the student.
	New bool
	// Err says why the row could not be matched.
	Err error
}

// Match returns a match for each of the normalized identities. Rows that refer to the same student share
// one *Match. If create is set, it adds the students that the catalog lacks.
//
// A national number may belong to a student of any school, so the caller's scope must include them all.
func (s *Service) Match(ctx context.Context, caller scope.Scope, source Source, rows []fitness.Identity, create bool) ([]*Match, error) {
	if err := caller.CheckAll(scope.WriteRecords); err != nil {
		return nil, err
	}
	var national, local []string
	for _, row := range rows {
		if row.NationalNo != "" {
			national = append(national, row.NationalNo)
		}
		if row.LocalNo != "" {
			local = append(local, row.LocalNo)
		}
	}
	for attempt := 1; ; attempt++ {
		known, err := s.catalog.StudentsByNumber(ctx, source.School, national, local)
		if err != nil {
			return nil, err
		}
		m := newMatcher(source, known)
		matches := make([]*Match, len(rows))
		for i, row := range rows {
			matches[i] = m.match(row)
		}
		if !create {
			return matches, nil
		}
		// Exists means that another upload has just added one of these students. The next attempt finds that student.
		if err := s.catalog.AddStudents(ctx, m.added); !apperr.IsKind(err, apperr.Exists) || attempt == maxMatchAttempts {
			return matches, err
		}
	}
}

// matcher indexes, by number, the students that a batch of rows may refer to.
type matcher struct {
	Source
	byNationalNo, byLocalNo map[string]*Match
	added                   []*fitness.Student
}

func newMatcher(source Source, known []fitness.Student) *matcher {
	m := &matcher{Source: source, byNationalNo: map[string]*Match{}, byLocalNo: map[string]*Match{}}
	for _, student := range known {
		if m.byNationalNo[student.NationalNo] == nil {
			m.index(&Match{Student: student})
		}
	}
	return m
}

func (m *matcher) index(student *Match) {
	if student.NationalNo != "" {
		m.byNationalNo[student.NationalNo] = student
	}
	if student.LocalNo != "" && student.School == m.School {
		m.byLocalNo[student.LocalNo] = student
	}
}

func (m *matcher) match(row fitness.Identity) *Match {
	if student := m.byNationalNo[row.NationalNo]; student != nil {
		// A school may correct its own student's name. For another school's student, a different name means a mistyped number.
		if student.School != m.School && !SameName(student.Name, row.Name) {
			return &Match{Err: errNumberTaken}
		}
		return student
	}
	if student := m.byLocalNo[row.LocalNo]; student != nil {
		// Many schools number each class from 1, so the school's own number is not enough: the name must match too.
		if SameName(student.Name, row.Name) && (row.NationalNo == "" || student.NationalNo == "") {
			return student
		}
		if row.NationalNo == "" {
			return &Match{Err: errNumberTaken}
		}
		row.LocalNo = ""
	}
	student := &Match{Student: fitness.Student{Identity: row, School: m.School, SchoolSince: m.CampaignDate}, New: true}
	m.index(student)
	m.added = append(m.added, &student.Student)
	return student
}

// SameName compares names without regard to case or spaces, because rosters pad two-character names with
// a space. An empty name matches every name.
func SameName(a, b string) bool {
	withoutSpaces := func(name string) string { return strings.Join(strings.Fields(name), "") }
	return a == "" || b == "" || strings.EqualFold(withoutSpaces(a), withoutSpaces(b))
}
