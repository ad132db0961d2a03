package backfill

import (
	"cmp"
	"encoding/binary"

	"github.com/fitledger/fitledger/internal/fitness"
)

// outcome says what happened to a line. The numbers are stored in notes, so they must never change.
type outcome uint8

const (
	pending outcome = iota
	applied
	unchanged
	skipped

	// The outcomes from here on are listed as problems.
	rejected
	notOnRoster
	wrongSex

	// The remaining outcomes are conflicts with what is stored.
	versionNotHigher
	notFromBackfill
	otherSchool
	removedFromRoster
	placementDiffers
)

func (o outcome) isConflict() bool { return o >= versionNotHigher }

// problemTexts has the code and message for each outcome that is a problem. A rejected line has its own error instead.
var problemTexts = map[outcome]struct{ code, message string }{
	notOnRoster:       {"NOT_ON_ROSTER", "the student is not on the campaign's roster, and the line has no grade and sex to add them with"},
	wrongSex:          {fitness.ReasonWrongSex, "the item is an event for the other sex"},
	versionNotHigher:  {"VERSION_NOT_HIGHER", "the stored result has this version or a higher one"},
	notFromBackfill:   {"NOT_FROM_BACKFILL", "the stored result was last written by a person, an import or a repair"},
	otherSchool:       {fitness.ReasonOtherSchool, "another school holds this student's scorecard in this campaign"},
	removedFromRoster: {"REMOVED_FROM_ROSTER", "the student was taken off the campaign's roster"},
	placementDiffers:  {"PLACEMENT_DIFFERS", "the stored scorecard has another grade or sex"},
}

// applyLines applies one student's lines in order. It runs inside an edit, so it must not change the lines.
//
// It returns the edit's note, from which a resumed job gets the same outcomes. The note is a stored format. For each
// line it has the outcome as one byte, and then the result's previous version as a signed varint.
func applyLines(card *fitness.Scorecard, std *fitness.Standard, lines []line) (note []byte) {
	for i := range lines {
		storedVersion := card.Result(lines[i].Item).Version
		note = binary.AppendVarint(append(note, byte(applyLine(card, std, &lines[i]))), storedVersion)
	}
	return note
}

// readNote sets each line's outcome and stored version from a note that applyLines returned.
func readNote(note []byte, lines []*line) error {
	for _, l := range lines {
		if len(note) == 0 {
			return fitness.ErrCorrupt
		}
		storedVersion, size := binary.Varint(note[1:])
		l.outcome, l.storedVersion, note = outcome(note[0]), storedVersion, note[1+max(size, 0):]
	}
	return nil
}

// applyLine applies one line. It replaces a result only if a backfill wrote it, and only with a higher version, so a
// backfill that runs late cannot undo newer data.
func applyLine(card *fitness.Scorecard, std *fitness.Standard, l *line) outcome {
	current, placement := card.Result(l.Item), card.Placement
	if !card.Live() {
		placement = l.Placement
	}
	switch {
	case card.Presence.Restorable():
		return removedFromRoster
	case placement.School != l.School:
		return otherSchool
	case current.Version == l.version && current.Reading().SameValue(l.Reading):
		return unchanged
	case current.Version != 0 && current.Source != fitness.FromBackfill:
		return notFromBackfill
	case current.Version >= l.version:
		return versionNotHigher
	case !card.Live() && !l.canEnrol():
		return notOnRoster
	case cmp.Or(l.Grade, placement.Grade) != placement.Grade || cmp.Or(l.Sex, placement.Sex) != placement.Sex:
		return placementDiffers
	case l.check(std, placement.Sex, placement.Grade) != nil:
		return wrongSex
	}
	if !card.Live() {
		card.Enrol(l.Identity, placement)
		card.ReplaceIdentity(&l.record)
	}
	card.Put(fitness.Result{Item: l.Item, Version: l.version, Status: l.Status, Value: l.Value, Source: fitness.FromBackfill})
	return applied
}
