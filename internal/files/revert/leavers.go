package revert

import (
	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
)

// marksLeaver reports whether the import marked the student as having left.
func (h fieldHistory) marksLeaver() bool {
	return h.imported.Presence == fitness.Left && h.earlier.Presence != fitness.Left
}

// planLeaver takes back the import's mark that a student has left, and restores the results that left with them.
func (p *scorecardPlan) planLeaver(t timeline, presence fieldHistory) {
	line := newLine(pb.RevertSubject_REVERT_SUBJECT_LEAVER, p.student(), presence.imported.Identity, notKept)
	switch {
	case p.current.Presence != fitness.Left: // the student is back, or was removed or erased since
		return
	case p.current.MergedInto != 0:
		line.KeptReason = pb.KeptReason_KEPT_REASON_MERGED
	case presence.later != nil:
		line.KeptReason, line.LaterJobId = keptReason(presence, notKept), laterImport(presence)
	default:
		p.restore(presence)
		for _, r := range p.current.Results {
			if h, imported := t.historyOf(field(r.Item)); imported && r.Source != fitness.FromScoring {
				p.planField(h, false)
			}
		}
	}
	p.lines = append(p.lines, line)
}
