package server

import (
	"context"
	"strconv"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// presenter turns the scorecards of one call into messages. It looks item codes up
// in each scorecard's standard, and keeps the first failure for the caller to return.
type presenter struct {
	standardOf func(ref string) (*fitness.Standard, error)
	allItems   func() (map[fitness.ItemID]*fitness.Item, error)
	last       *fitness.Standard
	err        error
}

// standardSource finds the standards and items that scorecards refer to.
type standardSource interface {
	Standard(ctx context.Context, ref string) (*fitness.Standard, error)
	Items(ctx context.Context) (map[fitness.ItemID]*fitness.Item, error)
}

func newPresenter(ctx context.Context, standards standardSource) *presenter {
	return &presenter{
		standardOf: func(ref string) (*fitness.Standard, error) { return standards.Standard(ctx, ref) },
		allItems:   func() (map[fitness.ItemID]*fitness.Item, error) { return standards.Items(ctx) },
	}
}

func (p *presenter) standard(card *fitness.Scorecard) *fitness.Standard {
	if p.last == nil || p.last.Ref != card.Standard {
		std, err := p.standardOf(card.Standard)
		if err != nil {
			p.err = apperr.First(p.err, err)
			return &fitness.Standard{}
		}
		p.last = std
	}
	return p.last
}

func (p *presenter) itemCode(card *fitness.Scorecard, id fitness.ItemID) string {
	item := p.standard(card).Item(id)
	if item == nil { // the campaign was rescored under a standard without it
		items, err := p.allItems()
		p.err = apperr.First(p.err, err)
		p.allItems = func() (map[fitness.ItemID]*fitness.Item, error) { return items, nil }
		if item = items[id]; item == nil {
			return strconv.Itoa(int(id))
		}
	}
	return item.Code
}

func (p *presenter) bareResult(card *fitness.Scorecard, r fitness.Result) *pb.Result {
	message := &pb.Result{
		DataId: int64(card.ID.Result(r.Item)), Version: r.Version, Item: p.itemCode(card, r.Item),
		Status: pb.ResultStatus(r.Status), Source: pb.ResultSource(r.Source), Bonus: r.Bonus.Float(), Band: r.Band, Level: pb.Level(r.Level),
	}
	if r.Status == fitness.Measured {
		message.Value = new(r.Value.Float())
	}
	if r.Scored() {
		message.Score = new(r.Score.Float())
	}
	return message
}

// result returns one of a scorecard's results, to stand alone.
func (p *presenter) result(card *fitness.Scorecard, item fitness.ItemID) *pb.Result {
	result := p.bareResult(card, card.Result(item))
	result.Subject = &pb.ResultSubject{
		CampaignId: int32(card.ID.Campaign()), StudentId: int32(card.ID.Student()),
		StudentNo: card.Number(), StudentName: card.Name, Placement: placementProto(card.Placement), Standard: card.Standard,
	}
	return result
}

func (p *presenter) scorecard(card *fitness.Scorecard) *pb.Scorecard {
	message := &pb.Scorecard{
		CampaignId: int32(card.ID.Campaign()), StudentId: int32(card.ID.Student()), Revision: card.Revision, CampaignDate: card.Date.String(),
		StudentNo: card.Number(), StudentName: card.Name, Placement: placementProto(card.Placement), Standard: card.Standard,
		Completion: pb.Completion(card.Completion), LackingItems: p.lacking(card), Deleted: !card.Live(),
	}
	for _, r := range card.Results {
		if r.Live() {
			message.Results = append(message.Results, p.bareResult(card, r))
		}
	}
	return message
}

func (p *presenter) lacking(card *fitness.Scorecard) []string {
	if card.Completion != fitness.Incomplete && card.Completion != fitness.Exempted {
		return nil
	}
	return itemCodes(p.standard(card).Lacking(card))
}

func itemCodes(items []*fitness.Item) []string {
	return lists.Map(items, func(item *fitness.Item) string { return item.Code })
}

func placementProto(p fitness.Placement) *pb.Placement {
	return &pb.Placement{SchoolId: int32(p.School), Region: p.Region, Grade: int32(p.Grade), ClassName: p.Class, Sex: pb.Sex(p.Sex)}
}
