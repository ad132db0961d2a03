package students

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/platform/wait"
)

// A change to a student's identity reaches their scorecards in two passes. The call that makes the change
// runs the first pass at once. The catalog also stores an identity update, in the change's own transaction,
// and RunIdentityUpdates runs the second pass from that. The second pass covers a crash before the first
// one ended, and a write that read the old identity but committed after the first pass.
const (
	secondPassDelay   = 5 * time.Second
	identityPoll      = 5 * time.Second
	identityBatchSize = 200
)

// propagateSoon runs the first pass. The change has already committed, so a failure is only logged.
func (s *Service) propagateSoon(ctx context.Context, students []fitness.Student) {
	if err := s.propagate(ctx, students); err != nil && ctx.Err() == nil {
		slog.WarnContext(ctx, "cannot copy a student's identity to their scorecards, and will try again", "error", err)
	}
}

// CopyIdentities copies the students' names and numbers from the catalog to their scorecards in every campaign.
// A service that has changed students calls it as the first pass.
func (s *Service) CopyIdentities(ctx context.Context, caller scope.Scope, ids []fitness.StudentID) error {
	if err := caller.CheckAll(scope.WriteRecords); err != nil {
		return err
	}
	students, err := s.catalog.StudentsByID(ctx, ids)
	if err != nil {
		return err
	}
	return s.propagate(ctx, students)
}

// propagate copies the students' names and numbers to their scorecards in every campaign, including locked campaigns.
func (s *Service) propagate(ctx context.Context, students []fitness.Student) error {
	if len(students) == 0 {
		return nil
	}
	campaigns, err := s.catalog.CampaignIDs(ctx)
	if err != nil {
		return err
	}
	system := scope.System(fitness.OriginOf(ctx).Actor)
	var firstErr error
	for batch := range slices.Chunk(students, identityBatchSize) {
		edits, err := s.identityEdits(ctx, system, campaigns, batch)
		if err != nil {
			return err
		}
		for _, campaign := range slices.Sorted(maps.Keys(edits)) {
			// An edit is refused only if its scorecard has just been erased, so the outcomes need no check.
			_, err := s.ledger.CommitAndUpdateViews(ctx, &ledger.Write{
				Scope: system, Campaign: campaign, Cause: fitness.ByIdentity, Reason: fitness.OriginOf(ctx).Reason,
				IgnoreLock: true, Edits: edits[campaign],
			})
			// One campaign's failure must not keep the correction from the others.
			firstErr = apperr.First(firstErr, err)
		}
	}
	return firstErr
}

// identityEdits returns, for each campaign, the edits for the scorecards whose identity is out of date.
func (s *Service) identityEdits(
	ctx context.Context, system scope.Scope, campaigns []fitness.CampaignID, students []fitness.Student,
) (map[fitness.CampaignID][]ledger.Edit, error) {
	var ids []fitness.CardID
	for _, campaign := range campaigns {
		for i := range students {
			ids = append(ids, fitness.NewCardID(campaign, students[i].ID))
		}
	}
	cards, err := s.ledger.Cards(ctx, system, ids)
	if err != nil {
		return nil, err
	}
	edits := map[fitness.CampaignID][]ledger.Edit{}
	for i := range students {
		var own []fitness.Scorecard
		for _, campaign := range campaigns {
			if card, exists := cards[fitness.NewCardID(campaign, students[i].ID)]; exists {
				own = append(own, card)
			}
		}
		if err := s.adoptOldCorrection(ctx, system, &students[i], own); err != nil {
			return nil, err
		}
		student := students[i] // an edit may run after this call has returned, so it gets its own copy
		for j := range own {
			if own[j].HasIdentityOf(&student) {
				continue
			}
			campaign := own[j].ID.Campaign()
			edits[campaign] = append(edits[campaign], ledger.Edit{
				Student: student.ID,
				Apply: func(card *fitness.Scorecard, _ *fitness.Standard) ([]byte, error) {
					card.ReplaceIdentity(&student)
					return nil, nil
				},
			})
		}
	}
	return edits, nil
}

// RunIdentityUpdates runs the second pass of each identity update, until ctx ends.
// One server should run it, under a lease, but two do no harm.
func (s *Service) RunIdentityUpdates(ctx context.Context) {
	wait.Every(ctx, identityPoll, func() {
		if err := s.FinishIdentityUpdates(ctx, secondPassDelay); err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "cannot copy students' identities to their scorecards, and will try again", "error", err)
		}
	})
}

// FinishIdentityUpdates runs the second pass of the updates that are at least minAge old, and deletes them.
func (s *Service) FinishIdentityUpdates(ctx context.Context, minAge time.Duration) error {
	for after := fitness.StudentID(0); ; {
		updates, err := s.catalog.IdentityUpdates(ctx, after, identityBatchSize)
		if err != nil || len(updates) == 0 {
			return err
		}
		after = updates[len(updates)-1].Student
		byOrigin := map[fitness.Origin][]fitness.IdentityUpdate{}
		for _, update := range updates {
			// A time far in the future comes from a wrong clock, and must not delay the update.
			if time.Since(update.Time).Abs() >= minAge {
				byOrigin[update.Origin] = append(byOrigin[update.Origin], update)
			}
		}
		for origin, due := range byOrigin {
			if err := s.finishUpdates(fitness.WithOrigin(ctx, origin), due); err != nil {
				return err
			}
		}
	}
}

func (s *Service) finishUpdates(ctx context.Context, updates []fitness.IdentityUpdate) error {
	ids := lists.Map(updates, func(u fitness.IdentityUpdate) fitness.StudentID { return u.Student })
	if err := s.CopyIdentities(ctx, scope.System(fitness.OriginOf(ctx).Actor), ids); err != nil {
		return err
	}
	return s.catalog.FinishIdentityUpdates(ctx, updates)
}
