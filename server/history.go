package server

import (
	"context"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/store"
)

// graduationReach is how many scorecards back the graduation score looks, however small the page.
const graduationReach = 100

func (s *studentService) GetStudentHistory(ctx context.Context, req *pb.GetStudentHistoryRequest) (*pb.StudentHistory, error) {
	student, err := auth.FromContext(ctx).StudentID(req.GetStudentId())
	if err != nil {
		return nil, err
	}
	caller := callerOf(ctx)
	// read runs on past the page, whose last entry needs the scorecard before it.
	var read []fitness.Scorecard
	cards, next, err := page(req, historyQuery(auth.FromContext(ctx), student),
		func(after historyPosition, limit int) (_ []fitness.Scorecard, err error) {
			read, err = s.ledger.History(ctx, caller, student, req.GetConsistencyToken(), store.HistoryPosition(after), max(limit, graduationReach))
			return read, err
		},
		func(c *fitness.Scorecard) historyPosition {
			return historyPosition{Date: c.Date, Card: c.ID}
		})
	if err != nil {
		return nil, err
	}

	p := newPresenter(ctx, s.catalog)
	history := &pb.StudentHistory{NextPageToken: next}
	for i, scorecard := range p.encodedScorecards(cards) {
		campaign, _, err := s.ledger.Campaign(ctx, cards[i].ID.Campaign())
		if err != nil {
			return nil, err
		}
		entry := &pb.StudentHistoryEntry{CampaignName: campaign.Name, Scorecard: scorecard}
		if i+1 < len(read) {
			entry.Changes, entry.StandardChanged = p.changes(&cards[i], &read[i+1]), cards[i].Standard != read[i+1].Standard
		}
		history.Entries = append(history.Entries, entry)
	}
	if req.GetPageToken() == "" && len(read) > 0 {
		history.NextSteps, history.Graduation = p.nextSteps(&read[0]), p.graduation(read)
	}
	return history, p.err
}

func (p *presenter) changes(card, previous *fitness.Scorecard) []*pb.ItemChange {
	changes := make([]*pb.ItemChange, 0, len(card.Results))
	for _, now := range card.Results {
		then := previous.Result(now.Item)
		if now.Status != fitness.Measured || then.Status != fitness.Measured {
			continue
		}
		change := &pb.ItemChange{Item: p.itemCode(card, now.Item), ValueChange: (now.Value - then.Value).Float()}
		if now.Scored() && then.Scored() {
			change.ScoreChange = new((now.Score - then.Score).Float())
		}
		changes = append(changes, change)
	}
	return changes
}

func (p *presenter) nextSteps(card *fitness.Scorecard) []*pb.NextStep {
	return lists.Map(p.standard(card).NextSteps(card), func(step fitness.NextStep) *pb.NextStep {
		return &pb.NextStep{
			Item: step.Item.Code, TargetValue: step.Value.Float(), ValueChange: (step.Value - card.Result(step.Item.ID).Value).Float(),
			Score: step.Score.Float(), Bonus: step.Bonus.Float(),
		}
	})
}

func (p *presenter) graduation(history []fitness.Scorecard) *pb.Graduation {
	g, ok := p.standard(&history[0]).Graduation(history)
	if !ok {
		return nil
	}
	return &pb.Graduation{Score: g.Score.Float(), Band: g.Band.Name, Level: pb.Level(g.Band.Level), Years: int32(g.Years), Final: g.Final}
}
