package revert

import (
	"slices"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
)

// neverWritten is the state of a scorecard before its first step. It must not be changed.
var neverWritten = &fitness.Scorecard{}

// step is one entry of a scorecard's history, or one confirmation.
type step struct {
	job   fitness.JobRef
	cause fitness.Cause
	time  time.Time
	// before and after are the whole scorecard. They are the same for a confirmation.
	before, after *fitness.Scorecard
	confirmation  *fitness.Confirmation

	// own is set for a step of the import that is being reverted.
	own bool
	// revertedAt is set for a step of another import that has been reverted.
	revertedAt time.Time
	// revertedIdentity is set for a step that copied a name or number for this import, a reverted import or a revert.
	revertedIdentity bool
	// resultsCameBack is set on both steps of a pair: a removal from the roster, and the later step that put the
	// student back with all their results.
	resultsCameBack bool
}

// timeline is a scorecard's steps, oldest first.
type timeline []step

func newTimeline(history *ledger.CardHistory) timeline {
	steps := make(timeline, 0, len(history.Entries)+len(history.Confirmations))
	card, confirmations, lastRemoval := neverWritten, history.Confirmations, -1
	for i := range history.Entries {
		entry := &history.Entries[i]
		s := step{job: entry.Job, cause: entry.Cause, time: entry.Time, before: card, after: new(entry.After(card))}
		switch card = s.after; {
		case s.cause != fitness.ByHand:
		case s.before.Live() && card.Presence.Restorable():
			lastRemoval = len(steps)
		case s.enrols() && lastRemoval >= 0 && sameResults(steps[lastRemoval].before, card):
			s.resultsCameBack, steps[lastRemoval].resultsCameBack = true, true
		}
		steps = append(steps, s)
		for ; len(confirmations) > 0 && confirmations[0].Revision <= card.Revision; confirmations = confirmations[1:] {
			c := &confirmations[0]
			steps = append(steps, step{job: c.Job, cause: fitness.ByImport, time: c.Time, before: card, after: card, confirmation: c})
		}
	}
	return steps
}

func sameResults(a, b *fitness.Scorecard) bool {
	return !slices.ContainsFunc(b.Results, func(r fitness.Result) bool { return !field(r.Item).same(a, b) })
}

// current returns the scorecard after its last step.
func (t timeline) current() *fitness.Scorecard {
	if len(t) == 0 {
		return neverWritten
	}
	return t[len(t)-1].after
}

func (s *step) enrols() bool { return !s.before.Live() && s.after.Live() }

// stands reports whether the step remains in effect. It does not if it belongs to this import, to another import that
// has been reverted, or to a revert.
func (s *step) stands() bool {
	return !s.own && s.revertedAt.IsZero() && !s.revertedIdentity && s.cause != fitness.ByRevert
}

// writes reports whether the step gave the field a value, which may be the value that the field already had. A revert
// writes nothing in this sense, because it only uncovers an earlier step's value.
func (s *step) writes(f field) bool {
	switch {
	case s.cause == fitness.ByRevert:
		return false
	case s.confirmation != nil:
		return confirms(s.confirmation, f)
	case f.isResult():
		return !s.resultsCameBack && !f.same(s.before, s.after)
	case f == presenceField:
		// An import's row says that its student is on the roster, and so does a correction of the placement.
		return s.cause == fitness.ByImport || !f.same(s.before, s.after) || s.movesStudent()
	case s.enrols() && (!s.before.Presence.Restorable() || s.cause == fitness.ByImport):
		return true
	case f == placedByHandField:
		return !f.same(s.before, s.after) || s.movesStudent()
	}
	return !f.same(s.before, s.after)
}

// movesStudent reports whether the step changed the placement. It ignores the region, which belongs to the school.
func (s *step) movesStudent() bool {
	before := s.before.Placement
	before.Region = s.after.Region
	return before != s.after.Placement
}

func confirms(c *fitness.Confirmation, f field) bool {
	switch f {
	case presenceField:
		return true
	case gradeField:
		return c.Fields&fitness.RowGrade != 0
	case classField:
		return c.Fields&fitness.RowClass != 0
	case sexField:
		return c.Fields&fitness.RowSex != 0
	case placedByHandField:
		return false
	}
	return slices.Contains(c.Items, fitness.ItemID(f))
}

// fieldHistory is what became of one field that the import wrote.
type fieldHistory struct {
	field
	// imported is the scorecard as the import left it, and earlier has the field's value without the import.
	imported, earlier *fitness.Scorecard
	// later is the last step after the import that wrote the field and stands, or nil.
	later *step
}

// historyOf returns the history of a field. It returns false if the import did not write the field.
func (t timeline) historyOf(f field) (fieldHistory, bool) {
	h := fieldHistory{field: f}
	for i := range slices.Backward(t) {
		switch s := &t[i]; {
		case s.own && s.writes(f):
			h.imported, h.earlier = s.after, t[:i].uncover(f, s)
			return h, true
		case h.later == nil && s.stands() && s.writes(f):
			h.later = s
		}
	}
	return h, false
}

// uncover returns the scorecard from which to take the field's value when the step next is undone. t is the steps
// before next. It skips the values written by imports that have been reverted.
func (t timeline) uncover(f field, next *step) *fitness.Scorecard {
	for i := range slices.Backward(t) {
		s := &t[i]
		// A row that changes a field of the placement also confirms it. Only the change counts here.
		if !s.writes(f) || (s.confirmation != nil && i > 0 && t[i-1].job == s.job && t[i-1].writes(f)) {
			continue
		}
		// If a value was still there after its import was reverted, that revert kept it for some other reason.
		// An enrolment sets the whole placement, even where a tombstone had the same one.
		outlivedRevert := !s.own && s.revertedAt.Before(next.time) && (s.enrols() || !f.same(s.before, s.after)) && f.same(s.after, next.before)
		if s.stands() || outlivedRevert {
			return s.after
		}
		next = s
	}
	return neverWritten
}
