package backfill

import (
	"cmp"
	"encoding/binary"

	"github.com/fitledger/fitledger/internal/fitness"
)

// verdict is what became of a line. The numbers are stored in the notes of edits, for a resumed job.
type verdict uint8

const (
	pending verdict = iota
	applied
	unchanged
	skipped
	rejected
	notOnRoster
	otherSexesItem

	// The rest are conflicts.
	notHigher
	writtenSince
	otherSchool
	removed
	placedOtherwise
)

func (v verdict) isConflict() bool { return v >= notHigher }

var wordings = map[verdict]struct{ code, message string }{
	notOnRoster:     {"NOT_ON_ROSTER", "the student is not on the campaign's roster, and the line has no grade and sex to add them with"},
	otherSexesItem:  {fitness.ReasonWrongSex, "the item is an event for the other sex"},
	notHigher:       {"VERSION_NOT_HIGHER", "the stored result has this version or a higher one"},
	writtenSince:    {"NOT_FROM_BACKFILL", "the stored result was last written by a person, an import or a repair"},
	otherSchool:     {fitness.ReasonOtherSchool, "another school holds this student's scorecard in this campaign"},
	removed:         {"REMOVED_FROM_ROSTER", "the student was taken off the campaign's roster"},
	placedOtherwise: {"PLACEMENT_DIFFERS", "the stored scorecard has another grade or sex"},
}

// applyLines applies one student's lines in order. Its note holds each line's verdict, and the version that stood before it.
// An edit must be pure, so the lines are only read.
func applyLines(card *fitness.Scorecard, std *fitness.Standard, lines []line) (note []byte) {
	for i := range lines {
		stored := card.Result(lines[i].Item).Version
		note = binary.AppendVarint(append(note, byte(apply(card, std, &lines[i]))), stored)
	}
	return note
}

func readNote(note []byte, lines []*line) error {
	for _, l := range lines {
		if len(note) == 0 {
			return fitness.ErrCorrupt
		}
		stored, size := binary.Varint(note[1:])
		l.verdict, l.stored, note = verdict(note[0]), stored, note[1+max(size, 0):]
	}
	return nil
}

// apply is the rule of backfill: however late it runs, it replaces only what it wrote itself, and only with a higher version.
func apply(card *fitness.Scorecard, std *fitness.Standard, l *line) verdict {
	held, placement := card.Result(l.Item), card.Placement
	if !card.Live() {
		placement = l.Placement
	}
	switch {
	case card.Presence == fitness.Removed:
		return removed
	case placement.School != l.School:
		return otherSchool
	case held.Version == l.version && held.Reading() == l.Reading:
		return unchanged
	case held.Version != 0 && held.Source != fitness.FromBackfill:
		return writtenSince
	case held.Version >= l.version:
		return notHigher
	case !card.Live() && !l.canEnrol():
		return notOnRoster
	case cmp.Or(l.Grade, placement.Grade) != placement.Grade || cmp.Or(l.Sex, placement.Sex) != placement.Sex:
		return placedOtherwise
	case std.Check(l.Reading, placement.Sex, placement.Grade) != nil:
		return otherSexesItem
	}
	if !card.Live() {
		card.Enrol(l.Identity, placement)
	}
	card.Put(fitness.Result{Item: l.Item, Version: l.version, Status: l.Status, Value: l.Value, Source: fitness.FromBackfill})
	return applied
}
