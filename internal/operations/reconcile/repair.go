package reconcile

import (
	"context"
	"fmt"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/store"
)

const (
	// repairBatch keeps a repair's transactions as short as an import's.
	repairBatch = 500
	// highestVersion leaves room for later writes. A copy beyond it stays a difference until its row is deleted.
	highestVersion = 1 << 62
)

// republish sends scorecards through the outbox again, above whatever the given copies of them hold.
func (s *Service) republish(ctx context.Context, job jobs.Job, ids []fitness.CardID, wrong map[fitness.CardID][]store.Copy) error {
	for batch := range slices.Chunk(ids, repairBatch) {
		erased, err := s.erasedAmong(ctx, batch)
		if err != nil {
			return err
		}
		write := ledger.Write{
			Campaign:    batch[0].Campaign(),
			Audit:       fitness.Audit{Actor: job.Creator, Cause: fitness.ByRepair, Reason: fmt.Sprintf("%s job %d", job.Kind, job.ID)},
			Maintenance: true,
		}
		for _, id := range batch {
			copies := wrong[id]
			write.Edits = append(write.Edits, ledger.Edit{Student: id.Student(), Apply: func(card *fitness.Scorecard, _ *fitness.Standard) ([]byte, error) {
				outrank(card, copies)
				// A shard that was restored from before an erasure would put the student back over the copies' tombstones.
				if erased[id.Student()] && card.Presence != 0 {
					card.Withdraw(fitness.Erased, fitness.FromHand)
				}
				return nil, nil
			}})
		}
		if _, err := s.Ledger.Commit(ctx, &write); err != nil {
			return err
		}
	}
	return nil
}

// erasedAmong returns which of these scorecards' students the catalog knows to be erased.
func (s *Service) erasedAmong(ctx context.Context, cards []fitness.CardID) (map[fitness.StudentID]bool, error) {
	ids := make([]fitness.StudentID, len(cards))
	for i, card := range cards {
		ids[i] = card.Student()
	}
	students, err := s.Catalog.StudentsByID(ctx, ids)
	erased := make(map[fitness.StudentID]bool, len(students))
	for _, student := range students {
		erased[student.ID] = student.Erased
	}
	return erased, err
}

// outrank raises a scorecard's revision and versions until publishing it replaces the copies, and no
// version that a copy has shown describes a second state. A copy that is only behind or damaged changes nothing.
func outrank(card *fitness.Scorecard, copies []store.Copy) {
	own := card.Clone()
	for i := range copies {
		held := &copies[i]
		if held.Revision <= 0 || held.Revision > highestVersion {
			continue
		}
		ahead := held.Revision > own.Revision
		// ClickHouse files a copy with another date in another partition, where an equal revision need not win.
		if ahead || (held.Revision == own.Revision && !held.Unreadable && held.Date != own.Date) {
			card.Revision = max(card.Revision, held.Revision+1)
		}
		if card.Presence == 0 {
			card.Presence = fitness.Voided
		}
		for _, copied := range held.Results {
			original := own.Result(copied.Item)
			rival := ahead && copied.Version == original.Version && (copied != original || reframed(&own, held))
			if copied.Item == 0 || copied.Version > highestVersion || (copied.Version <= original.Version && !rival) {
				continue
			}
			result := card.Result(copied.Item)
			if result.Version == 0 {
				result = fitness.Result{Item: copied.Item, Status: fitness.Deleted, Source: fitness.FromRepair}
			}
			result.Version = max(result.Version, copied.Version+1)
			card.Put(result)
		}
	}
}
