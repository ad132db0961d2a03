package revert

import (
	"math"
	"strconv"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
)

// field is a part of a scorecard that is restored or kept on its own. A value up to MaxUint8 is the id of an item.
type field int

const (
	presenceField field = math.MaxUint8 + 1 + iota
	gradeField
	classField
	sexField
	placedByHandField
)

var placementFields = []field{gradeField, classField, sexField, placedByHandField}

var fieldSubjects = map[field]pb.RevertSubject{
	gradeField: pb.RevertSubject_REVERT_SUBJECT_GRADE,
	classField: pb.RevertSubject_REVERT_SUBJECT_CLASS,
	sexField:   pb.RevertSubject_REVERT_SUBJECT_SEX,
}

func (f field) isResult() bool { return f < presenceField }

// same reports whether the field is the same on two scorecards. For a result, that includes its source.
func (f field) same(a, b *fitness.Scorecard) bool {
	if !f.isResult() {
		return f.sameValue(a, b)
	}
	x, y := a.Result(fitness.ItemID(f)), b.Result(fitness.ItemID(f))
	if !x.Live() && !y.Live() { // only a deletion by hand differs from a blank, because it keeps uploads out
		return (x.Source == fitness.FromHand) == (y.Source == fitness.FromHand)
	}
	return x.Reading() == y.Reading() && x.Source == y.Source
}

// sameValue is like same, but ignores a result's source.
func (f field) sameValue(a, b *fitness.Scorecard) bool {
	switch f {
	case presenceField:
		return a.Presence == b.Presence
	case gradeField:
		return a.Grade == b.Grade
	case classField:
		return a.Class == b.Class
	case sexField:
		return a.Sex == b.Sex
	case placedByHandField:
		return a.PlacedByHand == b.PlacedByHand
	}
	x, y := a.Result(fitness.ItemID(f)), b.Result(fitness.ItemID(f))
	return (!x.Live() && !y.Live()) || x.Reading() == y.Reading()
}

// restore copies the field from an earlier state of the scorecard.
func (f field) restore(card, earlier *fitness.Scorecard) {
	switch f {
	case presenceField:
		if card.Presence = earlier.Presence; earlier.Presence == 0 {
			card.Presence = fitness.Withdrawn
		} else if earlier.School != card.School { // the import had enrolled a student whom another school removed
			card.Placement, card.Identity, card.IdentityVersion = earlier.Placement, earlier.Identity, earlier.IdentityVersion
		}
	case gradeField:
		card.Grade = earlier.Grade
	case classField:
		card.Class = earlier.Class
	case sexField:
		card.Sex = earlier.Sex
	case placedByHandField:
		card.PlacedByHand = earlier.PlacedByHand
	default:
		result := earlier.Result(fitness.ItemID(f))
		if result.Status == 0 {
			// A result cannot become blank again. This tombstone is the nearest state, and keeps no upload out.
			result = fitness.Result{Item: fitness.ItemID(f), Status: fitness.Deleted, Source: fitness.FromImport}
		}
		card.Restore(result)
	}
}

// value returns a result, grade, class or sex for a line, or nil if the scorecard has none.
func (f field) value(card *fitness.Scorecard) *pb.RevertValue {
	switch f { //nolint:exhaustive // the other fields are never shown
	case gradeField:
		return textValue(strconv.Itoa(int(card.Grade)))
	case classField:
		return textValue(card.Class)
	case sexField:
		return textValue(map[fitness.Sex]string{fitness.Male: "male", fitness.Female: "female"}[card.Sex])
	}
	result := card.Result(fitness.ItemID(f))
	if !result.Live() {
		return nil
	}
	value := &pb.RevertValue{Status: pb.ResultStatus(result.Status), RetakeCount: int32(result.Retake.Count)}
	if result.Status == fitness.Measured {
		value.Value = new(result.Value.Float())
	}
	return value
}
