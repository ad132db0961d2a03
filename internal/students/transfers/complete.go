package transfers

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/store"
)

const pollInterval = 5 * time.Second

// Run completes the transfers that were left confirmed, until ctx ends. One server should run it, under a lease, but two
// do no harm.
func (s *Service) Run(ctx context.Context) {
	wait.NowAndEvery(ctx, pollInterval, func() { logFailure(ctx, s.completeAll(ctx)) })
}

func logFailure(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		slog.WarnContext(ctx, "cannot move the scorecard of a confirmed transfer, and will try again", "error", err)
	}
}

func (s *Service) completeAll(ctx context.Context) (firstErr error) {
	for before := int64(0); ; {
		transfers, err := s.catalog.Transfers(ctx, store.TransferFilter{State: fitness.TransferConfirmed}, before, MaxPerCall)
		if err != nil || len(transfers) == 0 {
			return apperr.First(firstErr, err)
		}
		before = transfers[len(transfers)-1].ID
		firstErr = apperr.First(firstErr, s.complete(ctx, transfers))
	}
}

// completeSoon completes transfers within the call that confirmed them. The confirmation has already committed, so a
// failure is only logged.
func (s *Service) completeSoon(ctx context.Context, transfers []fitness.Transfer) {
	logFailure(ctx, s.complete(ctx, transfers))
}

// confirmedBatch identifies the transfers of one campaign that one call confirmed. They share a write.
type confirmedBatch struct {
	campaign      fitness.CampaignID
	micros        int64
	actor, reason string
}

// complete moves the scorecards of the transfers that are confirmed, and updates those transfers in place.
func (s *Service) complete(ctx context.Context, transfers []fitness.Transfer) (firstErr error) {
	var order []confirmedBatch
	groups := map[confirmedBatch][]fitness.Transfer{}
	for _, t := range transfers {
		if t.State != fitness.TransferConfirmed {
			continue
		}
		c := confirmedBatch{t.Campaign, t.Decided.Time.UnixMicro(), t.Decided.Actor, t.Decided.Reason}
		if groups[c] == nil {
			order = append(order, c)
		}
		groups[c] = append(groups[c], t)
	}
	// A student who was transferred twice must pass through the schools in order.
	slices.SortFunc(order, func(a, b confirmedBatch) int { return cmp.Compare(a.micros, b.micros) })
	updated := map[int64]fitness.Transfer{}
	for _, c := range order {
		completed, err := s.completeGroup(fitness.WithOrigin(ctx, fitness.Origin{Actor: c.actor, Reason: c.reason}), c, groups[c])
		firstErr = apperr.First(firstErr, err)
		for _, t := range completed {
			updated[t.ID] = t
		}
	}
	for i := range transfers {
		transfers[i] = cmp.Or(updated[transfers[i].ID], transfers[i])
	}
	return firstErr
}

// completeGroup returns the transfers that it completed. A shard that is down delays only its own transfers.
//
// If the scorecard is refused, as when its campaign was locked or a school submitted after the confirmation, the transfer is completed without
// it. The new school can request the scorecard once the campaign is open.
func (s *Service) completeGroup(ctx context.Context, c confirmedBatch, transfers []fitness.Transfer) (_ []fitness.Transfer, firstErr error) {
	write, err := s.moveWrite(ctx, c, transfers)
	if err != nil {
		return nil, err
	}
	outcomes, _ := s.ledger.CommitAndUpdateViews(ctx, write) // each outcome carries its shard's error
	errs, moved := map[fitness.StudentID]error{}, map[fitness.StudentID]bool{}
	for i, edit := range write.Edits {
		errs[edit.Student], moved[edit.Student] = outcomes[i].Err, len(outcomes[i].Note) > 0
	}
	finished := slices.DeleteFunc(slices.Clone(transfers), func(t fitness.Transfer) bool {
		err := errs[t.Student]
		if err == nil || isRefusal(err) {
			return false
		}
		firstErr = apperr.First(firstErr, err)
		return true
	})
	completed, err := s.catalog.ChangeTransfers(ctx, finished, func(t *fitness.Transfer, _ *fitness.Student) {
		if t.State == fitness.TransferConfirmed {
			t.State, t.ScorecardMoved = fitness.TransferCompleted, moved[t.Student]
		}
	})
	if err != nil {
		return nil, err
	}
	return completed, firstErr
}

// movedNote is the stored note of an edit that moved its scorecard. Any other edit has an empty note.
var movedNote = []byte{1}

// moveWrite returns the write that moves the scorecards, with one edit for each student. Its request id keeps a late
// repeat from moving a scorecard that has since gone back to the old school.
func (s *Service) moveWrite(ctx context.Context, c confirmedBatch, transfers []fitness.Transfer) (*ledger.Write, error) {
	students, err := s.catalog.StudentsByID(ctx, lists.Map(transfers, func(t fitness.Transfer) fitness.StudentID { return t.Student }))
	if err != nil {
		return nil, err
	}
	schools, err := s.catalog.SchoolsByID(ctx, lists.Map(transfers, func(t fitness.Transfer) fitness.SchoolID { return t.To }))
	if err != nil {
		return nil, err
	}
	byStudent := map[fitness.StudentID][]fitness.Transfer{}
	for _, t := range transfers {
		byStudent[t.Student] = append(byStudent[t.Student], t)
	}
	write := &ledger.Write{
		Scope: scope.System(c.actor), Campaign: c.campaign, Cause: fitness.ByTransfer, Reason: c.reason, RequestID: fmt.Sprintf("transfer/%d", c.micros),
	}
	for i := range students {
		student := &students[i]
		write.Edits = append(write.Edits, ledger.Edit{Student: student.ID, Apply: func(card *fitness.Scorecard, _ *fitness.Standard) ([]byte, error) {
			for _, t := range byStudent[student.ID] {
				if school, exists := schools[t.To]; exists && card.Live() && card.School == t.From {
					card.MoveTo(school, t.Class)
					card.Identify(student)
					return movedNote, nil
				}
			}
			return nil, nil
		}})
	}
	return write, nil
}
