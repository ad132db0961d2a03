package students

import (
	"context"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

const maxMatchAttempts = 5

// Source identifies the school and campaign that a file's rows belong to.
type Source struct {
	School       fitness.SchoolID
	CampaignDate fitness.Date
	// Overwrite lets the rows replace a name, number or school that was set by hand.
	Overwrite bool
	// ReadOnly keeps the rows from adding, renaming, renumbering or transferring any student.
	ReadOnly bool
}

// Match is the student that a row of a file refers to.
type Match struct {
	// Student is the catalog's record before the row changes it. A new student's id is negative in a dry run, and 0 if
	// the student was not to be created.
	fitness.Student
	// Row is the row's identity, without the parts that it may not give to the student.
	Row fitness.Identity
	// New is set if the file added the student, or revived a withdrawn record. If Err is set, New describes the student
	// who has the row's number. JustAdded is set if this call added the student.
	New, JustAdded bool
	// ByLocalNo is set if only the school's own number led to the student.
	ByLocalNo bool
	// OtherName is set if the student is not known by the row's name.
	OtherName bool
	// These are set if the row differs from something that was set by hand, and so does not change it.
	KeptName, KeptNumber, KeptSchool bool
	// Err says why the row could not be matched.
	Err error

	// record is shared by the rows of a batch that refer to the same student.
	record *fitness.Student
}

// studentTable is the part of the catalog that matching reads and writes. A dry run uses a draftTable instead.
type studentTable interface {
	AddStudents(ctx context.Context, students []*fitness.Student) error
	StudentsByID(ctx context.Context, ids []fitness.StudentID) ([]fitness.Student, error)
	StudentsByNumber(ctx context.Context, school fitness.SchoolID, national, local []string) ([]fitness.Student, error)
	ChangeStudents(ctx context.Context, ids []fitness.StudentID, change func(*fitness.Student) error) ([]fitness.Student, error)
}

// Matcher matches the rows of one file to students, a batch at a time. It is not safe for concurrent use.
type Matcher struct {
	Source
	service *Service
	table   studentTable
	dryRun  bool
	// updatesStudents is set if the rows may change known students. Only then is roll loaded.
	updatesStudents bool
	// added has the students that the file has added or revived.
	added map[fitness.StudentID]bool
	// only, unless it is nil, has the known students whom the rows may match.
	only map[fitness.StudentID]bool
	// These are loaded for the first batch that needs them, and before the file changes any student.
	corrections *corrections
	roll        schoolRoll
	// earlierChanges are the changes that earlier runs of the job made to students.
	earlierChanges map[fitness.StudentID][]fitness.FieldChange
}

// NewMatcher returns a Matcher. In a dry run it keeps its changes in memory, where its later batches see them.
//
// A national number may belong to a student of any school, so the caller's scope must include them all.
func (s *Service) NewMatcher(caller scope.Scope, source Source, dryRun bool) (*Matcher, error) {
	m := &Matcher{Source: source, service: s, table: s.catalog, dryRun: dryRun, updatesStudents: !source.ReadOnly, added: map[fitness.StudentID]bool{}}
	if dryRun {
		m.table = newDraftTable(s.catalog)
	}
	return m, caller.CheckAll(scope.WriteRecords)
}

// ErrNotInOwnClasses refuses a row whose class or student is not the sender's. It names nobody.
var ErrNotInOwnClasses = apperr.Errorf(apperr.Denied, "NOT_IN_OWN_CLASSES",
	"this row's class or student is not one of yours; check the class and the number, or ask your school to move the student")

// LimitTo lets the rows match only these students of the school, and those that the file adds. No match, error or likely
// duplicate then names anyone else. Call it before any other method.
func (m *Matcher) LimitTo(students map[fitness.StudentID]bool) { m.only = students }

// mayMatch allows a record with id 0, which the current batch is adding, and a withdrawn one, which belongs to nobody.
func (m *Matcher) mayMatch(s *fitness.Student) bool {
	return m.only == nil || s.ID == 0 || s.Withdrawn || m.added[s.ID] || (m.only[s.ID] && s.School == m.School)
}

// Resume reads from the audit log what earlier runs of a job did, so that the students they added still count as new.
func (m *Matcher) Resume(ctx context.Context, job fitness.JobRef) error {
	const pageSize = 1000
	m.earlierChanges = map[fitness.StudentID][]fitness.FieldChange{}
	for after := int64(0); ; {
		entries, err := m.service.catalog.JobAudit(ctx, job, after, pageSize)
		if err != nil {
			return err
		}
		if len(entries) == 0 {
			// Load the school now. The students that were added already match their rows, so no batch would trigger the
			// load.
			return m.loadSchool(ctx)
		}
		for _, entry := range entries {
			switch after = entry.ID; {
			case entry.Subject != fitness.SubjectStudent:
			case entry.Action == fitness.ActionCreate:
				for i := range entry.Count {
					m.added[entry.Student-fitness.StudentID(i)] = true
				}
			case valueBefore(entry.Changes, "withdrawn", "") != "":
				m.added[entry.Student] = true
			default:
				m.earlierChanges[entry.Student] = append(m.earlierChanges[entry.Student], entry.Changes...)
			}
		}
	}
}

// Match returns a match for each of the normalized identities, and adds the students that the catalog lacks.
func (m *Matcher) Match(ctx context.Context, rows []fitness.Identity) ([]*Match, error) {
	return m.match(ctx, rows, !m.ReadOnly)
}

// Match matches rows that change no known student, such as a backfill's. If create is set, it adds the students that the
// catalog lacks.
func (s *Service) Match(ctx context.Context, caller scope.Scope, source Source, rows []fitness.Identity, create bool) ([]*Match, error) {
	m, err := s.NewMatcher(caller, source, false)
	if err != nil {
		return nil, err
	}
	m.updatesStudents = false
	return m.match(ctx, rows, create)
}

func (m *Matcher) match(ctx context.Context, rows []fitness.Identity, create bool) ([]*Match, error) {
	for attempt := 1; ; attempt++ {
		b, err := m.lookUp(ctx, rows)
		if err != nil {
			return nil, err
		}
		matches := b.matchRows(rows)
		if create {
			err = b.save(ctx)
		}
		// Exists means that another upload has just added one of these students. The next attempt finds that student.
		if apperr.IsKind(err, apperr.Exists) && attempt < maxMatchAttempts {
			continue
		}
		if err != nil {
			return nil, err
		}
		for _, match := range matches {
			if match.Err != nil {
				continue
			}
			match.Student, match.New = *match.record, m.added[match.record.ID]
			if !create && b.revived[match.ID] != nil {
				match.ID = 0
			}
		}
		return matches, nil
	}
}

// SameName compares names by their NameKey. An empty name matches every name.
func SameName(a, b string) bool { return a == b || a == "" || b == "" || NameKey(a) == NameKey(b) }
