package demo

import (
	"context"

	"github.com/fitledger/fitledger/internal/campaigns/submissions"
	"github.com/fitledger/fitledger/internal/fitness"
)

// stage is how far a school has come.
type stage int

const (
	notStarted stage = iota
	inProgress
	submitted
	returned
	approved
)

func (l *loader) loadSubmissions(ctx context.Context) error {
	for school, profile := range schoolProfiles {
		if profile.stage < submitted {
			continue
		}
		if err := l.submitAndReview(ctx, l.schools[school].ID, profile.stage); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) submitAndReview(ctx context.Context, school fitness.SchoolID, goal stage) error {
	req := submissions.Request{Campaign: campaignOf(thisYear), School: school}
	status, err := l.Submissions.Get(ctx, Scope, req.Campaign, school)
	if err != nil || status.Submission.State == fitness.SubmissionReturned { // another step would submit it again
		return err
	}
	if status, _, err = l.Submissions.Submit(ctx, Scope, req); err != nil {
		return err
	}
	req.Number = status.Submission.Number
	switch goal {
	case approved:
		_, err = l.Submissions.Approve(ctx, Scope, req)
	case returned:
		req.Reason = "Class 7B has one vital capacity for everyone, and 9C has last year's long jumps. Please measure them again."
		_, err = l.Submissions.Return(ctx, Scope, req)
	}
	return err
}
