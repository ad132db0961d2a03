package students

import (
	"context"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// SchoolContents is what a school contains.
type SchoolContents struct {
	School fitness.School
	// Students does not count those who were erased, withdrawn or merged. Tokens counts its teachers' valid tokens.
	Students, Tokens int64
	Campaigns        []SchoolCampaign
}

// Empty reports whether the school has no students and no live scorecards.
func (c *SchoolContents) Empty() bool { return c.Students == 0 && len(c.Campaigns) == 0 }

// SchoolContents returns what a school contains, even a hidden one. It is the preview of DeleteSchool, so it too
// refuses a school that has submitted.
func (s *Service) SchoolContents(ctx context.Context, caller scope.Scope, id fitness.SchoolID) (contents SchoolContents, err error) {
	if err := caller.Require(scope.Administer); err != nil {
		return contents, err
	}
	if contents.School, err = s.catalog.SchoolWithHidden(ctx, id); err != nil {
		return contents, err
	}
	if err := s.catalog.CheckClosedNowhere(ctx, id); err != nil {
		return contents, err
	}
	if contents.Students, contents.Tokens, err = s.catalog.SchoolMembers(ctx, id); err != nil {
		return contents, err
	}
	contents.Campaigns, err = s.SchoolCampaigns(ctx, caller, id)
	return contents, err
}

// DeleteSchool deletes an empty school, and hides any other. The returned school's state says which happened.
//
// It hides the school before it counts, so that nothing new is added meanwhile. After an error the school may be hidden,
// and the call can be repeated.
func (s *Service) DeleteSchool(ctx context.Context, caller scope.Scope, id fitness.SchoolID, reason string) (SchoolContents, error) {
	if _, err := s.setSchoolState(ctx, caller, id, fitness.StateHidden, reason); err != nil {
		return SchoolContents{}, err
	}
	contents, err := s.SchoolContents(ctx, caller, id)
	if err != nil || !contents.Empty() {
		return contents, err
	}
	deleted, err := s.catalog.DeleteSchool(fitness.WithReason(ctx, reason), id)
	if deleted {
		contents.School.State = fitness.StateDeleted
	}
	return contents, err
}

// RestoreSchool brings back a hidden school.
func (s *Service) RestoreSchool(ctx context.Context, caller scope.Scope, id fitness.SchoolID, reason string) (fitness.School, error) {
	return s.setSchoolState(ctx, caller, id, fitness.StateActive, reason)
}

func (s *Service) setSchoolState(ctx context.Context, caller scope.Scope, id fitness.SchoolID, state fitness.State, reason string) (fitness.School, error) {
	if err := apperr.First(caller.Require(scope.Administer), fitness.CheckText("reason", reason, fitness.MaxNoteLength)); err != nil {
		return fitness.School{}, err
	}
	defer s.hiddenSchools.invalidate()
	return s.catalog.ChangeSchool(fitness.WithReason(ctx, reason), id, func(school *fitness.School) { school.State = state })
}
