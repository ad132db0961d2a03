package ledger

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// The catalog knows a student's school but not their class. For a grant that is limited to classes, a student's class is
// the one on their newest live scorecard at their present school or, if they have none, on their newest removed one.

// StudentOwner returns whose a student is, for the scope's checks. It looks the class up only if the caller has the
// permission for just some classes of the student's school.
func (l *Ledger) StudentOwner(ctx context.Context, caller scope.Scope, p scope.Permission, student *fitness.Student) (scope.Owner, error) {
	owner := scope.Owner{School: student.School, Student: student.ID}
	if !caller.HasOnlyClasses(p, student.School) {
		return owner, nil
	}
	newest, err := l.newestScorecards(ctx, []fitness.Student{*student})
	if card := newest[student.ID]; card != nil {
		owner.Class = classOf(card)
	}
	return owner, err
}

// StudentsInClasses returns the students of a run's classes, in order of id. It finds them through the campaign view, so
// it shows an enrolment a moment after the write.
func (l *Ledger) StudentsInClasses(ctx context.Context, run scope.Run) ([]fitness.StudentID, error) {
	campaigns, err := l.catalog.CampaignIDs(ctx)
	if err != nil {
		return nil, err
	}
	ids := map[fitness.StudentID]bool{}
	for _, campaign := range campaigns {
		for _, tombstones := range []bool{false, true} {
			filter := runFilter(store.CampaignFilter{Campaign: campaign, Tombstones: tombstones}, run)
			for after, more := fitness.CardID(0), true; more; {
				cards, err := l.router.CampaignPage(ctx, filter, after, cardsPerRead)
				if err != nil {
					return nil, err
				}
				for i := range cards {
					after, ids[cards[i].ID.Student()] = cards[i].ID, true
				}
				more = len(cards) == cardsPerRead
			}
		}
	}
	var students []fitness.Student
	for chunk := range slices.Chunk(slices.Collect(maps.Keys(ids)), cardsPerRead) {
		found, err := l.catalog.StudentsByID(ctx, chunk)
		if err != nil {
			return nil, err
		}
		students = append(students, slices.DeleteFunc(found, func(s fitness.Student) bool { return s.School != run.Schools[0] })...)
	}
	newest, err := l.newestScorecards(ctx, students)
	maps.DeleteFunc(newest, func(_ fitness.StudentID, card *fitness.Scorecard) bool {
		return !slices.Contains(run.Classes, classOf(card))
	})
	return slices.Sorted(maps.Keys(newest)), err
}

// StudentsWithoutClass returns those of the students who have no scorecard at their school. Any teacher there may enrol them.
func (l *Ledger) StudentsWithoutClass(ctx context.Context, students []fitness.Student) (ids []fitness.StudentID, _ error) {
	for chunk := range slices.Chunk(students, cardsPerRead) {
		newest, err := l.newestScorecards(ctx, chunk)
		if err != nil {
			return nil, err
		}
		for i := range chunk {
			if newest[chunk[i].ID] == nil {
				ids = append(ids, chunk[i].ID)
			}
		}
	}
	return ids, nil
}

// NewestScorecards returns, for each student who has one, their newest scorecard at their present school.
func (l *Ledger) NewestScorecards(ctx context.Context, caller scope.Scope, students []fitness.Student) (map[fitness.StudentID]*fitness.Scorecard, error) {
	if err := caller.CheckAll(scope.ListRecords); err != nil {
		return nil, err
	}
	return l.newestScorecards(ctx, students)
}

// newestScorecards returns the scorecard that decides each student's class, from the shards. A student may have none.
func (l *Ledger) newestScorecards(ctx context.Context, students []fitness.Student) (map[fitness.StudentID]*fitness.Scorecard, error) {
	if len(students) == 0 {
		return map[fitness.StudentID]*fitness.Scorecard{}, nil
	}
	campaigns, err := l.catalog.CampaignIDs(ctx)
	if err != nil {
		return nil, err
	}
	newest := make(map[fitness.StudentID]*fitness.Scorecard, len(students))
	for _, id := range campaigns {
		campaign, _, err := l.Campaign(ctx, id)
		if err != nil {
			return nil, err
		}
		if !campaign.Counts() {
			continue
		}
		ids := make([]fitness.CardID, len(students))
		for i := range students {
			ids[i] = fitness.NewCardID(id, students[i].ID)
		}
		cards, err := l.readCards(ctx, ids)
		if err != nil {
			return nil, err
		}
		for i, student := range students {
			card := cards[ids[i]]
			if card.School == student.School && student.MergedInto == 0 && decidesClass(&card, newest[student.ID]) {
				newest[student.ID] = &card
			}
		}
	}
	return newest, nil
}

// decidesClass reports whether a scorecard says more about a student's class than another, which may be nil.
func decidesClass(card, other *fitness.Scorecard) bool {
	if other == nil || card.Live() != other.Live() {
		return card.Live() || other == nil && card.Presence.Restorable()
	}
	return cmp.Or(cmp.Compare(card.Date, other.Date), cmp.Compare(card.ID, other.ID)) > 0
}

func classOf(card *fitness.Scorecard) scope.Class {
	return scope.Class{Grade: card.Grade, Name: card.Class}
}

// checkClassEnrolment returns an error unless a teacher of some classes may enrol a student of their school, on a
// campaign's date. newest is the scorecard that decides the student's class. The teacher may enrol a student who has no
// class, who is in one of theirs, or whose class has become one of theirs by moving up a grade each year.
func checkClassEnrolment(caller scope.Scope, newest *fitness.Scorecard, date fitness.Date) error {
	if newest == nil {
		return nil
	}
	promoted := *newest
	if years := date.AcademicYear() - newest.Date.AcademicYear(); years > 0 && years < int(fitness.MaxGrade) {
		promoted.Grade += fitness.Grade(years)
	}
	if caller.CheckScorecard(scope.WriteRecords, &promoted) == nil {
		return nil
	}
	return caller.CheckScorecard(scope.WriteRecords, newest)
}

// SchoolClasses returns the classes that a school has on any campaign's roster, from the campaign view.
func (l *Ledger) SchoolClasses(ctx context.Context, caller scope.Scope, school fitness.SchoolID) (map[scope.Class]bool, error) {
	const classesPerCampaign = 10_000
	campaigns, err := l.catalog.CampaignIDs(ctx)
	if err := apperr.First(caller.Check(scope.ListRecords, scope.Owner{School: school}), err); err != nil {
		return nil, err
	}
	classes := map[scope.Class]bool{}
	for _, campaign := range campaigns {
		found, err := l.router.Classes(ctx, store.CampaignFilter{Campaign: campaign, School: school}, store.Class{}, classesPerCampaign)
		if err != nil {
			return nil, err
		}
		for _, class := range found {
			classes[scope.Class{Grade: class.Grade, Name: class.Name}] = true
		}
	}
	return classes, nil
}
