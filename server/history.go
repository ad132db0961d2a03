package server

import (
	"context"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/students"
	"github.com/fitledger/fitledger/store"
)

func (s *studentService) GetStudentHistory(ctx context.Context, req *pb.GetStudentHistoryRequest) (*pb.StudentHistory, error) {
	caller := callerOf(ctx)
	student, err := studentIDOf(req.GetStudentId())
	if err != nil {
		return nil, err
	}
	var history students.History
	entries, next, err := readPage(req, historyQuery(caller, student),
		func(after historyPosition, limit int) (_ []students.HistoryEntry, err error) {
			history, err = s.students.History(ctx, caller, ledger.HistoryQuery{
				Student: student, Consistency: req.GetConsistencyToken(), After: store.HistoryPosition(after), Limit: limit,
			})
			return history.Entries, err
		},
		func(entry *students.HistoryEntry) historyPosition {
			return historyPosition{entry.Card.Date, entry.Card.ID}
		})
	if err != nil {
		return nil, err
	}
	converter := newScorecardConverter(ctx, s.standards)
	response := &pb.StudentHistory{
		Entries: lists.Map(entries, converter.historyEntry), NextPageToken: next,
		Graduation: graduationProto(history.Stage), Stage: stageProto(history.Stage, nil),
		NextSteps: lists.Map(history.NextSteps, func(step fitness.NextStep) *pb.NextStep { return nextStepProto(entries[0].Card, step) }),
	}
	for i, entry := range response.GetEntries() {
		entry.SchoolName = s.students.SchoolName(ctx, entries[i].Card.School)
	}
	return response, converter.err
}

func (c *scorecardConverter) historyEntry(entry students.HistoryEntry) *pb.StudentHistoryEntry {
	return &pb.StudentHistoryEntry{
		CampaignName: entry.CampaignName, Scorecard: c.scorecard(entry.Card), StandardChanged: entry.StandardChanged,
		Changes: lists.Map(entry.Changes, func(change students.ItemChange) *pb.ItemChange {
			message := &pb.ItemChange{Item: c.itemCode(entry.Card, change.Item), ValueChange: change.Value.Float()}
			if change.Score != nil {
				message.ScoreChange = new(change.Score.Float())
			}
			return message
		}),
	}
}

func nextStepProto(card *fitness.Scorecard, step fitness.NextStep) *pb.NextStep {
	return &pb.NextStep{
		Item: step.Item.Code, TargetValue: step.Value.Float(), ValueChange: (step.Value - card.Result(step.Item.ID).Value).Float(),
		Score: step.Score.Float(), Bonus: step.Bonus.Float(),
	}
}
