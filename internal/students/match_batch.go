package students

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// ReasonNumberTaken is the reason for refusing a row whose number belongs to a student with another name.
const ReasonNumberTaken = "NUMBER_OF_OTHER_STUDENT"

var (
	// errNumberTaken names nobody, because the student belongs to another school.
	errNumberTaken = apperr.Errorf(apperr.Precondition, ReasonNumberTaken,
		"this number belongs to a student with another name; check the number, or correct that student's name first")
	errErased      = apperr.Errorf(apperr.Precondition, fitness.ReasonStudentErased, "this student's data has been erased")
	errJustRevived = apperr.Errorf(apperr.Exists, "STUDENT_EXISTS", "another upload has just added this student")
)

func localNumberTaken(row fitness.Identity, owner *fitness.Student) error {
	err := apperr.Errorf(apperr.Precondition, ReasonNumberTaken,
		"this number belongs to a student with another name, %q, and not to %q; check the number, or correct that student's name first", owner.Name, row.Name)
	err.Metadata = map[string]string{"number": row.LocalNo, "name": row.Name, "owner_name": owner.Name}
	return err
}

// batchMatcher is one attempt to match a batch. It indexes the students that the rows may refer to.
type batchMatcher struct {
	*Matcher
	byID                    map[fitness.StudentID]*fitness.Student
	byNationalNo, byLocalNo map[string]*fitness.Student

	// These are the changes that save stores. released lists the withdrawn students who give up their local number.
	created  []*fitness.Student
	revived  map[fitness.StudentID]*fitness.Student
	released []fitness.StudentID
}

// lookUp reads the students who have the rows' numbers or once had them, and those whom they were merged into.
func (m *Matcher) lookUp(ctx context.Context, rows []fitness.Identity) (*batchMatcher, error) {
	var national, local []string
	for _, row := range rows {
		if row.NationalNo != "" {
			national = append(national, row.NationalNo)
		}
		if row.LocalNo != "" {
			local = append(local, row.LocalNo)
		}
	}
	found, err := m.table.StudentsByNumber(ctx, m.School, national, local)
	if err != nil {
		return nil, err
	}
	b := &batchMatcher{
		Matcher: m, byID: map[fitness.StudentID]*fitness.Student{}, revived: map[fitness.StudentID]*fitness.Student{},
		byNationalNo: map[string]*fitness.Student{}, byLocalNo: map[string]*fitness.Student{},
	}
	wanted := b.indexAll(found)
	if m.corrections == nil && slices.ContainsFunc(rows, b.differsFromCatalog) {
		if err := m.loadSchool(ctx); err != nil {
			return nil, err
		}
	}
	for _, row := range rows {
		wanted = append(wanted, m.corrections.formerOwners(row)...)
	}
	for len(wanted) > 0 {
		wanted = slices.DeleteFunc(wanted, func(id fitness.StudentID) bool { return b.byID[id] != nil })
		if found, err = m.table.StudentsByID(ctx, wanted); err != nil {
			return nil, err
		}
		wanted = b.indexAll(found)
	}
	return b, nil
}

// indexAll indexes the students that are not indexed yet, and returns the students whom they were merged into.
func (b *batchMatcher) indexAll(students []fitness.Student) (mergedInto []fitness.StudentID) {
	for i := range students {
		student := &students[i]
		if b.byID[student.ID] != nil {
			continue
		}
		b.byID[student.ID] = student
		b.indexNumbers(student)
		if student.MergedInto != 0 {
			mergedInto = append(mergedInto, student.MergedInto)
		}
	}
	return mergedInto
}

func (b *batchMatcher) indexNumbers(student *fitness.Student) {
	if student.NationalNo != "" {
		b.byNationalNo[student.NationalNo] = student
	}
	if student.LocalNo != "" && student.School == b.School {
		b.byLocalNo[student.LocalNo] = student
	}
}

// differsFromCatalog reports whether a row says anything that the catalog does not already say.
func (b *batchMatcher) differsFromCatalog(row fitness.Identity) bool {
	s := cmp.Or(b.byNationalNo[row.NationalNo], b.byLocalNo[row.LocalNo])
	return s == nil || s.School != b.School || s.Withdrawn || s.MergedInto != 0 ||
		s.Identity != fitness.Identity{NationalNo: cmp.Or(row.NationalNo, s.NationalNo), LocalNo: cmp.Or(row.LocalNo, s.LocalNo), Name: cmp.Or(row.Name, s.Name)}
}

func (b *batchMatcher) matchRows(rows []fitness.Identity) []*Match {
	matches := make([]*Match, len(rows))
	for i, row := range rows {
		matches[i] = b.matchRow(row)
		// If the row may give its national number to a known student, a later row must not give it to anyone else.
		if b.updatesStudents && matches[i].Err == nil && row.NationalNo != "" && b.byNationalNo[row.NationalNo] == nil {
			b.byNationalNo[row.NationalNo] = matches[i].record
		}
	}
	// New students have taken their local numbers. A known student gets a local number only if it is still free.
	for _, match := range matches {
		number := match.Row.LocalNo
		if match.Err != nil || number == "" || b.byLocalNo[number] == match.record || b.Updated(*match.record, match.Row).School != b.School {
			continue
		}
		if match.Row.LocalNo = b.freeLocalNo(number); match.Row.LocalNo != "" {
			b.byLocalNo[number] = match.record
		}
	}
	return matches
}

func (b *batchMatcher) matchRow(row fitness.Identity) *Match {
	if found := b.byNationalNo[row.NationalNo]; found != nil {
		// A school may correct its own student's name. For another school's student, a different name means a mistyped number.
		if student := b.current(found); !found.Withdrawn && student.School != b.School && !b.isCalled(found, row.Name) {
			return &Match{Err: errNumberTaken}
		}
		return b.matchKnown(found, row)
	}
	owner := b.byLocalNo[row.LocalNo]
	if owner != nil && b.hasLocalNoOf(owner, row) {
		match := b.matchKnown(owner, row)
		match.ByLocalNo = true
		return match
	}
	for _, id := range b.corrections.formerOwners(row) {
		found := b.byID[id]
		if found != nil && !found.Withdrawn && b.isCalled(found, row.Name) && b.corrections.changedNumbersByHand(found, row) {
			match := b.matchKnown(found, row)
			match.ByLocalNo = row.NationalNo == ""
			return match
		}
	}
	if owner != nil && !owner.Withdrawn && row.NationalNo == "" {
		if !b.mayMatch(owner) && b.revived[owner.ID] == nil {
			return &Match{Err: ErrNotInOwnClasses}
		}
		return &Match{Err: localNumberTaken(row, owner), New: owner.ID == 0 || b.added[owner.ID] || b.revived[owner.ID] != nil}
	}
	student := &fitness.Student{Identity: row, School: b.School, SchoolSince: b.CampaignDate}
	student.LocalNo = b.freeLocalNo(row.LocalNo)
	b.indexNumbers(student)
	b.created = append(b.created, student)
	return &Match{record: student, Row: row, JustAdded: true}
}

// hasLocalNoOf reports whether the owner of a row's local number is the row's student.
func (b *batchMatcher) hasLocalNoOf(owner *fitness.Student, row fitness.Identity) bool {
	if owner.Withdrawn && owner.NationalNo == "" {
		return true
	}
	// Many schools number each class from 1, so the school's own number is not enough: the name must match too.
	return b.isCalled(owner, row.Name) && (row.NationalNo == "" || b.current(owner).NationalNo == "")
}

// current returns the record that a student was merged into, or else the student.
func (b *batchMatcher) current(student *fitness.Student) *fitness.Student {
	for range len(b.byID) {
		next := b.byID[student.MergedInto]
		if next == nil {
			break
		}
		student = next
	}
	return student
}

// isCalled reports whether a student has the name, or had it before a merge or a correction by hand.
func (b *batchMatcher) isCalled(found *fitness.Student, name string) bool {
	student := b.current(found)
	return SameName(student.Name, name) || (found.Name != "" && SameName(found.Name, name)) || b.corrections.hadName(student, name)
}

// freeLocalNo returns the number if no student uses it, and "" otherwise. A withdrawn student gives it up.
func (b *batchMatcher) freeLocalNo(number string) string {
	switch owner := b.byLocalNo[number]; {
	case owner == nil:
	case owner.Withdrawn:
		b.release(owner)
	default:
		return ""
	}
	return number
}

func (b *batchMatcher) release(student *fitness.Student) {
	if b.byLocalNo[student.LocalNo] == student {
		delete(b.byLocalNo, student.LocalNo)
	}
	student.LocalNo = ""
	b.released = append(b.released, student.ID)
}

// revive makes a withdrawn record into the row's student, as if the student were new.
func (b *batchMatcher) revive(student *fitness.Student, row fitness.Identity) {
	if student.School != b.School || student.LocalNo != row.LocalNo {
		b.release(student)
		row.LocalNo = b.freeLocalNo(row.LocalNo)
	}
	row.NationalNo = cmp.Or(row.NationalNo, student.NationalNo)
	*student = fitness.Student{ID: student.ID, Identity: row, School: b.School, SchoolSince: b.CampaignDate}
	b.indexNumbers(student)
	b.revived[student.ID] = student
}

// matchKnown matches a row to the record that its number led to, and decides what the row may change.
func (b *batchMatcher) matchKnown(found *fitness.Student, row fitness.Identity) *Match {
	student := b.current(found)
	if student.Erased {
		return &Match{Err: errErased}
	}
	if !b.mayMatch(student) && b.revived[student.ID] == nil {
		return &Match{Err: ErrNotInOwnClasses}
	}
	if student.Withdrawn && student == found {
		b.revive(student, row)
	} else if student.Withdrawn {
		b.revive(student, fitness.Identity{LocalNo: student.LocalNo, Name: row.Name})
	}
	match := &Match{record: student, Row: row, OtherName: !b.isCalled(found, row.Name)}
	if student != found {
		// The row has the merged record's numbers and name, which must not replace the student's.
		match.Row.NationalNo = student.NationalNo
		if student.School == b.School {
			match.Row.LocalNo = ""
		}
		if row.Name != "" {
			match.Row.Name = student.Name
		}
	}
	if !b.Overwrite {
		b.keepCorrections(match)
	}
	return match
}

// keepCorrections takes out of match.Row whatever would undo a change by hand.
func (b *batchMatcher) keepCorrections(match *Match) {
	student, row := match.record, &match.Row
	if student.School != b.School {
		match.KeptSchool = student.SchoolByHand && b.claims(student, *row)
		return
	}
	if student.NameByHand {
		match.KeptName, row.Name = !SameName(student.Name, row.Name), ""
	}
	if !student.NumberByHand {
		return
	}
	keep := func(number *string, current string, hadBefore bool) {
		if *number != "" && *number != current && (current != "" || hadBefore) {
			*number, match.KeptNumber = "", true
		}
	}
	keep(&row.NationalNo, student.NationalNo, b.corrections.had(student.ID, fieldNationalNo, row.NationalNo))
	keep(&row.LocalNo, student.LocalNo, b.corrections.had(student.ID, fieldLocalNo, row.LocalNo))
}

// save stores the new and revived students. Numbers are released first, because the others may take them.
func (b *batchMatcher) save(ctx context.Context) error {
	_, err := b.table.ChangeStudents(ctx, b.released, func(student *fitness.Student) error {
		if !student.Withdrawn {
			return errJustRevived
		}
		student.LocalNo = ""
		return nil
	})
	if err != nil {
		return err
	}
	revived, err := b.table.ChangeStudents(ctx, slices.Collect(maps.Keys(b.revived)), func(student *fitness.Student) error {
		if !student.Withdrawn {
			return errJustRevived
		}
		version := student.IdentityVersion
		*student = *b.revived[student.ID]
		student.IdentityVersion = version
		return nil
	})
	if err != nil {
		return err
	}
	for _, student := range revived {
		*b.revived[student.ID], b.added[student.ID] = student, true
	}
	if err := b.table.AddStudents(ctx, b.created); err != nil {
		return err
	}
	for _, student := range b.created {
		b.added[student.ID] = true
	}
	return nil
}
