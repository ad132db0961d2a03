package importer

import (
	"context"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/students"
)

// An upload into a spot check gives results and nothing else. It changes no student and adds no school, and each row is
// placed as its student is in the checked campaign.

func checkSpotCheckUpload(campaign fitness.Campaign, t target, opts *pb.ImportOptions) error {
	switch {
	case opts.GetWholeRoster() || opts.GetRenumber():
		return campaign.CheckNotSpotCheck()
	case campaign.IsSpotCheck() && t.school.ID == 0 && t.school.Code != "":
		return apperr.Errorf(apperr.NotFound, "SCHOOL_NOT_FOUND", "there is no school with the code %q", t.school.Code)
	}
	return nil
}

// placeAsChecked gives each row of a spot check its student's placement in the checked campaign. It refuses a row whose
// student is not on the school's roster there, or has another name. In any other campaign it does nothing.
func (u *schoolUpload) placeAsChecked(ctx context.Context, campaign fitness.Campaign, b *matchedBatch, rows []matchedRow) error {
	if !campaign.IsSpotCheck() {
		return nil
	}
	ids := make([]fitness.CardID, len(rows))
	for i := range rows {
		ids[i] = fitness.NewCardID(campaign.SpotCheckOf, rows[i].studentID())
	}
	checked, err := u.ledger.Cards(ctx, b.Scope, ids)
	if err != nil {
		return err
	}
	for i := range rows {
		switch row, card := &rows[i], checked[ids[i]]; {
		case row.student.Err != nil:
		case !card.Live() || card.School != b.School.ID:
			row.student = &students.Match{Err: fitness.ErrNotInCheckedCampaign}
		case row.student.OtherName:
			row.student = &students.Match{Err: row.mistypedError()}
		default:
			row.Grade, row.Class, row.Sex = card.Grade, card.Class, card.Sex
			row.student = &students.Match{Student: row.student.Student, Row: card.Identity, ByLocalNo: row.student.ByLocalNo}
		}
	}
	return nil
}
