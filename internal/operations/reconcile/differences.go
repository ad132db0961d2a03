package reconcile

import (
	"slices"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/store"
)

// Throughout, a scorecard or a copy that is absent has revision 0, as a result that is absent has version 0.

// same reports whether a destination holds exactly the shard's scorecard.
func same(d store.Destination, source *fitness.Scorecard, held *store.Copy) bool {
	if held.Unreadable || held.Misfiled {
		return false
	}
	if d == store.Analytics {
		unnamed := *source
		unnamed.Identity = fitness.Identity{}
		return unnamed.Equal(&held.Scorecard)
	}
	return source.Equal(&held.Scorecard)
}

// inFlight reports whether a write explains a copy. It was read after the delivery of before, and then
// after was read, so a sound copy is one of those two or a revision between them.
func inFlight(d store.Destination, before, after *fitness.Scorecard, held *store.Copy) bool {
	between := before.Revision < held.Revision && held.Revision < after.Revision
	return between || same(d, before, held) || same(d, after, held)
}

// differences lists the records that differ in a copy that is not the same as its source.
// It names the scorecard itself only if no result differs.
func differences(d store.Destination, id fitness.CardID, source *fitness.Scorecard, held *store.Copy) []*pb.Difference {
	var found []*pb.Difference
	add := func(item fitness.ItemID, own, copied int64) {
		found = append(found, &pb.Difference{
			DataId: int64(id.Result(item)), StudentId: int32(id.Student()), Destination: pb.Destination(d),
			Class: classify(own, copied), ShardVersion: own, CopyVersion: copied,
		})
	}
	if !held.Unreadable {
		for _, item := range itemsOf(source, &held.Scorecard) {
			if own, copied := source.Result(item), held.Result(item); own != copied || reframed(source, held) {
				add(item, own.Version, copied.Version)
			}
		}
	}
	if found == nil {
		add(0, source.Revision, held.Revision)
	}
	return found
}

func classify(own, copied int64) pb.DifferenceClass {
	switch {
	case own == 0:
		return pb.DifferenceClass_DIFFERENCE_CLASS_EXTRA
	case copied == 0:
		return pb.DifferenceClass_DIFFERENCE_CLASS_MISSING
	case copied < own:
		return pb.DifferenceClass_DIFFERENCE_CLASS_STALE
	case copied > own:
		return pb.DifferenceClass_DIFFERENCE_CLASS_AHEAD
	}
	return pb.DifferenceClass_DIFFERENCE_CLASS_MISMATCHED
}

// reframed reports whether the two differ in a dimension, which is part of every result.
func reframed(source *fitness.Scorecard, held *store.Copy) bool {
	return source.Placement != held.Placement || source.Standard != held.Standard || source.Date != held.Date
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
