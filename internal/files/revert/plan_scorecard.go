package revert

import (
	"slices"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
)

// scorecardPlan is what a revert does to one scorecard. Making a plan does no I/O.
type scorecardPlan struct {
	items map[fitness.ItemID]*fitness.Item
	// current is the scorecard that the plan is for, and restored is that scorecard afterwards, not yet scored.
	current  *fitness.Scorecard
	restored fitness.Scorecard
	// restores are the fields that change.
	restores []fieldHistory
	lines    []*pb.RevertLine
	// format1 is set if the import's change was recorded in storage format 1.
	format1 bool
	// cardIdentityDiffers is set if the scorecard has a name or local number from a reverted import.
	cardIdentityDiffers bool
}

func planScorecard(t timeline, items map[fitness.ItemID]*fitness.Item, sender scope.Scope) *scorecardPlan {
	p := &scorecardPlan{items: items, current: t.current()}
	p.restored = p.current.Clone()
	presence, imported := t.historyOf(presenceField)
	if !imported {
		return p
	}
	first := &t[slices.IndexFunc(t, func(s step) bool { return s.own })]
	p.format1 = first.job.Created == 0
	_, p.cardIdentityDiffers = t.cardIdentityToRestore()
	// A scorecard that has left a class teacher's classes is no longer theirs to change or to see.
	leftClasses := sender.CheckScorecard(scope.WriteRecords, p.current) != nil
	if presence.marksLeaver() && !leftClasses && p.current.School == presence.imported.School {
		p.planLeaver(t, presence)
		return p
	}
	if merged := p.current.MergedInto != 0; merged || leftClasses || !p.current.Live() || p.current.School != presence.imported.School {
		if (merged || leftClasses || presence.later != nil) && first.confirmation == nil {
			p.lines = append(p.lines, newLine(pb.RevertSubject_REVERT_SUBJECT_SCORECARD, p.student(), presence.imported.Identity, p.whyOutOfReach(presence)))
		}
		return p
	}

	var fields []fieldHistory
	for _, r := range p.current.Results {
		if h, imported := t.historyOf(field(r.Item)); imported && r.Source != fitness.FromScoring {
			fields = append(fields, h)
		}
	}
	leavesRoster := !presence.earlier.Live() && presence.later == nil && !p.keepsAnyResult(fields)
	// If the import enrolled a student who stays on the roster, do not restore the values from before the enrolment:
	// they may be another school's.
	if first.enrols() && !leavesRoster {
		for i := range fields {
			fields[i].earlier = neverWritten
		}
		p.lines = append(p.lines, p.scorecardLine(presence, keptReason(presence, pb.KeptReason_KEPT_REASON_IN_USE)))
	} else {
		fields = append(placementHistories(t), fields...)
	}
	for _, h := range fields {
		p.planField(h, !leavesRoster)
	}
	if leavesRoster {
		p.restore(presence)
		p.lines = append(p.lines, p.scorecardLine(presence, notKept))
	} else if p.format1 && !first.enrols() && first.before.Name != first.after.Name {
		line := newLine(pb.RevertSubject_REVERT_SUBJECT_NAME, p.student(), p.current.Identity, pb.KeptReason_KEPT_REASON_NOT_RECORDED)
		line.Before, line.Imported, line.Current = textValue(first.before.Name), textValue(first.after.Name), textValue(p.current.Name)
		p.lines = append(p.lines, line)
	}
	return p
}

func (p *scorecardPlan) student() fitness.StudentID { return p.current.ID.Student() }

// whyOutOfReach says why a scorecard is not on the roster of the import's school, or of the sender's classes.
func (p *scorecardPlan) whyOutOfReach(presence fieldHistory) pb.KeptReason {
	switch {
	case p.current.School != presence.imported.School:
		return pb.KeptReason_KEPT_REASON_OTHER_SCHOOL
	case p.current.MergedInto != 0:
		return pb.KeptReason_KEPT_REASON_MERGED
	case p.current.Live():
		return pb.KeptReason_KEPT_REASON_CHANGED
	}
	return pb.KeptReason_KEPT_REASON_REMOVED
}

// placementHistories leaves out the fields that had no value before the import, because a placement cannot be blank.
func placementHistories(t timeline) (histories []fieldHistory) {
	for _, f := range placementFields {
		if h, imported := t.historyOf(f); imported && h.earlier != neverWritten {
			histories = append(histories, h)
		}
	}
	return histories
}

// keepsAnyResult reports whether the scorecard would still have a result once these results are restored.
func (p *scorecardPlan) keepsAnyResult(results []fieldHistory) bool {
	card := p.current.Clone()
	for _, h := range results {
		if h.later == nil {
			h.restore(&card, h.earlier)
		}
	}
	return slices.ContainsFunc(card.Results, func(r fitness.Result) bool { return r.Live() && r.Source != fitness.FromScoring })
}

// planField restores or keeps one field. It adds a line if withLine is set and the revert has a value to put back.
func (p *scorecardPlan) planField(h fieldHistory, withLine bool) {
	if h.later == nil && !h.same(p.current, h.earlier) {
		p.restore(h)
	}
	nothingToUndo := h.sameValue(p.current, h.earlier) || (h.later != nil && h.sameValue(h.imported, h.earlier))
	if !withLine || nothingToUndo || h.field == placedByHandField {
		return
	}
	line := newLine(fieldSubjects[h.field], p.student(), p.current.Identity, keptReason(h, notKept))
	line.Before, line.Imported, line.LaterJobId = h.value(h.earlier), h.value(h.imported), laterImport(h)
	if h.later != nil {
		line.Current = h.value(p.current)
	}
	if h.isResult() {
		line.Subject = pb.RevertSubject_REVERT_SUBJECT_RESULT
		if item := p.items[fitness.ItemID(h.field)]; item != nil {
			line.Item = item.Code
		}
	}
	p.lines = append(p.lines, line)
}

func (p *scorecardPlan) restore(h fieldHistory) {
	p.restores = append(p.restores, h)
	h.restore(&p.restored, h.earlier)
}

func (p *scorecardPlan) scorecardLine(presence fieldHistory, reason pb.KeptReason) *pb.RevertLine {
	line := newLine(pb.RevertSubject_REVERT_SUBJECT_SCORECARD, p.student(), p.current.Identity, reason)
	line.LaterJobId = laterImport(presence)
	return line
}

// keptReason returns the reason to keep a field, from the kind of later step that wrote it. If no later step did, it
// returns the argument otherwise.
func keptReason(h fieldHistory, otherwise pb.KeptReason) pb.KeptReason {
	switch {
	case h.later == nil:
		return otherwise
	case h.later.cause == fitness.ByImport:
		return pb.KeptReason_KEPT_REASON_LATER_IMPORT
	case h.later.cause == fitness.ByMerge:
		return pb.KeptReason_KEPT_REASON_MERGED
	}
	return pb.KeptReason_KEPT_REASON_CHANGED
}

func laterImport(h fieldHistory) int64 {
	if h.later == nil || h.later.cause != fitness.ByImport {
		return 0
	}
	return h.later.job.ID
}

// addCounts adds what the plan restores to a revert's details.
func (p *scorecardPlan) addCounts(details *pb.RevertDetails) {
	details.ScorecardsOnly = details.GetScorecardsOnly() || p.format1
	for _, h := range p.restores {
		switch {
		case !h.isResult() || h.sameValue(p.current, h.earlier):
		case h.earlier.Result(fitness.ItemID(h.field)).Live():
			details.ResultsRestored++
		default:
			details.ResultsDeleted++
		}
	}
	switch {
	case p.current.Presence == fitness.Left && p.restored.Presence != fitness.Left:
		details.LeaversRestored++
	case p.current.Live() && !p.restored.Live():
		details.ScorecardsWithdrawn++
	case p.current.Placement != p.restored.Placement:
		details.PlacementsRestored++
	}
}
