package merge

import (
	"fmt"
	"strconv"
	"strings"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

func isSide(side pb.MergeSide) bool {
	return side == pb.MergeSide_MERGE_SIDE_STUDENT || side == pb.MergeSide_MERGE_SIDE_INTO
}

// checkChoices refuses choices that are malformed, or that name one result twice.
func checkChoices(details *pb.MergeDetails, items map[fitness.ItemID]*fitness.Item) error {
	if keep := details.GetKeep(); keep != pb.MergeSide_MERGE_SIDE_UNSPECIFIED && !isSide(keep) {
		return apperr.InvalidField("keep", "is not a known side")
	}
	if len(details.GetChoices()) > maxChoices {
		return apperr.InvalidField("choices", "must hold at most %d choices", maxChoices)
	}
	codes := map[string]bool{}
	for _, item := range items {
		codes[item.Code] = true
	}
	seen := map[string]bool{}
	for i, choice := range details.GetChoices() {
		field, key := fmt.Sprintf("choices[%d]", i), fmt.Sprintf("%d:%s", choice.GetCampaignId(), choice.GetItem())
		switch {
		case !codes[choice.GetItem()]:
			return apperr.InvalidField(field+".item", "is not an item's code")
		case !isSide(choice.GetKeep()):
			return apperr.InvalidField(field+".keep", "is required")
		case seen[key]:
			return apperr.InvalidField(field, "names the same campaign and item as an earlier choice")
		}
		seen[key] = true
	}
	return nil
}

// choiceFor returns the side whose result is to be kept, or the unspecified side if the options do not say.
func choiceFor(details *pb.MergeDetails, campaign fitness.CampaignID, item string) pb.MergeSide {
	for _, choice := range details.GetChoices() {
		if choice.GetCampaignId() == int32(campaign) && choice.GetItem() == item {
			return choice.GetKeep()
		}
	}
	return details.GetKeep()
}

// checkDecided returns an error unless the options cover every locked campaign and every conflict of the plan. A failed
// job's error is stored permanently, so the errors contain no values.
func (p *Plan) checkDecided(details *pb.MergeDetails) error {
	var undecided []string
	for i := range p.Campaigns {
		campaign := p.Campaigns[i].Campaign
		if campaign.Locked && !details.GetIncludeLocked() {
			err := apperr.Errorf(apperr.Precondition, "MERGE_LOCKED",
				"the merge would change campaign %d, which is locked; an admin can merge with --include-locked", campaign.ID)
			err.Metadata = map[string]string{"campaign_id": fmt.Sprint(campaign.ID)}
			return err
		}
		for _, item := range p.Campaigns[i].Conflicts {
			if code := p.items[item].Code; !isSide(choiceFor(details, campaign.ID, code)) {
				undecided = append(undecided, fmt.Sprintf("%d:%s", campaign.ID, code))
			}
		}
	}
	if len(undecided) == 0 {
		return nil
	}
	const maxListed = 20
	listed := strings.Join(undecided[:min(len(undecided), maxListed)], ", ")
	err := apperr.Errorf(apperr.Precondition, "MERGE_CONFLICTS",
		"the records have different results; choose which to keep for each of %d (campaign:item): %s", len(undecided), listed)
	err.Metadata = map[string]string{"count": strconv.Itoa(len(undecided))}
	return err
}
