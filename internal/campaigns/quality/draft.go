package quality

import (
	"context"
	"slices"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
)

// Draft has some of one school's scorecards as a dry run would leave them. It keeps no more than can be checked. The zero
// Draft is empty.
type Draft struct {
	students []*student
	// replaces has the students whose stored scorecard no longer counts.
	replaces map[fitness.StudentID]bool
}

// Add puts a scorecard in place of the student's stored one. Add each student once. A new student has id 0.
func (d *Draft) Add(card *fitness.Scorecard) {
	if len(d.students) > MaxStudents {
		return
	}
	if d.replaces == nil {
		d.replaces = map[fitness.StudentID]bool{}
	}
	d.replaces[card.ID.Student()] = true
	if s := newStudent(card); s != nil {
		s.inDraft, d.students = true, append(d.students, s)
	}
}

// DraftFindings checks a school as a draft would leave it. It counts the findings that the draft's students are part of,
// and returns up to limit of them. The school has id 0 if it does not exist yet. The draft cannot be used again.
func (s *Service) DraftFindings(
	ctx context.Context, caller scope.Scope, campaign fitness.CampaignID, school fitness.School, draft *Draft, limit int,
) (_ []*pb.Finding, count int, _ error) {
	if len(draft.students) == 0 {
		return nil, 0, nil
	}
	if err := caller.PrecheckSchool(scope.ListRecords, school.ID); err != nil {
		return nil, 0, err
	}
	r, err := s.loadRound(ctx, campaign)
	if err != nil {
		return nil, 0, err
	}
	return s.draftFindings(ctx, caller, r, school, draft, limit)
}

func (s *Service) draftFindings(
	ctx context.Context, caller scope.Scope, r *round, school fitness.School, draft *Draft, limit int,
) (listed []*pb.Finding, count int, _ error) {
	found, err := s.checkSchool(ctx, caller, r, school.ID, draft)
	for _, f := range found.findings {
		if f.rule != SchoolTooLarge && !slices.ContainsFunc(f.students, func(s *student) bool { return s.inDraft }) {
			continue
		}
		if count++; count <= limit {
			listed = append(listed, f.proto(school))
		}
	}
	return listed, count, err
}
