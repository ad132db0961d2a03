package merge

import (
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/students"
)

// Plan is what a merge would do.
type Plan struct {
	Source, Target fitness.Student
	// Merged is the target as the merge would leave it.
	Merged fitness.Student
	// Campaigns are those in which the source has a live scorecard, by id.
	Campaigns []CampaignPlan

	items map[fitness.ItemID]*fitness.Item
	// schools has the school of both students, and of each of their live scorecards.
	schools []fitness.SchoolID
}

// CampaignPlan is what a merge would do in one campaign.
type CampaignPlan struct {
	Campaign fitness.Campaign
	// Source is live. Target may not be.
	Source, Target fitness.Scorecard
	// Moved are the items that only the source has, and Conflicts are those for which the two have different readings.
	Moved, Conflicts []fitness.ItemID
}

var errOtherSchool = apperr.Errorf(apperr.Denied, "MERGE_OTHER_SCHOOL", "one of the two records has a scorecard at another school; ask an officer of both schools or an admin to merge them")

// Preview returns what merging source into target would do. The caller's scope must include the whole school of both
// students, and of all their scorecards.
func (m *Merger) Preview(ctx context.Context, caller scope.Scope, source, target fitness.StudentID) (*Plan, error) {
	switch {
	case source <= 0:
		return nil, apperr.InvalidField("student_id", "is required")
	case target <= 0:
		return nil, apperr.InvalidField("into_student_id", "is required")
	case source == target:
		return nil, apperr.InvalidField("into_student_id", "must be another student")
	}
	var plan Plan
	var err error
	if plan.Source, err = m.student(ctx, caller, source); err != nil {
		return nil, err
	}
	if plan.Target, err = m.student(ctx, caller, target); err != nil {
		return nil, err
	}
	merged := plan.Source
	plan.Merged, plan.schools = plan.Target, []fitness.SchoolID{plan.Source.School, plan.Target.School}
	if err := joinStudents(&merged, &plan.Merged); err != nil {
		return nil, err
	}
	if plan.items, err = m.catalog.Items(ctx); err != nil {
		return nil, err
	}
	if err := m.planCampaigns(ctx, caller, &plan); err != nil {
		return nil, err
	}
	return &plan, m.checkSchoolsOpen(ctx, &plan)
}

func (m *Merger) student(ctx context.Context, caller scope.Scope, id fitness.StudentID) (fitness.Student, error) {
	student, err := m.catalog.Student(ctx, id)
	if err == nil && student.Erased {
		err = fitness.StudentNotFound(id)
	}
	return student, apperr.First(err, caller.Check(scope.WriteRecords, scope.Owner{School: student.School, Student: id}))
}

func (m *Merger) planCampaigns(ctx context.Context, caller scope.Scope, plan *Plan) error {
	campaigns, err := m.catalog.CampaignIDs(ctx)
	if err != nil {
		return err
	}
	var ids []fitness.CardID
	for _, campaign := range campaigns {
		ids = append(ids, fitness.NewCardID(campaign, plan.Source.ID), fitness.NewCardID(campaign, plan.Target.ID))
	}
	cards, err := m.ledger.Cards(ctx, scope.System(caller.Actor()), ids)
	if err != nil {
		return err
	}
	for _, card := range cards {
		if !card.Live() {
			continue
		}
		if caller.Check(scope.WriteRecords, scope.Owner{School: card.School}) != nil {
			return errOtherSchool
		}
		plan.schools = append(plan.schools, card.School)
	}
	for _, id := range campaigns {
		step := CampaignPlan{Source: cards[fitness.NewCardID(id, plan.Source.ID)], Target: cards[fitness.NewCardID(id, plan.Target.ID)]}
		if !step.Source.Live() {
			continue
		}
		if step.Campaign, err = m.catalog.Campaign(ctx, id); err != nil {
			return err
		}
		step.Moved, step.Conflicts = compareResults(&step.Source, &step.Target)
		plan.Campaigns = append(plan.Campaigns, step)
	}
	return nil
}

// onlySchool returns the school that both students and all their scorecards belong to, or 0 if there are several.
func (p *Plan) onlySchool() fitness.SchoolID {
	if len(p.schoolIDs()) > 1 {
		return 0
	}
	return p.schools[0]
}

// schoolIDs returns the plan's schools in order, without repeats.
func (p *Plan) schoolIDs() []int32 {
	ids := lists.Map(p.schools, func(id fitness.SchoolID) int32 { return int32(id) })
	slices.Sort(ids)
	return slices.Compact(ids)
}

// isWithin reports whether the plan involves only the schools that its job was allowed. A job of no school is allowed all.
func (p *Plan) isWithin(school fitness.SchoolID, more []int32) bool {
	return school == 0 || !slices.ContainsFunc(p.schools, func(id fitness.SchoolID) bool { return id != school && !slices.Contains(more, int32(id)) })
}

// compareResults returns the items that only source has a result for, and the items whose results differ. It skips
// derived results, because scoring computes them again.
func compareResults(source, target *fitness.Scorecard) (moved, conflicts []fitness.ItemID) {
	for _, result := range source.Results {
		switch other := target.Result(result.Item); {
		case !result.Live() || result.Source == fitness.FromScoring:
		case !other.Live():
			moved = append(moved, result.Item)
		case other.Reading() != result.Reading():
			conflicts = append(conflicts, result.Item)
		}
	}
	return moved, conflicts
}

// joinStudents points source at target, and gives target the name and numbers that it lacks. It does nothing if source
// is already merged into target.
func joinStudents(source, target *fitness.Student) error {
	for _, student := range []*fitness.Student{source, target} {
		switch {
		case student.Erased || student.Withdrawn && student.MergedInto == 0:
			return fitness.StudentNotFound(student.ID)
		case student.MergedInto != 0 && student.MergedInto != target.ID:
			return fitness.StudentMerged(student.ID, student.MergedInto)
		}
	}
	if source.MergedInto == target.ID {
		return nil
	}
	source.MergedInto = target.ID
	before := target.Identity
	moveNumber(&source.NationalNo, &target.NationalNo)
	if source.School == target.School {
		moveNumber(&source.LocalNo, &target.LocalNo)
	}
	// If the target took a number, the source's old rows now match the target directly. Mark the name as set by hand,
	// so that those rows cannot rename the target.
	if target.Identity != before && !students.SameName(source.Name, target.Name) {
		target.NameByHand = true
	}
	if target.Name == "" {
		target.Name, target.NameByHand = source.Name, source.NameByHand
	}
	return nil
}

// moveNumber moves a number to a record that has none, or has it only in a spelling that format 1 stored.
func moveNumber(from, to *string) {
	if *to == "" || fitness.NormalizeNumber(*to) == *from {
		*from, *to = "", *from
	}
}
