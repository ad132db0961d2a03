package revert

import (
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
)

// attendance is a student at one school.
type attendance struct {
	student fitness.StudentID
	school  fitness.SchoolID
}

// outsideSendersClasses finds the students whom a scorecard puts in a class that the sender does not teach. The revert
// neither changes nor shows their names and numbers.
//
// Scorecards from before the import's campaign do not count, because the revert may have withdrawn the only one that the
// sender teaches. A removed scorecard counts only if the student has no other since then.
func (j *revertJob) outsideSendersClasses(cards []*fitness.Scorecard) map[attendance]bool {
	enrolled, outside := map[attendance]bool{}, map[attendance]bool{}
	for _, presence := range []fitness.Presence{fitness.Enrolled, fitness.Removed, fitness.Left} {
		for _, card := range cards {
			at := attendance{card.ID.Student(), card.School}
			if j.presenceOf(card) != presence || card.Date < j.campaignDate || presence.Restorable() && enrolled[at] {
				continue
			}
			if presence == fitness.Enrolled {
				enrolled[at] = true
			}
			if j.sender.CheckScorecard(scope.WriteRecords, card) != nil {
				outside[at] = true
			}
		}
	}
	return outside
}
