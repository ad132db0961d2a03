package reconcile

import (
	"context"
	"fmt"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/store"
)

const (
	// repairBatch keeps a repair's transactions as short as an import's.
	repairBatch = 500
	// highestVersion is the highest version that a repair tries to exceed, which leaves room for later writes. A copy
	// with a higher version remains a difference until its row is deleted.
	highestVersion = 1 << 62
)

// republish sends scorecards through the outbox again, with versions high enough to replace their wrong copies.
func (s *Service) republish(ctx context.Context, job jobs.Job, ids []fitness.CardID, wrongCopies map[fitness.CardID][]store.Copy) error {
	for batch := range slices.Chunk(ids, repairBatch) {
		erased, err := s.erasedStudents(ctx, batch)
		if err != nil {
			return err
		}
		write := ledger.Write{
			Campaign:    batch[0].Campaign(),
			Scope:       scope.System(job.Creator),
			Cause:       fitness.ByRepair,
			Reason:      fmt.Sprintf("%s job %d", job.Kind, job.ID),
			Maintenance: true,
		}
		for _, id := range batch {
			copies := wrongCopies[id]
			write.Edits = append(write.Edits, ledger.Edit{Student: id.Student(), Apply: func(card *fitness.Scorecard, _ *fitness.Standard) ([]byte, error) {
				raiseVersions(card, copies)
				// A shard that was restored from a backup may still have a student who was erased later. Erase the
				// student again, or republishing would overwrite the tombstones in the copies.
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

// erasedStudents reports, for each scorecard's student, whether the catalog records an erasure.
func (s *Service) erasedStudents(ctx context.Context, cards []fitness.CardID) (map[fitness.StudentID]bool, error) {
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

// raiseVersions raises a scorecard's revision and its results' versions, so that publishing it replaces
// the copies. It also ensures that no version seen in a copy is reused for a different state. A copy that
// is merely stale or unreadable changes nothing.
func raiseVersions(card *fitness.Scorecard, copies []store.Copy) {
	onShard := card.Clone()
	for i := range copies {
		stored := &copies[i]
		if stored.Revision <= 0 || stored.Revision > highestVersion {
			continue
		}
		ahead := stored.Revision > onShard.Revision
		// ClickHouse stores a copy with a different date in a different partition, where an equal revision may not replace it.
		if ahead || (stored.Revision == onShard.Revision && !stored.Unreadable && stored.PartitionDate() != onShard.PartitionDate()) {
			card.Revision = max(card.Revision, stored.Revision+1)
		}
		if card.Presence == 0 {
			card.Presence = fitness.Voided
		}
		for _, copyResult := range stored.Results {
			original := onShard.Result(copyResult.Item)
			conflicts := ahead && copyResult.Version == original.Version && (copyResult != original || dimensionsDiffer(&onShard, stored))
			if copyResult.Item == 0 || copyResult.Version > highestVersion || (copyResult.Version <= original.Version && !conflicts) {
				continue
			}
			result := card.Result(copyResult.Item)
			if result.Version == 0 {
				result = fitness.Result{Item: copyResult.Item, Status: fitness.Deleted, Source: fitness.FromRepair}
			}
			result.Version = max(result.Version, copyResult.Version+1)
			card.Put(result)
		}
	}
}
