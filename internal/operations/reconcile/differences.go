package reconcile

import (
	"slices"

	"github.com/fitledger/fitledger/analytics"
	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/store"
)

// In this package, a missing scorecard or copy has revision 0, and a missing result has version 0.

// matches reports whether a destination's copy equals the shard's scorecard.
func matches(d store.Destination, source *fitness.Scorecard, stored *store.Copy) bool {
	expected := expectedCopy(d, source)
	return !stored.Unreadable && !stored.Misfiled && expected.Equal(&stored.Scorecard)
}

// expectedCopy returns a scorecard as a destination should store it.
func expectedCopy(d store.Destination, source *fitness.Scorecard) fitness.Scorecard {
	if d == store.Analytics {
		return analytics.Stored(source)
	}
	return *source
}

// isUpToDate reports whether a copy is correct, allowing for concurrent writes. The caller reads before from the shard,
// waits for its delivery, reads the copy, and then reads after from the shard. A correct copy equals one of the two, or
// has a revision between them.
func isUpToDate(d store.Destination, before, after *fitness.Scorecard, stored *store.Copy) bool {
	between := before.Revision < stored.Revision && stored.Revision < after.Revision
	return between || matches(d, before, stored) || matches(d, after, stored)
}

// differences lists the results that differ between a scorecard and a copy that does not match it. If no result differs,
// it returns one difference for the scorecard itself.
func differences(d store.Destination, id fitness.CardID, source *fitness.Scorecard, stored *store.Copy) []*pb.Difference {
	var found []*pb.Difference
	add := func(item fitness.ItemID, onShard, inCopy int64) {
		found = append(found, &pb.Difference{
			DataId: int64(id.Result(item)), StudentId: int32(id.Student()), Destination: pb.Destination(d),
			Class: classify(onShard, inCopy), ShardVersion: onShard, CopyVersion: inCopy,
		})
	}
	if !stored.Unreadable {
		for _, item := range itemsOf(source, &stored.Scorecard) {
			if onShard, inCopy := source.Result(item), stored.Result(item); onShard != inCopy || dimensionsDiffer(source, stored) {
				add(item, onShard.Version, inCopy.Version)
			}
		}
	}
	if found == nil {
		add(0, source.Revision, stored.Revision)
	}
	return found
}

func classify(onShard, inCopy int64) pb.DifferenceClass {
	switch {
	case onShard == 0:
		return pb.DifferenceClass_DIFFERENCE_CLASS_EXTRA
	case inCopy == 0:
		return pb.DifferenceClass_DIFFERENCE_CLASS_MISSING
	case inCopy < onShard:
		return pb.DifferenceClass_DIFFERENCE_CLASS_STALE
	case inCopy > onShard:
		return pb.DifferenceClass_DIFFERENCE_CLASS_AHEAD
	}
	return pb.DifferenceClass_DIFFERENCE_CLASS_MISMATCHED
}

// dimensionsDiffer reports whether the placement, standard or first date differs. These are part of every result.
func dimensionsDiffer(source *fitness.Scorecard, stored *store.Copy) bool {
	return source.Placement != stored.Placement || source.Standard != stored.Standard || source.PartitionDate() != stored.PartitionDate()
}

func itemsOf(cards ...*fitness.Scorecard) []fitness.ItemID {
	var items []fitness.ItemID
	for _, card := range cards {
		for _, r := range card.Results {
			items = append(items, r.Item)
		}
	}
	slices.Sort(items)
	return slices.Compact(items)
}
