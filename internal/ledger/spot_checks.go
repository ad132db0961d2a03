package ledger

import (
	"context"
	"maps"

	"github.com/fitledger/fitledger/internal/fitness"
)

// placementsAsChecked returns the placements with which students join a campaign. In a spot check, each student is placed
// as in the checked campaign, whatever was asked for. unchecked has the students who are not on its roster.
func (l *Ledger) placementsAsChecked(
	ctx context.Context, id fitness.CampaignID, requested map[fitness.StudentID]fitness.Placement,
) (placements map[fitness.StudentID]fitness.Placement, unchecked map[fitness.StudentID]bool, _ error) {
	if len(requested) == 0 {
		return requested, nil, nil
	}
	campaign, _, err := l.Campaign(ctx, id)
	if err != nil || !campaign.IsSpotCheck() {
		return requested, nil, err
	}
	ids := make([]fitness.CardID, 0, len(requested))
	for student := range requested {
		ids = append(ids, fitness.NewCardID(campaign.SpotCheckOf, student))
	}
	checked, err := l.readCards(ctx, ids)
	placements, unchecked = maps.Clone(requested), map[fitness.StudentID]bool{}
	for _, id := range ids {
		if card := checked[id]; card.Live() {
			placements[id.Student()] = card.Placement
		} else {
			unchecked[id.Student()] = true
		}
	}
	return placements, unchecked, err
}
